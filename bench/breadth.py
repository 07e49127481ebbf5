"""Times every feature through the command line, C++ and Python: small, large, and ten times larger.

docs/benchmarks/breadth.md gives the method.
"""

import gzip
import json
import os
import re
from dataclasses import replace
from pathlib import Path

from breadth_cases import Case, Feature, command_in, features
from breadth_inputs import Inputs
from harness import ROOT, Bench, Run, Table, factor, megabytes, parser, python_peer, run

TIMEOUT = 30
ANSWERED = (0, 10, 20)


def words_of(case: Case) -> list[str]:
    options = [
        f"--{name.strip('_').replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in case.options.items()
    ]
    return [case.command, *case.operands, *options]


def runs_of(bench: Bench, case: Case) -> list[Run | None]:
    """By the command line, C++ and Python. The last two carry the time that they report for one call."""
    whole = None if case.way == "pieces" else bench.ours(*words_of(case), timeout=TIMEOUT, repeats=2)
    if bench.options.command_line_only or (whole and whole.exit_code not in ANSWERED):
        return [whole, None, None]
    program = bench.options.program.with_name("bench_breadth")
    job = json.dumps([case.way, case.command, case.operands, case.options])
    calls = (
        run([program, case.way, *words_of(case), "--json"], TIMEOUT),
        python_peer("breadth_python.py", job, timeout=TIMEOUT, memory=1 << 40),
    )
    return [whole, *(replace(done, seconds=done.answer() or done.seconds) for done in calls)]


def milliseconds(done: Run | None) -> str:
    if done is None:
        return "-"
    if done.exit_code not in ANSWERED:
        return "timed out" if done.timed_out else "failed"
    return f"{done.seconds * 1000:,.0f}" if done.seconds >= 0.01 else f"{done.seconds * 1000:.2g}"


def growth(large: Run | None, larger: Run | None) -> str:
    if not (large and larger and large.exit_code in ANSWERED and larger.exit_code in ANSWERED):
        return "-"
    return factor(larger.seconds / large.seconds)


def time_feature(bench: Bench, feature: Feature, table: Table) -> None:
    small, large, larger = (runs_of(bench, feature.case(size)) for size in feature.sizes)
    for done in filter(None, small + large + larger):
        bench.expect(done.exit_code in ANSWERED, f"{feature.name}: {done.stderr or 'timed out'}")
    table.row(
        re.sub("^[^,]+", r"`\g<0>`", feature.name),
        f"{' / '.join(f'{size:,}' for size in feature.sizes)} {feature.unit}",
        *(" / ".join(map(milliseconds, runs)) for runs in (small, large, larger)),
        " / ".join(map(growth, large[:2], larger[:2])),
        megabytes(larger[0].peak_bytes) if larger[0] else "-",
    )


def time_features(bench: Bench) -> None:
    groups = features(Inputs(bench))
    timed = {command_in(feature.name) for group in groups.values() for feature in group}
    overview = run([bench.options.program, "--help"], TIMEOUT).stdout
    for command in re.findall(r"(?m)^  ([a-z]+)  ", overview):
        bench.expect(command in timed, f"{command}: no row times this command")
    for title, group in groups.items():
        table = Table(title, "Feature", "Sizes", "Small, ms", "Large, ms", "Larger, ms", "Growth", "Peak")
        for feature in group:
            if bench.wants(feature.name):
                time_feature(bench, feature, table)


def small_networks(bench: Bench) -> list[Path]:
    """The public ones come from the corpus, if it is there. pyAgrum needs them unpacked."""
    paths = [ROOT / "instances/networks/student.bif", *(Path(Inputs(bench).network(n)) for n in (10, 30))]
    for name in ("cancer", "survey", "asia", "sachs", "insurance", "alarm"):
        packed = bench.corpus / f"networks/bif/{name}.bif.gz"
        if packed.exists():
            paths.append(bench.scratch / packed.stem)
            paths[-1].write_bytes(gzip.decompress(packed.read_bytes()))
    return paths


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
    for path in small_networks(bench):
        native = run([bench.options.program.with_name("bench_breadth"), "query", path], TIMEOUT)
        python = python_peer("breadth_python.py", json.dumps(["query", str(path)]), timeout=60)
        bench.expect(native.exit_code == python.exit_code == 0, f"query: {native.stderr}{python.stderr}")
        if native.exit_code != 0 or python.exit_code != 0:
            continue
        times = python.answer()
        ours = (native.answer(), times["ours"], times["ours"] - native.answer())
        theirs = (
            f"{times[key] * 1e6:.0f} µs, {factor(times[key] / times['ours'])}" for key in ("anew", "kept")
        )
        table.row(path.stem, *(f"{seconds * 1e6:.1f} µs" for seconds in ours), *theirs)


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
