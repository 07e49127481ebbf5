"""Answers d-separation questions with pgmpy or networkx: PEER NETWORK.bif.gz QUESTIONS.

A question is a line `X;Y;Z` of names with commas between them. networkx reads no network format, and pgmpy
reads slowly, so both get the edges alone from a regular expression.
"""

import gzip
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Decide = Callable[[Any, set[str], set[str], set[str]], bool]


def with_networkx() -> tuple[Any, Decide]:
    import networkx

    return networkx.DiGraph(), networkx.is_d_separator


def with_pgmpy() -> tuple[Any, Decide]:
    from pgmpy.base import DAG

    def decide(graph: Any, x: set[str], y: set[str], z: set[str]) -> bool:
        reached = graph.active_trail_nodes(list(x), observed=list(z))
        return all(y.isdisjoint(nodes) for nodes in reached.values())

    return DAG(), decide


def main() -> None:
    peer, network, listed = sys.argv[1:]
    graph, decide = with_networkx() if peer == "networkx" else with_pgmpy()
    start = time.process_time()
    for family in re.findall(
        r"probability \(([^)]*)\)", gzip.decompress(Path(network).read_bytes()).decode()
    ):
        child, *parents = re.findall(r"[^\s|,]+", family)
        graph.add_node(child)
        graph.add_edges_from([(parent, child) for parent in parents])
    load_seconds = time.process_time() - start

    lines = Path(listed).read_text().splitlines()
    questions = [[set(filter(None, names.split(","))) for names in line.split(";")] for line in lines]
    rounds = []
    for _ in range(5):
        start = time.process_time()
        separated = [decide(graph, *question) for question in questions]
        rounds.append((time.process_time() - start) / len(questions))
    print(json.dumps({"separated": separated, "seconds": min(rounds), "load_seconds": load_seconds}))


if __name__ == "__main__":
    main()
