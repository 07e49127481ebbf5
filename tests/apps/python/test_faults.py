"""Inputs that are easy to get wrong, each with its right result: see tests/inputs/faults/README.md."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "inputs/faults"
with (FOLDER / "expected.tsv").open() as table:
    ROWS = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def meets(expected, key, done, folder):
    if expected.startswith("refuse "):
        return done.returncode == 2 and expected.removeprefix("refuse ") in done.stderr.lower()
    if expected == "png":
        return done.returncode == 0 and (folder / "picture.png").read_bytes().startswith(b"\x89PNG")
    answer = json.loads(done.stdout or "{}")
    declined = done.returncode == 3 and answer["stopped"] == "declined" and answer[key] is None
    if expected == "decline":
        return declined
    if expected == "unreliable":
        return declined or answer.get("reliable") is False
    if done.returncode != 0:
        return False
    value = reduce(lambda at, step: at[int(step) if step.isdigit() else step], key.split("."), answer)
    if not expected.startswith("~"):
        return value == (expected if isinstance(value, str) else json.loads(expected))
    right = Fraction(expected[1:])
    # The right value is itself rounded, to eight digits.
    allowed = min(5 * Fraction(answer.get("standard_error") or 0) + abs(right) / 10**7, abs(right) / 10)
    return answer.get("reliable", True) and abs(Fraction(value) - right) <= allowed


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["arguments"])
def test_the_result_is_right_and_no_input_changes(row, tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "faults")
    words = [sys.executable, "-m", "bayesat", *shlex.split(row["arguments"]), "--json"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    assert any(meets(way, row["key"], done, folder) for way in row["expected"].split(" or ")), done
    assert all((folder / file.name).read_bytes() == file.read_bytes() for file in FOLDER.iterdir())
