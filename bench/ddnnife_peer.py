"""ddnnife_peer.py CIRCUIT VARIABLES SAMPLES: times ddnnife's reading, marginals and samples."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from ddnnife import Ddnnf


def main() -> None:
    path, variables, samples = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    report: dict[str, Any] = {"seconds": [], "cpu_seconds": []}

    def timed(work: Callable[[], Any]) -> Any:
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        report["seconds"].append(time.perf_counter() - wall)
        report["cpu_seconds"].append(time.process_time() - cpu)
        return result

    circuit = timed(lambda: Ddnnf.from_file(path, variables).as_mut())
    marginals = timed(lambda: circuit.count_multiple([], list(range(1, variables + 1))))
    timed(lambda: circuit.random([], samples, 0))
    print(json.dumps(report | {"count": str(circuit.count([])), "marginals": list(map(str, marginals))}))


if __name__ == "__main__":
    main()
