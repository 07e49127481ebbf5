"""Certifies and checks every formula of the corpus, and compares the time with a plain count on one thread.

A case is named as in the corpus, so `satlib` and `competition/` are filters.
"""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from harness import (
    Bench,
    CorpusFormula,
    Table,
    corpus_formulas,
    duration,
    factor,
    fastest,
    geometric_mean,
    parser,
    run,
)

TIMEOUT_SECONDS = 120
# Below this, starting the two programs is much of the time.
LEAST_COMPARED_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    name: str
    counting: float
    writing: float
    checking: float
    size: int

    @property
    def ratio(self) -> float:
        return (self.writing + self.checking) / self.counting


def file_size(size: float) -> str:
    return f"{size / 1e6:.3g} MB" if size >= 999_500 else f"{size / 1e3:.3g} kB"


def measure(bench: Bench, formula: CorpusFormula) -> Cost | None:
    """None unless the checker proves the count that the corpus lists."""
    proof = bench.scratch / "proof.cert"
    checker = Path(f"{bench.options.program}-check")
    count = ("count", formula.path, "--threads", "1")
    plain = bench.ours(*count, timeout=TIMEOUT_SECONDS, repeats=3)
    certified = bench.ours(*count, "--certificate", proof, timeout=TIMEOUT_SECONDS, repeats=3)
    if not plain.answer() or not certified.answer():
        return None
    checked = fastest(lambda: run([checker, formula.path, proof, "--json"], TIMEOUT_SECONDS), repeats=3)
    if not all(
        done.answer() and Fraction(done.answer()["count"]) == formula.count for done in (certified, checked)
    ):
        return None
    checking = checked.cpu_seconds if bench.options.cpu_time else checked.seconds
    return Cost(formula.name, plain.seconds, certified.seconds, checking, proof.stat().st_size)


def main() -> None:
    bench = Bench(parser(__doc__))
    table = Table(
        "Counts of 50 ms or more", "Formula", "Count", "Writing", "Checking", "Ratio", "Certificate"
    )
    formulas = [formula for formula in corpus_formulas(bench.corpus) if bench.wants(formula.name)]
    costs = []
    for formula in formulas:
        cost = measure(bench, formula)
        bench.expect(cost is not None, formula.name)
        if cost is None:
            continue
        costs.append(cost)
        if cost.counting >= LEAST_COMPARED_SECONDS:
            times = map(duration, (cost.counting, cost.writing, cost.checking))
            table.row(cost.name, *times, factor(cost.ratio), file_size(cost.size))
    print(f"\nCertified and checked: {len(costs)} of {len(formulas)}.")
    if compared := [cost for cost in costs if cost.counting >= LEAST_COMPARED_SECONDS]:
        mean = factor(geometric_mean(cost.ratio for cost in compared))
        print(f"Over the {len(compared)} of 50 ms or more, the ratio is {mean} in the geometric mean.")
    for group, name in ((compared, "of those"), (costs, "of all")):
        if group:
            worst = max(group, key=lambda cost: cost.ratio)
            print(f"The worst {name} is {worst.name}, at {factor(worst.ratio)}.")
    if sizes := [file_size(size) for size in sorted(cost.size for cost in costs)]:
        print(f"The median certificate has {sizes[len(sizes) // 2]}, and the largest {sizes[-1]}.")
    bench.finish()


if __name__ == "__main__":
    main()
