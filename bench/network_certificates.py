"""Writes and checks two certificates for each query of the corpus: a verdict that is not close, and a tie.

Times are CPU seconds of whole processes, on one thread. See docs/benchmarks/network-certificates.md.
"""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from harness import Bench, Run, Table, duration, megabytes, parser, run

VERDICT_SECONDS = 10
TIE_SECONDS = 60
TIMEOUT = 900


@dataclass(frozen=True)
class Certified:
    written: Run
    checked: Run
    size: int


def question_words(bench: Bench, query: dict[str, Any]) -> list[Any]:
    words = ["infer", bench.corpus / "networks" / query["network"], "--threads", "1"]
    for option in ("query", "evidence"):
        if query[option]:
            words += [f"--{option}", ",".join(f"{name}={state}" for name, state in query[option].items())]
    return words


def certify(bench: Bench, query: dict[str, Any], threshold: Fraction) -> Certified:
    words, path = question_words(bench, query), bench.scratch / "certificate"
    path.write_text("")
    written = bench.ours(
        *words, "--threshold", str(threshold), "--certificate", path, timeout=TIMEOUT, repeats=1
    )
    checked = run([bench.options.program.with_name("bayesat-check"), words[1], path, "--json"], TIMEOUT)
    return Certified(written, checked, path.stat().st_size)


def exact_answer(bench: Bench, query: dict[str, Any]) -> Fraction:
    """The corpus's, or ours for the one query where it has none."""
    if query["exact"]:
        return Fraction(query["exact"])
    return Fraction(
        bench.ours(*question_words(bench, query), "--exact", timeout=TIMEOUT, repeats=1).answer()["exact"]
    )


def measure(bench: Bench, case: str, query: dict[str, Any]) -> tuple[Certified, Certified]:
    exact = exact_answer(bench, query)
    # The answer lies below this threshold, unless it is 1. That side takes the checker twice as long.
    threshold = Fraction(1, 2) if exact == 1 else Fraction(query["approx"] + 1).limit_denominator(1000) / 2
    verdict, tie = certify(bench, query, threshold), certify(bench, query, exact)
    bench.expect((verdict.checked.answer() or {}).get("above") == (exact > threshold), f"{case}, verdict")
    proved = tie.checked.answer() or {}
    bench.expect(proved.get("tie", False) and Fraction(proved["exact"]) == exact, f"{case}, tie")
    return verdict, tie


def main() -> None:
    bench = Bench(parser(__doc__))
    by_network = defaultdict(list)
    for line in (bench.corpus / "networks/queries.jsonl").read_text().splitlines():
        query = json.loads(line)
        by_network[query["network"].removeprefix("bif/").removesuffix(".bif.gz")].append(query)
    table = Table(
        "The worst of each network's queries",
        *("Network", "Write a verdict", "Check it", "Write a tie", "Check it", "Checker's memory", "File"),
    )
    slow = []
    for network, queries in by_network.items():
        cases = {f"{network}/{number}": query for number, query in enumerate(queries, 1)}
        results = [measure(bench, case, query) for case, query in cases.items() if bench.wants(case)]
        if not results:
            continue
        verdicts, ties = zip(*results, strict=True)
        cells = []
        for group, goal in ((verdicts, VERDICT_SECONDS), (ties, TIE_SECONDS)):
            checking = max(one.checked.cpu_seconds for one in group)
            cells += [duration(max(one.written.cpu_seconds for one in group)), duration(checking)]
            if checking > goal:
                slow.append(f"{network}: a check took more than {goal} s")
        both = verdicts + ties
        peak, size = max(one.checked.peak_bytes for one in both), max(one.size for one in both)
        table.row(network, *cells, megabytes(peak), f"{size / 1000:.1f} kB")
    bench.finish()
    sys.exit("\n".join(slow) or None)


if __name__ == "__main__":
    main()
