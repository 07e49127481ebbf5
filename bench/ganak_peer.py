"""Counts a CNF with Ganak, and prints the count and the seconds that it took, without start-up or parsing.

The file is plain or projected, with a clause on each line, as `bayesat convert` writes it.
"""

import json
import sys
import time
from pathlib import Path

import pyganak


def main() -> None:
    sys.set_int_max_str_digits(0)
    lines = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
    variables = next(int(words[2]) for words in lines if words[0] == "p")
    clauses = [list(map(int, words[:-1])) for words in lines if words[0] not in ("c", "p")]
    shown = [list(map(int, words[3:-1])) for words in lines if words[:3] == ["c", "p", "show"]]
    start = time.perf_counter()
    counter = pyganak.Counter()
    counter.new_vars(variables)
    counter.add_clauses(clauses)
    if shown:
        counter.set_sampling_set([variable for line in shown for variable in line])
    count = counter.count()
    print(json.dumps({"seconds": time.perf_counter() - start, "count": str(count)}))


if __name__ == "__main__":
    main()
