"""One count on two Dask workers against one, and a projection to 64 and 1,024 workers.

Needs the Python package with its extra: pip install '.[distributed]'. The sections are `measured` and
`projected`.
"""

import heapq
import random
import statistics
import time
from dataclasses import dataclass

import bayesat
from bayesat import _native, distributed
from bayesat._models import operand
from bayesat.distributed._checkpoint import open_checkpoint
from bayesat.distributed._schedule import FIRST_TRY_SECONDS, first_pieces
from bayesat.distributed._worker import WIDEST_SPLIT
from distributed import Client, LocalCluster
from harness import GIGABYTE, Bench, Table, duration, factor, parser

DESCENTS = 8
PIECES_A_DESCENT = 8
MEMORY = 4 * GIGABYTE


def local_cluster(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def measure(bench: Bench, formula: bayesat.Formula) -> float:
    """Returns the seconds of one worker."""
    table = Table("Measured", "Workers", "Pieces", "Time", "Speed-up")
    counts, seconds = set(), []
    for workers in (1, 2):
        with local_cluster(workers) as cluster, Client(cluster) as client:
            start = time.perf_counter()
            result = distributed.count(formula, client, checkpoint=bench.scratch / f"{workers}.sqlite")
            seconds.append(time.perf_counter() - start)
        counts.add(result.count)
        table.row(workers, result.pieces, duration(seconds[-1]), factor(seconds[0] / seconds[-1]))
    bench.expect(len(counts) == 1, "one worker and two")
    if bench.options.alone:
        start = time.perf_counter()
        bench.expect({bayesat.count(formula, threads=1).count} == counts, "one process")
        alone = time.perf_counter() - start
        table.row("No Dask, one thread", 1, duration(alone), factor(seconds[0] / alone))
    return seconds[0]


def dispatch_seconds(bench: Bench) -> float:
    """What a piece costs the client and the scheduler, which both run in this process, in CPU time."""
    easy = bayesat.generate("random", variables=45, clauses=110, no_answer=True).model
    with local_cluster(1) as cluster, Client(cluster) as client:
        job = _native.Job.pose("count", (operand(easy),), {})
        path = bench.scratch / "easy.sqlite"
        with open_checkpoint(path, job.text()) as checkpoint:
            checkpoint.replace("", job.split("", 256, MEMORY), 0)
            checkpoint.commit()
        start = time.process_time()
        pieces: int = distributed.count(easy, client, checkpoint=path).pieces
        return (time.process_time() - start) / pieces


@dataclass(frozen=True)
class Sample:
    piece_seconds: list[float]
    split_seconds: float  # Along one way down, since splits of the same depth run side by side.


def sample(job: _native.Job, pieces: int, chance: random.Random) -> Sample:
    """Goes down the scheduler's tree of splits at random, and times pieces at the bottom."""
    splits: dict[str, tuple[list[str], float]] = {}
    piece_seconds, split_seconds = [], []
    for _ in range(DESCENTS):
        parts, wanted, spent = [""], pieces, 0.0
        while wanted > 1:
            piece = chance.choice(parts)
            if piece not in splits:
                start = time.process_time()
                splits[piece] = (
                    job.split(piece, min(wanted, WIDEST_SPLIT), MEMORY),
                    time.process_time() - start,
                )
            parts, seconds = splits[piece]
            wanted, spent = round(wanted / len(parts)) if len(parts) > 1 else 1, spent + seconds
        split_seconds.append(spent)
        for piece in chance.sample(parts, min(len(parts), PIECES_A_DESCENT)):
            start = time.process_time()
            job.solve(piece, None, MEMORY)
            piece_seconds.append(time.process_time() - start)
    return Sample(piece_seconds, statistics.mean(split_seconds))


def makespan(piece_seconds: list[float], workers: int, dispatch: float) -> float:
    """Pieces are handed out one after another, each to the first worker that is free."""
    free = [0.0] * workers
    for number, seconds in enumerate(piece_seconds, 1):
        heapq.heapreplace(free, max(free[0], number * dispatch) + seconds)
    return max(free)


def project(bench: Bench, formula: bayesat.Formula, one_worker: float) -> None:
    job = _native.Job.pose("count", (operand(formula),), {})
    dispatch = dispatch_seconds(bench)
    table = Table(
        f"A projection, at {duration(dispatch)} of scheduling a piece",
        *("Workers", "Pieces", "Pieces timed", "Mean piece", "All pieces", "Time", "Speed-up"),
    )
    chance = random.Random(0)
    for workers in (64, 1024):
        pieces = first_pieces(workers)
        timed = sample(job, pieces, chance)
        drawn = chance.choices(timed.piece_seconds, k=pieces)
        seconds = FIRST_TRY_SECONDS + timed.split_seconds + makespan(drawn, workers, dispatch)
        times = map(duration, (statistics.mean(timed.piece_seconds), sum(drawn), seconds))
        table.row(
            f"{workers:,}", f"{pieces:,}", len(timed.piece_seconds), *times, factor(one_worker / seconds)
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--variables", type=int, default=88, help="of the random 3-CNF; fewer is quicker")
    options.add_argument("--alone", action="store_true", help="also count in this process, on one thread")
    options.add_argument(
        "--one-worker", type=float, help="the seconds measured earlier, for `projected` alone"
    )
    bench = Bench(options)
    variables = bench.options.variables
    formula = bayesat.generate(
        "random", variables=variables, clauses=5 * variables // 2, no_answer=True
    ).model
    one_worker = measure(bench, formula) if bench.wants("measured") else bench.options.one_worker
    if bench.wants("projected"):
        if one_worker is None:
            options.error("`projected` alone needs --one-worker")
        project(bench, formula, one_worker)
    bench.finish()


if __name__ == "__main__":
    main()
