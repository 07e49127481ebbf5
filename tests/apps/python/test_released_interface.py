"""Scripts rely on the options and JSON keys that have been released. More may come, but none may go."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
RELEASED = json.loads((ROOT / "tests/inputs/released_interface.json").read_text())


def output_of(words, folder):
    command = [sys.executable, "-m", "bayesat", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_every_option_is_still_taken(tmp_path):
    for command, options in RELEASED["options"].items():
        assert {f"--{option}" for option in options.split()} <= set(
            output_of([command, "--help"], tmp_path).split()
        )


def test_every_key_is_still_given(tmp_path):
    (tmp_path / "instances").symlink_to(ROOT / "instances")
    for line, keys in RELEASED["keys"].items():
        assert set(keys.split()) <= set(json.loads(output_of([*shlex.split(line), "--json"], tmp_path))), line
