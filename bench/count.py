"""Times `bayesat count` on one thread beside pyganak, and GPMC, d4 and SharpSAT-TD if given their paths.

The filter is matched against names such as grid/50-16-1-q or fresh/dominoes-10x16. Every counter reads the
same file, rewritten in the competition's format. With --scaling, it times two threads against one instead.
"""

import itertools
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from fractions import Fraction
from functools import partial
from pathlib import Path

import count_peers
from count_formulas import Case, corpus_cases, fresh_cases
from count_peers import Attempt, Peer
from count_report import AUTO, OURS, Row, Timing, draw_cactus, print_scores, print_speedups
from harness import Bench, Table, duration, factor, parser, run


def forms_of(bench: Bench, case: Case) -> dict[str, Path]:
    """The file by kind. A circuit's shown variables define the rest, so a peer may also count it as plain."""
    folder = bench.scratch / case.name
    folder.mkdir(parents=True)
    path = folder / "given.cnf"
    done = run([bench.options.program, "convert", case.path, "-o", path], timeout=60)
    bench.expect(done.exit_code == 0, f"{case.name}: {done.stderr}")
    if case.family != "circuit":
        return {case.kind: path}
    plain = folder / "plain.cnf"
    plain.write_text(re.sub(r"^c .*\n", "", path.read_text(), flags=re.MULTILINE))
    return {case.kind: path, "mc": plain}


def count_ours(bench: Bench, path: Path, engine: str, threads: int) -> Attempt:
    done = bench.ours(
        "count", path, "--engine", engine, "--threads", str(threads), timeout=bench.options.timeout
    )
    answer = done.answer()
    return Attempt(done.seconds, done.peak_bytes, answer and answer["count"])


def timing_of(attempts: Sequence[Attempt], count: Fraction) -> Timing:
    """The fastest right answer. A peer's wrong answer counts as none."""
    best = min(
        (attempt for attempt in attempts if attempt.agrees(count)), key=lambda a: a.seconds, default=None
    )
    return (
        Timing(best.seconds, best.peak_bytes) if best else Timing(None, max(a.peak_bytes for a in attempts))
    )


def peer_attempts(
    bench: Bench, case: Case, forms: dict[str, Path], versions: Sequence[Peer]
) -> list[Attempt]:
    """Only the fastest attempt counts, so each has no more time than the best before it."""

    def measure(peer: Peer, kind: str, timeout: float) -> object:
        return asdict(peer.attempt(forms[kind], kind, timeout))

    attempts: list[Attempt] = []
    timeout = bench.options.timeout
    for (version, peer), kind in itertools.product(enumerate(versions), forms):
        key = f"{peer.name} {version} {kind} {case.name}"
        if kind in peer.kinds and (result := bench.peer(key, partial(measure, peer, kind, timeout))):
            attempts.append(Attempt(**result))
            if attempts[-1].count is not None:
                timeout = min(timeout, attempts[-1].seconds + 0.2)
    return attempts


def measure_row(bench: Bench, case: Case, peers: Sequence[Peer]) -> Row:
    forms = forms_of(bench, case)
    attempts = {
        OURS: [count_ours(bench, forms[case.kind], "search", 1)],
        AUTO: [count_ours(bench, forms[case.kind], "auto", 1)],
    }
    for name, versions in itertools.groupby(peers, key=lambda peer: peer.name):
        attempts[name] = peer_attempts(bench, case, forms, list(versions))
    answers = [attempt.count for tried in attempts.values() for attempt in tried if attempt.count is not None]
    count = case.count if case.count is not None else Fraction(answers[-1] if answers else 0)
    for name in (OURS, AUTO):
        answer = attempts[name][0].count
        bench.expect(answer is None or Fraction(answer) == count, f"{case.name} by {name}")
    return Row(case, {name: timing_of(tried, count) for name, tried in attempts.items() if tried})


def compare(bench: Bench, cases: Sequence[Case]) -> None:
    peers = count_peers.peers(bench.options)
    names = [OURS, AUTO, *dict.fromkeys(peer.name for peer in peers)]
    timeout = bench.options.timeout
    table = Table(f"Each formula, on one thread, within {timeout:g} s", "Formula", "Part", *names)
    rows = []
    with ThreadPoolExecutor(bench.options.jobs) as pool:
        for row in pool.map(lambda case: measure_row(bench, case, peers), cases):
            rows.append(row)
            cells = (duration(row.timings[name].seconds) if name in row.timings else "" for name in names)
            table.row(row.case.name, row.case.part, *cells)
    print_speedups("Times as fast, by family", rows, lambda case: case.family, timeout)
    print_speedups("Times as fast, by part", rows, lambda case: case.part, timeout)
    corpus = [row for row in rows if row.case.part != "fresh"]
    print_speedups("Times as fast, on the corpus", corpus, lambda _: "all", timeout)
    print_scores(rows, timeout)
    if bench.options.plot:
        draw_cactus(rows, timeout, bench.options.plot)


def scaling(bench: Bench, cases: Sequence[Case]) -> None:
    table = Table("Two threads against one", "Formula", "One", "Two", "Ratio")
    for case in cases:
        one = count_ours(bench, case.path, "search", 1)
        if one.count is not None and one.seconds > 1:
            two = count_ours(bench, case.path, "search", 2)
            bench.expect(two.count == one.count, f"{case.name} on two threads")
            table.row(
                case.name, duration(one.seconds), duration(two.seconds), factor(one.seconds / two.seconds)
            )


def main() -> None:
    options = parser(__doc__)
    count_peers.add_options(options)
    options.add_argument("--timeout", type=float, default=20, help="seconds for each run")
    options.add_argument("--jobs", type=int, default=1, help="formulas to work on at once")
    options.add_argument("--plot", type=Path, help="draw the cactus plot to this SVG file")
    options.add_argument("--scaling", action="store_true", help="time two threads against one")
    bench = Bench(options)
    cases = [*corpus_cases(bench.corpus), *fresh_cases(bench.scratch)]
    (scaling if bench.options.scaling else compare)(bench, [case for case in cases if bench.wants(case.name)])
    bench.finish()


if __name__ == "__main__":
    main()
