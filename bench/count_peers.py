"""How to run each counter that bench/count.py compares with, and how to read its answer."""

import argparse
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness import Run, fastest, python_peer, run

EVERY_KIND = ("mc", "wmc", "pmc", "pwmc")
NUMBER = r"(-?\d[\d./eE+-]*)"


@dataclass(frozen=True)
class Attempt:
    """`count` is text, exact or decimal, or None if there was no answer in time."""

    seconds: float
    peak_bytes: int
    count: str | None

    def agrees(self, count: Fraction) -> bool:
        if self.count is None:
            return False
        is_exact = re.fullmatch(r"-?\d+(/\d+)?", self.count) and count.denominator == 1
        return abs(Fraction(self.count) - count) <= (0 if is_exact else abs(count) / 10**4)


@dataclass(frozen=True)
class Peer:
    name: str
    kinds: tuple[str, ...]
    attempt: Callable[[Path, str, float], Attempt]  # A file in the competition's format, its kind, a timeout.


def add_options(options: argparse.ArgumentParser) -> None:
    options.add_argument("--gpmc", type=Path, help="the program gpmc")
    options.add_argument("--d4", type=Path, help="the first version of d4, for plain formulas")
    options.add_argument("--d4v2", type=Path, help="d4v2's program 'counter'; d4 is the faster of the two")
    options.add_argument("--sharpsat-td", type=Path, help="sharpSAT, with flow_cutter_pace17 beside it")


def ganak(path: Path, _kind: str, timeout: float) -> Attempt:
    """Its time leaves out the interpreter's start-up and the reading of the file."""
    done = python_peer("ganak_peer.py", path, timeout=timeout)
    answer = done.answer()
    if answer is None:
        return Attempt(done.seconds, done.peak_bytes, None)
    return Attempt(answer["seconds"], done.peak_bytes, answer["count"])


def program(command: Callable[[Path, str], list[Any]], answer: str) -> Callable[[Path, str, float], Attempt]:
    def attempt(path: Path, kind: str, timeout: float) -> Attempt:
        done: Run = fastest(lambda: run(command(path, kind), timeout), repeats=3, within=0.2)
        found = re.search(f"^{answer} {NUMBER}$", done.stdout, re.MULTILINE)
        return Attempt(done.seconds, done.peak_bytes, found[1] if found and not done.timed_out else None)

    return attempt


def peers(options: argparse.Namespace) -> list[Peer]:
    """pyganak, and those whose paths are given. Two with one name are versions of one counter."""

    def gpmc(path: Path, kind: str) -> list[Any]:
        return [options.gpmc, "--mode", kind, "--frac", path]

    def sharpsat_td(path: Path, kind: str) -> list[Any]:
        # It runs the decomposer from its working directory, for as long as -decot says.
        start = ["env", "-C", options.sharpsat_td.parent, options.sharpsat_td.resolve()]
        settings = ["-decot", "0.2", "-decow", "100", "-cs", "3500", "-tmpdir", path.parent]
        return [*start, *(["-WE"] if kind == "wmc" else []), *settings, path]

    chosen = [Peer("pyganak", EVERY_KIND, ganak)]
    if options.gpmc:
        chosen.append(Peer("GPMC", EVERY_KIND, program(gpmc, "c s exact arb (?:int|frac)")))
    if options.d4:
        chosen.append(Peer("d4", ("mc",), program(lambda path, _: [options.d4, "-mc", path], "s")))
    if options.d4v2:
        chosen.append(Peer("d4", EVERY_KIND, program(lambda path, _: [options.d4v2, "-i", path], "s")))
    if options.sharpsat_td:
        chosen.append(Peer("SharpSAT-TD", ("mc", "wmc"), program(sharpsat_td, "c s exact arb (?:int|float)")))
    return chosen
