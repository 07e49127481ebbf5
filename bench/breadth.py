"""Times every feature through the command line, C++ and Python: small, large, and ten times larger.

docs/benchmarks/breadth.md gives the method.
"""

import json
import os
from pathlib import Path

from breadth_cases import Case, Inputs, features
from harness import ROOT, Bench, Run, Table, duration, factor, megabytes, parser, python_peer, run

TIMEOUT = 6
ANSWERED = (0, 10, 20)


def words_of(case: Case) -> list[str]:
    options = [
        f"--{name.strip('_').replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in case.options.items()
    ]
    return [case.command, *case.operands, *options]


def shown(done: Run, seconds: float | None = None) -> str:
    if done.timed_out:
        return f"over {TIMEOUT} s"
    return duration(done.answer() if seconds is None else seconds) if done.exit_code in ANSWERED else "failed"


def measure(bench: Bench, name: str, case: Case) -> tuple[Run, str]:
    """The command line's run, and the cell for all three."""
    whole = bench.ours(*words_of(case), timeout=TIMEOUT, repeats=2)
    runs = [whole]
    if whole.exit_code in ANSWERED and not bench.options.command_line_only:
        program = bench.options.program.with_name("bench_breadth")
        runs.append(run([program, "loaded" if case.loaded else "plain", *words_of(case), "--json"], TIMEOUT))
        job = json.dumps(["command", case.command, case.operands, case.options, case.loaded])
        runs.append(python_peer("breadth_python.py", job, timeout=TIMEOUT, memory=1 << 40))
    for done in runs:
        bench.expect(done.timed_out or done.exit_code in ANSWERED, f"{name}: {done.stderr}")
    return whole, " / ".join([shown(whole, whole.seconds), *map(shown, runs[1:])])


def time_features(bench: Bench) -> None:
    table = Table(
        "Command line / C++ / Python",
        "Feature",
        "Sizes",
        "Small",
        "Large",
        "Ten times larger",
        "Growth",
        "Peak",
    )
    for feature in features(Inputs(bench)):
        if not bench.wants(feature.name):
            continue
        sizes = (feature.small, feature.large, 10 * feature.large)
        runs, cells = zip(*(measure(bench, feature.name, feature.case(size)) for size in sizes), strict=True)
        growth = f"{'over ' if runs[2].timed_out else ''}{factor(runs[2].seconds / runs[1].seconds)}"
        listed = f"{', '.join(f'{size:,}' for size in sizes)} {feature.unit}"
        table.row(
            feature.name, listed, *cells, "-" if runs[1].timed_out else growth, megabytes(runs[2].peak_bytes)
        )


def time_queries(bench: Bench) -> None:
    table = Table(
        "One query on a loaded network",
        "Network",
        "C++",
        "Python",
        "Python adds",
        "pyAgrum, new engine",
        "pyAgrum, kept engine",
    )
    questions: list[tuple[Path, list[str]]] = [
        (ROOT / "instances/networks/student.bif", ["D", "0", "M", "1"])
    ]
    for size in (10, 30):
        questions.append((Path(Inputs(bench).network(size)), ["V1", "s0", f"V{size}", "s1"]))
    for path, question in questions:
        native = run([bench.options.program.with_name("bench_breadth"), "query", path, *question], TIMEOUT)
        python = python_peer("breadth_python.py", json.dumps(["query", str(path), *question]), timeout=60)
        bench.expect(native.exit_code == python.exit_code == 0, f"query: {native.stderr}{python.stderr}")
        if native.exit_code != 0 or python.exit_code != 0:
            continue
        times = python.answer()
        ours = (native.answer(), times["ours"], times["ours"] - native.answer())
        theirs = (
            f"{times[key] * 1e6:.0f} µs, {factor(times[key] / times['ours'])}" for key in ("anew", "kept")
        )
        table.row(path.stem, *(f"{seconds * 1e6:.0f} µs" for seconds in ours), *theirs)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--command-line-only", action="store_true", help="leave out C++ and Python")
    bench = Bench(options)
    os.environ["PYTHONPATH"] = str(bench.options.program.resolve().with_name("python"))
    time_features(bench)
    if bench.wants("loaded query") and not bench.options.command_line_only:
        time_queries(bench)
    bench.finish()


if __name__ == "__main__":
    main()
