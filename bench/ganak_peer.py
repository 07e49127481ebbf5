"""Counts a CNF with pyganak, and prints the count and the seconds that it took, without start-up or parsing.

The file has a clause on each line, as `bayesat convert` writes it. With weights, Ganak computes in 128-bit
floating point and returns a double.
"""

import json
import sys
import time
from fractions import Fraction
from pathlib import Path

import pyganak


def main() -> None:
    sys.set_int_max_str_digits(0)
    lines = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
    variables = next(int(words[2]) for words in lines if words[0] == "p")
    clauses = [list(map(int, words[:-1])) for words in lines if words[0] not in ("c", "p")]
    shown = [list(map(int, words[3:-1])) for words in lines if words[:3] == ["c", "p", "show"]]
    weights = {
        int(words[3]): float(Fraction(words[4])) for words in lines if words[:3] == ["c", "p", "weight"]
    }
    start = time.perf_counter()
    counter = pyganak.WeightedCounter() if weights else pyganak.Counter()
    counter.new_vars(variables)
    for literal, weight in weights.items():
        counter.set_lit_weight(literal, weight)
    counter.add_clauses(clauses)
    if shown:
        counter.set_sampling_set([variable for line in shown for variable in line])
    count = counter.count()
    print(json.dumps({"seconds": time.perf_counter() - start, "count": str(count)}))


if __name__ == "__main__":
    main()
