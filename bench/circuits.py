"""Times marginals and samples on the corpus's configuration models, and compares them with ddnnife's.

ddnnife reads the circuit that `compile` wrote. Its count and all its marginals must equal ours.
"""

import json
from fractions import Fraction
from typing import Any

from harness import Bench, CorpusFormula, Table, corpus_formulas, duration, factor, parser, python_peer

SAMPLES = "1000"


def measure(bench: Bench, formula: CorpusFormula, table: Table) -> None:
    circuit = bench.scratch / "circuit.nnf"
    one_thread = (formula.path, "--threads", "1")
    count = bench.ours("count", *one_thread)
    compiled = bench.ours("compile", *one_thread, "-o", circuit)
    marginals = bench.ours("count", *one_thread, "--marginals")
    samples = bench.ours("sample", *one_thread, "--samples", SAMPLES, "-o", bench.scratch / "samples.csv")
    ours = [marginal["count"] for marginal in marginals.answer()["marginals"].values()]
    bench.expect(Fraction(compiled.answer()["count"]) == formula.count, f"{formula.name}: our count")

    def ask_ddnnife() -> object:
        return python_peer("ddnnife_peer.py", circuit, str(len(ours)), SAMPLES, timeout=300).answer()

    peer = bench.peer(json.dumps(["ddnnife", formula.name, compiled.answer()]), ask_ddnnife)
    theirs: list[Any] = [None] * 3
    if peer is not None:
        bench.expect(int(peer["count"]) == formula.count, f"{formula.name}: ddnnife's count")
        bench.expect(peer["marginals"] == ours, f"{formula.name}: the marginals")
        theirs = peer["cpu_seconds" if bench.options.cpu_time else "seconds"]
    elif not bench.options.no_peers:
        bench.expect(False, f"{formula.name}: ddnnife gave no answer")
    table.row(
        formula.name.removeprefix("configuration/"),
        f"{compiled.answer()['edges']:,}",
        duration(count.seconds),
        duration(marginals.seconds),
        factor(marginals.seconds / count.seconds),
        duration(samples.seconds),
        *map(duration, theirs),
        factor(peer and (marginals.seconds + samples.seconds) / sum(theirs)),
    )


def main() -> None:
    bench = Bench(parser(__doc__))
    table = Table(
        "Marginals and 1,000 samples",
        *("Model", "Edges", "`count`", "`--marginals`", "In counts", "`sample`"),
        *("ddnnife reads", "Its marginals", "Its samples", "Ours over its"),
    )
    for formula in corpus_formulas(bench.corpus):
        if formula.name.startswith("configuration/") and bench.wants(formula.name):
            measure(bench, formula, table)
    bench.finish()


if __name__ == "__main__":
    main()
