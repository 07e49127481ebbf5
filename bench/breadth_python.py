"""The Python contestants of breadth.py. Given a job as JSON, it prints the best wall time of one call."""

import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bayesat


def best_seconds(within: float, work: Callable[[], object]) -> float:
    """Of two runs at least, since the first pays for fresh memory."""
    end = time.perf_counter() + within
    times: list[float] = []
    while (start := time.perf_counter()) < end or len(times) < 2:
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_pieces(formula: str, options: dict[str, Any]) -> float:
    from bayesat.distributed import count
    from cluster import local_cluster
    from distributed import Client

    with local_cluster(2) as cluster, Client(cluster) as client:
        count(formula, client, checkpoint=False, pieces=4)  # The workers import the package.
        return best_seconds(0.05, lambda: count(formula, client, checkpoint=False, **options))


def command(way: str, name: str, operands: list[Any], options: dict[str, Any]) -> float:
    function = getattr(bayesat, name)
    if way == "pieces":
        return in_pieces(operands[0], options)
    if way == "each":
        return best_seconds(0.05, lambda: [function(path, **options) for path in Path(operands[0]).iterdir()])
    if way == "loaded":
        model = bayesat.read(operands[0])
        operands = [model if each == operands[0] else each for each in operands]
    return best_seconds(0.05, lambda: function(*operands, **options))


def query(path: str) -> dict[str, float]:
    """pyAgrum gets its best case: one engine, kept from query to query, whose evidence alone changes."""
    import pyagrum

    ours = bayesat.read(path)
    assert isinstance(ours, bayesat.Network)
    target, *_, observed = ours.states
    state, finding = ours.states[target][0], ours.states[observed][1]
    theirs = pyagrum.loadBN(path)
    other = next(label for label in theirs[observed].labels() if label != finding)
    findings = [finding, other]

    def ask_ours() -> Any:
        return bayesat.infer(ours, {target: state}, {observed: finding}).approx

    def ask_anew(method: Any) -> Any:
        engine = method(theirs)
        engine.setEvidence({observed: finding})
        engine.addTarget(target)
        return engine.posterior(target)[{target: state}]

    def ask_again(engine: Any) -> Any:
        findings.reverse()
        engine.chgEvidence(observed, findings[0])
        return engine.posterior(target)[{target: state}]

    pyagrum.setNumberOfThreads(1)
    anew, kept = [], []
    for method in (pyagrum.LazyPropagation, pyagrum.VariableElimination):
        if abs(ask_anew(method) - ask_ours()) > 1e-6:
            sys.exit("pyAgrum has another answer")
        engine = method(theirs)
        engine.addTarget(target)
        engine.addEvidence(observed, finding)
        anew.append(best_seconds(0.2, lambda: ask_anew(method)))  # noqa: B023
        kept.append(best_seconds(0.2, lambda: ask_again(engine)))  # noqa: B023
    return {"ours": best_seconds(0.2, ask_ours), "anew": min(anew), "kept": min(kept)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kind, *job = json.loads(sys.argv[1])
    print(json.dumps(query(*job) if kind == "query" else command(kind, *job)))
