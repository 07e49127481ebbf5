"""The reductions at scale, the checker, and other tools loading what `reduce` writes.

The cases are cooper/FAMILY/CLAUSES, weighted/munin, checker/... and load/TOOL.
"""

import importlib
from fractions import Fraction
from pathlib import Path

from harness import ROOT, Bench, Table, duration, megabytes, parser

CLAUSES = (10_000, 100_000, 1_000_000)


def formula(bench: Bench, family: str, clauses: int) -> Path:
    """Random 3-CNF has no good elimination order; the chain has a perfect one."""
    path = bench.scratch / "formula.cnf"
    if family == "chain":
        links = (f"{i} {i + 1} 0\n" for i in range(1, clauses + 1))
        path.write_text(f"p cnf {clauses + 1} {clauses}\n" + "".join(links))
    else:
        sizes = ("--variables", str(clauses // 4), "--clauses", str(clauses))
        bench.ours("generate", "random", *sizes, "--no-answer", "-o", path, repeats=1)
    return path


def cooper(bench: Bench) -> None:
    table = Table(
        "A formula to a written BIF", "Formula", "Clauses", "Time", "CPU", "A clause", "Memory", "File"
    )
    network = bench.scratch / "cooper.bif"
    for family in ("random", "chain"):
        for clauses in CLAUSES:
            case = f"cooper/{family}/{clauses}"
            if not bench.wants(case):
                continue
            done = bench.ours(
                "reduce", formula(bench, family, clauses), "--to", "sti", "-o", network, timeout=120
            )
            bench.expect(done.exit_code == 0, case)
            each = f"{done.cpu_seconds / clauses * 1e6:.1f} µs"
            times = duration(done.seconds), duration(done.cpu_seconds), each
            table.row(
                family, f"{clauses:,}", *times, megabytes(done.peak_bytes), megabytes(network.stat().st_size)
            )


def weighted(bench: Bench, table: Table) -> None:
    munin = next(bench.corpus.glob("networks/bif/munin.bif*"), None)
    if munin and bench.wants("weighted/munin"):
        done = bench.ours("reduce", munin, "--to", "weighted-count", "-o", bench.scratch / "munin.cnf")
        size = done.answer()["sizes"][-1]
        job = f"munin to a weighted formula: {size['variables']:,} variables, {size['clauses']:,} clauses"
        table.row(job, duration(done.seconds), duration(done.cpu_seconds))


def checker(bench: Bench, table: Table) -> None:
    network = bench.scratch / "claimed.bif"
    if bench.wants("checker/needle"):
        paths = [bench.scratch / "right.cnf", bench.scratch / "wrong.cnf"]
        for surplus, path in enumerate(paths):
            models = str(2**200 // 3 + surplus)
            bench.ours("generate", "exact-count", "--variables", "200", "--models", models, "-o", path)
        bench.ours("reduce", paths[1], "--to", "sti", "-o", network)
        done = bench.ours("verify", paths[0], "--network", network)
        bench.expect(done.exit_code == 1, "checker/needle")
        table.row(
            "Find the one wrong assignment of 2^200", duration(done.seconds), duration(done.cpu_seconds)
        )
    if bench.wants("checker/large"):
        path = formula(bench, "random", 100_000)
        bench.ours("reduce", path, "--to", "sti", "-o", network)
        done = bench.ours("verify", path, "--network", network)
        bench.expect(done.exit_code == 0, "checker/large")
        table.row(
            "Prove a network for 100,000 clauses right", duration(done.seconds), duration(done.cpu_seconds)
        )


def pyagrum_probability(network: Path) -> float:
    pyagrum = importlib.import_module("pyagrum")
    return float(pyagrum.getPosterior(pyagrum.loadBN(str(network)), target="formula")[{"formula": "true"}])


def pgmpy_probability(network: Path) -> float:
    model = importlib.import_module("pgmpy.readwrite").BIFReader(str(network)).get_model()
    engine = importlib.import_module("pgmpy.inference").VariableElimination(model)
    return float(engine.query(["formula"], show_progress=False).get_value(formula="true"))


def load(bench: Bench) -> None:
    table = Table("Other tools on Cooper's network", "Tool", "Formula", "Pr(formula = true)", "Theirs")
    corners = bench.scratch / "corners.cnf"
    corners.write_text("p cnf 9 4\n1 -1 2 0\n3 3 -4 0\n1 2 3 4 5 6 7 -8 0\n-2 0\n")
    network = bench.scratch / "loaded.bif"
    for tool, probability in (("pyAgrum", pyagrum_probability), ("pgmpy", pgmpy_probability)):
        if bench.options.no_peers or not bench.wants(f"load/{tool}"):
            continue
        for path in (ROOT / "instances/formulas/yes.cnf", corners):
            report = bench.ours("reduce", path, "--to", "sti", "--check", "-o", network).answer()
            exact = Fraction(report["target"]["quantity"])
            theirs = probability(network)
            bench.expect(abs(theirs - exact) < 1e-9, f"load/{tool}/{path.name}")
            table.row(tool, path.name, exact, theirs)


def main() -> None:
    bench = Bench(parser(__doc__))
    cooper(bench)
    table = Table("Other jobs", "Job", "Time", "CPU")
    weighted(bench, table)
    checker(bench, table)
    load(bench)
    bench.finish()


if __name__ == "__main__":
    main()
