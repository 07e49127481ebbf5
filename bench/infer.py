"""Inference beside pyAgrum and pgmpy.

A case is named SECTION/CASE, so `verdict/`, `munin1` and `exact/(link|pigs)` are all filters. The sections
are verdict, inference, exact, marginals, mpe, map, load, any-evidence, cases and scale.
"""

import csv
import math
import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import infer_inputs
from harness import GIGABYTE, Bench, Run, Table, duration, factor, geometric_mean, megabytes, parser
from infer_inputs import Query, findings
from infer_peers import CONTESTANTS, Job, forward_samples, race, soft_weights

CORES = len(os.sched_getaffinity(0))
WORTH_COMPARING_SECONDS = 0.02
HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Peer:
    name: str
    seconds: float  # Without a value, a lower bound: the peer did not finish.
    value: float | None = None


class Section:
    """A table of cases, and its line in the summary."""

    def __init__(self, name: str, title: str) -> None:
        self.name, self.title = name, title
        self.table = Table(title, "Case", "bayesat", "Memory", "Fastest peer", "Its time", "Ratio")
        self.ratios: list[float] = []
        self.times: list[float] = []
        self.peak = 0

    def add(self, case: str, ours: Run, peer: Peer | None, seconds: float | None = None) -> None:
        """A run of ours that did not finish counts for the time that it was given."""
        seconds = seconds or ours.seconds
        self.times.append(seconds)
        self.peak = max(self.peak, ours.peak_bytes)
        if peer and peer.seconds < WORTH_COMPARING_SECONDS and seconds < WORTH_COMPARING_SECONDS:
            return
        cells = ["-", "-", "-"]
        if peer:
            if peer.seconds >= WORTH_COMPARING_SECONDS:
                self.ratios.append(peer.seconds / seconds)
            over = "> " if peer.value is None else ""
            cells = [peer.name, over + duration(peer.seconds), over + factor(peer.seconds / seconds)]
        shown = duration(seconds) if ours.exit_code == 0 else f"no answer in {duration(seconds)}"
        self.table.row(case, shown, megabytes(ours.peak_bytes), *cells)

    def summary(self) -> list[str]:
        ratios = [factor(geometric_mean(self.ratios)), factor(min(self.ratios, default=None))]
        return [self.title, *ratios, duration(max(self.times)), megabytes(self.peak)]


class InferenceBench(Bench):
    def __init__(self) -> None:
        options = parser(__doc__)
        options.add_argument("--cap", type=float, default=10, help="seconds for one of our runs")
        options.add_argument("--peer-cap", type=float, default=3, help="seconds for one of a peer's")
        super().__init__(options)
        self.cap: float = self.options.cap
        self.queries = infer_inputs.public_queries(self.corpus, self.scratch)
        self.sections: list[Section] = []

    def section(self, name: str, title: str) -> Section:
        self.sections.append(Section(name, title))
        return self.sections[-1]

    def chosen(self, section: Section, networks: Sequence[str] = ()) -> Iterator[Query]:
        for query in self.queries:
            if (not networks or query.network.stem in networks) and self.wants(
                f"{section.name}/{query.name}"
            ):
                yield query

    def fastest_peer(
        self, case: str, job: Job, names: Sequence[str], cap: float | None = None
    ) -> Peer | None:
        best = self.peer(
            f"{job.task}/{case}/{job.threads}", lambda: race(names, job, cap or self.options.peer_cap)
        )
        return Peer(best["peer"], best["seconds"], best["value"]) if best else None

    def peer_load(self, network: Path) -> Peer | None:
        return self.fastest_peer(network.stem, Job("load", network), ["pyAgrum", "pgmpy"])

    def with_load(self, network: Path, inference: Peer | None) -> Peer | None:
        load = self.peer_load(network)
        return replace(inference, seconds=inference.seconds + load.seconds) if inference and load else None

    def peer_inference(self, query: Query) -> Peer | None:
        names = sorted(CONTESTANTS, key=lambda name: not name.startswith(query.fastest_peer))
        return self.fastest_peer(query.name, Job("query", query.network, query.query, query.evidence), names)

    def peer_whole(self, query: Query) -> Peer | None:
        """pyAgrum may also try on all cores."""
        best = self.peer_inference(query)
        if best and best.seconds > WORTH_COMPARING_SECONDS:
            job = Job("query", query.network, query.query, query.evidence, threads=CORES)
            threaded = self.fastest_peer(query.name, job, ["pyAgrum", "pyAgrum VE"], best.seconds)
            best = threaded if threaded and threaded.value is not None else best
        return self.with_load(query.network, best)

    def ask(self, command: str, query: Query, *words: str | Path) -> Run:
        evidence = findings("evidence", query.evidence)
        return self.ours(command, query.network, *evidence, *words, timeout=self.cap)

    def verdict(self, query: Query, *words: str) -> Run:
        ours = self.ask("infer", query, *findings("query", query.query), "--threshold=1/2", *words)
        if answer := ours.answer():
            self.expect(encloses(answer, query) and answer["above"] == (query.truth > HALF), query.name)
        return ours


def encloses(answer: Any, query: Query) -> bool:
    slack = 0 if query.truth_is_exact else Fraction(1, 10**12)
    return Fraction(answer["lower"]) - slack <= query.truth <= Fraction(answer["upper"]) + slack


def near(ours: float, peer: Peer | None) -> bool:
    """pyAgrum reads a BIF file in single precision."""
    return peer is None or peer.value is None or math.isclose(ours, peer.value, rel_tol=1e-4, abs_tol=1e-6)


def bench_queries(bench: InferenceBench) -> None:
    section = bench.section("verdict", "Proved verdict")
    for query in bench.chosen(section):
        section.add(query.name, bench.verdict(query), bench.peer_whole(query))
    section = bench.section("inference", "Proved verdict, inference alone on one thread")
    for query in bench.chosen(section):
        ours = bench.verdict(query, "--threads=1", "--timings")
        seconds = ours.answer()["timings"]["inference"] if ours.answer() else None
        section.add(query.name, ours, bench.peer_inference(query), seconds)
    section = bench.section("exact", "Exact fraction")
    for query in bench.chosen(section):
        ours = bench.ask("infer", query, *findings("query", query.query), "--exact")
        if answer := ours.answer():
            matches = Fraction(answer["exact"]) == query.truth or not query.truth_is_exact
            bench.expect(matches and encloses(answer, query), f"exact/{query.name}")
        section.add(query.name, ours, bench.peer_whole(query))


def bench_marginals(bench: InferenceBench, soft: bool) -> None:
    kind = "soft" if soft else "hard"
    section = bench.section(f"marginals/{kind}", f"All marginals, {kind} evidence")
    for query in (query for query in bench.chosen(section) if query.name.endswith("-3")):
        job = Job("marginals", query.network, query.query, query.evidence, soft, threads=CORES)
        peer = bench.with_load(
            query.network, bench.fastest_peer(f"{kind}/{query.name}", job, ["pyAgrum", "pgmpy"])
        )
        words = findings("evidence", query.evidence)
        if soft:
            states = bench.ours("info", query.network, "--states", repeats=1).answer()["states"]
            weights = {name: soft_weights(states[name], state) for name, state in query.evidence.items()}
            words = findings("likelihood", {name: ":".join(map(str, row)) for name, row in weights.items()})
        ours = bench.ours("infer", query.network, "--marginals", *words, timeout=bench.cap)
        if answer := ours.answer():
            [(target, state)] = query.query.items()
            entry = answer["marginals"][target][state]
            holds = near(float(entry["approx"]), peer) if soft else encloses(entry, query)
            bench.expect(holds, f"{section.name}/{query.name}")
        section.add(query.name, ours, peer)


def bench_explanations(bench: InferenceBench) -> None:
    networks = ["andes", "pigs", "munin"]
    section = bench.section("mpe", "`mpe`")
    for query in bench.chosen(section, networks):
        job = Job("mpe", query.network, evidence=query.evidence, threads=CORES)
        peer = bench.with_load(query.network, bench.fastest_peer(query.name, job, ["pyAgrum"]))
        ours = bench.ask("mpe", query)
        if (answer := ours.answer()) and query.evidence_probability:
            posterior = Fraction(answer["exact"]) / Fraction(query.evidence_probability)
            log2 = math.log2(posterior.numerator) - math.log2(posterior.denominator)
            bench.expect(near(log2, peer), f"mpe/{query.name}")
        section.add(query.name, ours, peer)
    section = bench.section("map", "`map` over 10 variables")
    for query in bench.chosen(section, networks):
        names = bench.ours("info", query.network, "--states", repeats=1).answer()["states"]
        over = random.Random(query.name).sample([name for name in names if name not in query.evidence], 10)
        section.add(query.name, bench.ask("map", query, "--over", ",".join(over)), None)


def bench_load(bench: InferenceBench) -> None:
    section = bench.section("load", "Loading")
    for network in (bench.scratch / f"{name}.bif" for name in ("munin", "barley", "diabetes")):
        if bench.wants(f"load/{network.stem}"):
            section.add(network.stem, bench.ours("infer", network), bench.peer_load(network))


def bench_any_evidence(bench: InferenceBench) -> None:
    """Findings from seeded forward samples. Those on leaves are the hardest, as they cut no edge."""
    section = bench.section("any-evidence", "link and munin1, any evidence")
    shares = [
        ("vertices", 5),
        ("vertices", 20),
        ("vertices", 50),
        ("leaves", 50),
        ("leaves", 75),
        ("leaves", 100),
    ]
    for query in (query for query in bench.chosen(section, ["link", "munin1"]) if query.name.endswith("-4")):
        for (kind, share), sample in zip(shares, forward_samples(query.network, len(shares)), strict=True):
            draw = random.Random(share)
            candidates = sorted(sample if kind == "vertices" else query.evidence)
            seen = draw.sample(candidates, len(candidates) * share // 100)
            target = draw.choice(sorted(set(sample) - set(seen)))
            words = findings("query", {target: sample[target]})
            words += findings("evidence", {vertex: sample[vertex] for vertex in seen})
            words += ["--threshold=1/2", f"--memory-limit={GIGABYTE}"]
            ours = bench.ours("infer", query.network, *words, timeout=bench.cap)
            section.add(f"{query.network.stem}, {share}% of the {kind}", ours, None)


def bench_cases(bench: InferenceBench) -> None:
    """Each row observes every leaf, as the network's last public query does."""
    section = bench.section("cases", "10,000 evidence rows")
    for query in (query for query in bench.chosen(section, ["alarm", "hepar2"]) if query.name.endswith("-4")):
        samples = forward_samples(query.network, 10_000)
        rows = [{name: sample[name] for name in query.evidence} for sample in samples]
        with (bench.scratch / "cases.csv").open("w", newline="") as file:
            csv.writer(file).writerows([query.evidence, *(row.values() for row in rows)])
        job = Job("cases", query.network, query.query, cases=rows)
        peer = bench.with_load(query.network, bench.fastest_peer(query.name, job, ["pyAgrum", "pgmpy"], 30))
        ours = bench.ours("infer", query.network, *findings("query", query.query), "--cases", file.name)
        if answer := ours.answer():
            bench.expect(
                near(sum(float(case["approx"]) for case in answer["cases"]), peer), f"cases/{query.name}"
            )
        section.add(query.network.stem, ours, peer)


def bench_scale(bench: InferenceBench) -> None:
    section = bench.section("scale", "Scale")
    for make in (infer_inputs.chain, infer_inputs.star, infer_inputs.noisy_or):
        if bench.wants(f"scale/{make.__name__}"):
            query = make(bench.scratch)
            load = bench.peer_load(query.network)
            peer = bench.peer_whole(query) if load and load.value is not None else None
            if peer and not near(float(query.truth), peer):
                peer = replace(peer, name=f"{peer.name}, which answers {peer.value:.3g}")
            section.add(query.name, bench.verdict(query), peer)


def main() -> None:
    bench = InferenceBench()
    bench_queries(bench)
    bench_marginals(bench, soft=False)
    bench_marginals(bench, soft=True)
    for part in (bench_explanations, bench_load, bench_any_evidence, bench_cases, bench_scale):
        part(bench)
    summary = Table("Summary", "Work", "Mean ratio", "Worst ratio", "Longest", "Most memory")
    for section in bench.sections:
        if section.times:
            summary.row(*section.summary())
    bench.finish()


if __name__ == "__main__":
    main()
