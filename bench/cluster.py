"""One count on two Dask workers against one, and a projection to 64 and 1,024 workers.

Needs the Python package with its extra: pip install '.[distributed]'. The sections are `measured`, which also
kills a worker and stops and resumes the job, and `projected`.
"""

import heapq
import os
import random
import signal
import statistics
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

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


def undisturbed(formula: bayesat.Formula, client: Client, checkpoint: Path) -> bayesat.Result:
    return distributed.count(formula, client, checkpoint=checkpoint)


def with_a_worker_killed(formula: bayesat.Formula, client: Client, checkpoint: Path) -> bayesat.Result:
    """When a third of the pieces are done. Dask starts another."""
    victims = [next(iter(client.run(os.getpid).values()))]

    def kill(finished: int, total: int) -> None:
        if victims and total > finished >= total / 3:
            os.kill(victims.pop(), signal.SIGKILL)

    result = distributed.count(formula, client, checkpoint=checkpoint, progress=kill)
    if victims:
        raise SystemExit("The count ended before a worker could be killed: raise --variables")
    return result


def stopped_and_resumed(formula: bayesat.Formula, client: Client, checkpoint: Path) -> bayesat.Result:
    """As by Ctrl-C, when half of the pieces are done."""

    def interrupt(finished: int, total: int) -> None:
        if total > finished >= total / 2:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        distributed.count(formula, client, checkpoint=checkpoint, progress=interrupt)
    result = undisturbed(formula, client, checkpoint)
    if not 0 < result.resumed < result.pieces:
        raise SystemExit("The count was not stopped midway: raise --variables")
    return result


def measure(bench: Bench, formula: bayesat.Formula) -> float:
    """Returns the seconds of one worker."""
    table = Table("Measured", "Run", "Pieces", "Time", "Speed-up", "Count")
    runs = (
        ("1 worker", 1, undisturbed),
        ("2 workers", 2, undisturbed),
        ("2 workers, one killed", 2, with_a_worker_killed),
        ("2 workers, stopped and resumed", 2, stopped_and_resumed),
    )
    counts, seconds = [], []

    def record(name: str, result: bayesat.Result, start: float) -> None:
        seconds.append(time.perf_counter() - start)
        counts.append(result.count)
        bench.expect(counts[-1] == counts[0], name)
        pieces = vars(result).get("pieces", 1)
        table.row(name, pieces, duration(seconds[-1]), factor(seconds[0] / seconds[-1]), f"{result.count:,}")

    for number, (name, workers, count) in enumerate(runs):
        with local_cluster(workers) as cluster, Client(cluster) as client:
            start = time.perf_counter()
            record(name, count(formula, client, bench.scratch / f"{number}.sqlite"), start)
    if not bench.options.no_single_process:
        start = time.perf_counter()
        record("No Dask, one thread", bayesat.count(formula, threads=1), start)
    return seconds[0]


def dispatch_seconds(bench: Bench) -> float:
    """What a piece costs the client and the scheduler, which both run in this process, in CPU time."""
    easy = bayesat.generate("random", variables=45, clauses=110, no_answer=True).model
    with local_cluster(1) as cluster, Client(cluster) as client:
        job = _native.Job.pose("count", (operand(easy),), {})
        path = bench.scratch / "easy.sqlite"
        with open_checkpoint(path, job.text()) as checkpoint:
            checkpoint.replace("", job.split("", 256, 256, MEMORY), 0)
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
                    job.split(piece, min(wanted, WIDEST_SPLIT), wanted, MEMORY),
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
    options.add_argument("--variables", type=int, default=92, help="of the random 3-CNF; fewer is quicker")
    options.add_argument("--no-single-process", action="store_true", help="leave out the count without Dask")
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
