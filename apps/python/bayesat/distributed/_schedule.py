"""Decides what to try and what to split; Dask decides where, and runs again what a lost worker had.

Unless the caller asks for pieces, the whole job gets a short try, since an easy one only loses by splitting.
After that each piece has a time limit, and one that meets it is split again. So is one whose workers keep
dying, and since the usual cause is memory, all later pieces are then allowed half as much.
"""

import dataclasses
import itertools
import math
import os
import queue
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Self

from distributed import Client, Future, KilledWorker

from bayesat import _native
from bayesat._result import Result
from bayesat._support import InputError, Stopped
from bayesat.distributed._checkpoint import Checkpoint, open_checkpoint
from bayesat.distributed._worker import JobPlugin, Outcome, RetryPlugin, Task, killed_every_worker, perform

FIRST_TRY_SECONDS = 1.0
FEWEST_FIRST_PIECES = 32
PIECES_PER_THREAD = 4
FEWEST_PARTS = 8
# Each retry waits longer, or a cost that every piece pays, such as simplifying, would be split for ever.
PATIENCE_GROWTH = 1.5
# Memory cannot grow likewise, so the job is given up when pieces this small still do not fit.
MOST_MEMORY_RETRIES = 6
# Each of these costs several workers, and leaves a piece an eighth of the size with half of the memory.
MOST_DEATHS = 3
DIED = "worker_died"
# Dask stops restarting a worker that keeps dying. The cluster is looked at after each silence this long.
SILENCE_SECONDS = 30.0


@dataclasses.dataclass(frozen=True)
class Plan:
    checkpoint: str | os.PathLike[str] | bool | None = None
    pieces: int | None = None
    patience: float = 20.0
    time_limit: float | None = None
    progress: Callable[[int, int], object] | None = None

    @classmethod
    def take_from(cls, options: dict[str, Any]) -> Self:
        """Removes its own options."""
        given = {field.name: options.pop(field.name, None) for field in dataclasses.fields(cls)}
        for name in ("pieces", "patience", "time_limit"):
            if given[name] is not None and not given[name] > 0:
                raise InputError(f"{name} takes a positive number, not {given[name]!r}")
        for name in ("threads", "memory_limit"):
            if options.get(name) is not None:
                raise InputError(f"{name} is set on the cluster's workers, and not on a job")
        return cls(**{name: value for name, value in given.items() if value is not None})


def first_pieces(threads: int) -> int:
    return max(FEWEST_FIRST_PIECES, PIECES_PER_THREAD * threads)


def _stopped(reason: str, message: str) -> Stopped:
    return Stopped.reported(f"stopped: {message}", {"stopped": reason})


def _workers_die() -> Stopped:
    return _stopped(
        "memory_limit",
        "workers keep dying on one piece, even when it is allowed less memory. They may need more memory; "
        "their logs tell why they died",
    )


def _outcome(future: Future[Outcome]) -> Outcome:
    """Raises the worker's error, unless that is its death."""
    try:
        outcome: Outcome = future.result()
    except KilledWorker:
        return Outcome(0, stopped=DIED)
    return outcome


class Schedule:
    def __init__(self, client: Client, plugin: JobPlugin, checkpoint: Checkpoint, plan: Plan) -> None:
        self._client = client
        self._plugin = plugin
        self._checkpoint = checkpoint
        self._plan = plan
        self._deadline = time.monotonic() + float(plan.time_limit or math.inf)
        self._numbers = itertools.count()
        self._running: dict[Future[Outcome], Task] = {}
        self._ended: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        self._finished = 0
        self._halvings = 0  # Of the memory that a piece is allowed.

    def complete(self) -> None:
        rows = self._checkpoint.rows()
        self._finished = sum(row.sums is not None for row in rows)
        try:
            self._client.register_plugin(self._plugin)
            self._client.register_plugin(RetryPlugin(self._plugin.name))
            if self._plan.pieces and not rows[0].piece:
                self._submit([self._split(Task(""), None)])
            else:
                self._submit(self._attempt(Task(row.piece, row.retries)) for row in rows if row.sums is None)
            while self._running:
                self._step()
        finally:
            with suppress(Exception):  # The cluster may be gone, and the first error is the one to raise.
                self._client.cancel(list(self._running))
                self._client.unregister_worker_plugin(self._plugin.name)
                self._client.unregister_scheduler_plugin(self._plugin.name)

    def _step(self) -> None:
        """Takes all that has ended, so that a busy cluster shares one write to disk among many pieces."""
        ended = [self._wait()]
        while not self._ended.empty():
            ended.append(self._ended.get())
        succeeded = [future for future in ended if future.status not in ("error", "cancelled")]
        try:
            outcomes = dict(zip(succeeded, self._client.gather(succeeded), strict=True))
        except KilledWorker:  # A result was lost with its worker, and could not be made again.
            outcomes = {future: _outcome(future) for future in succeeded}
        for future, outcome in outcomes.items():
            self._record(self._running[future], outcome)
        self._checkpoint.commit()
        for future in ended:
            outcome = outcomes.get(future) or _outcome(future)
            self._submit(self._sequel(self._running.pop(future), outcome))
        if self._plan.progress:
            self._plan.progress(self._finished, self._finished + len(self._running))

    def _wait(self) -> Future[Outcome]:
        was_empty = False
        while (left := self._deadline - time.monotonic()) > 0:
            with suppress(queue.Empty):
                return self._ended.get(timeout=min(left, SILENCE_SECONDS))
            is_empty = self._client.run_on_scheduler(killed_every_worker, self._plugin.name)
            if was_empty and is_empty:
                raise _workers_die()
            was_empty = is_empty
        raise _stopped("time_limit", f"the time limit was reached, with {self._finished} pieces finished")

    def _record(self, task: Task, outcome: Outcome) -> None:
        if outcome.sums is not None:
            self._checkpoint.finish(task.piece, outcome.sums, outcome.seconds)
            self._finished += 1
        elif len(outcome.parts) > 1:
            self._checkpoint.replace(task.piece, outcome.parts, task.retries)

    def _sequel(self, task: Task, outcome: Outcome) -> list[Task]:
        if outcome.sums is not None:
            return []
        if outcome.stopped == "cancelled":  # Its worker is closing.
            return [task]
        if outcome.stopped == DIED:
            return [self._after_death(dataclasses.replace(task, deaths=task.deaths + 1))]
        if len(outcome.parts) > 1:
            parts = [Task(part, task.retries, deaths=task.deaths) for part in outcome.parts]
            each, needed = round(task.parts / len(parts)), round(task.needed / len(parts))
            if each > 1:
                return [dataclasses.replace(part, parts=each, needed=needed) for part in parts]
            return [self._attempt(part) for part in parts]
        if outcome.parts and task.after != "memory_limit":  # Splitting is no help, so it takes what it takes.
            return [Task(task.piece, task.retries, deaths=task.deaths)]
        if task.parts > 1 or (outcome.stopped != "time_limit" and task.retries >= MOST_MEMORY_RETRIES):
            raise _stopped(
                "memory_limit", "a piece does not fit in a worker's memory, and splitting is no help"
            )
        return [self._split(task, outcome.stopped)]

    def _after_death(self, task: Task) -> Task:
        if task.deaths > MOST_DEATHS:
            raise _workers_die()
        self._halvings = max(self._halvings, task.deaths)
        return task if task.parts > 1 else self._split(task, DIED)

    def _attempt(self, task: Task) -> Task:
        patience = float(self._plan.patience) * PATIENCE_GROWTH**task.retries
        return dataclasses.replace(task, seconds=min(patience, 1e9 if task.piece else FIRST_TRY_SECONDS))

    def _split(self, task: Task, after: str | None) -> Task:
        """Parts are needed where threads would otherwise stand idle, or memory ran out."""
        threads: int = sum(self._client.nthreads().values())
        if task.piece:
            parts = max(FEWEST_PARTS, threads // (len(self._running) + 1))
            needed = threads - len(self._running)
        else:
            parts = max(2, int(self._plan.pieces or first_pieces(threads)))
            needed = parts if self._plan.pieces else threads
        needed = parts if after in ("memory_limit", DIED) else max(1, needed)
        retries = task.retries + 1 if task.piece else 0
        return Task(task.piece, retries, parts=parts, needed=needed, after=after, deaths=task.deaths)

    def _submit(self, tasks: Iterable[Task]) -> None:
        listed = list(tasks)
        if not listed:
            return
        # Splits go first: they are short, and other work waits for them.
        futures = self._client.map(
            perform,
            [self._plugin.name] * len(listed),
            listed,
            halvings=self._halvings,
            key=[(self._plugin.name, next(self._numbers)) for _ in listed],
            priority=int(listed[0].parts > 1),
        )
        for future, task in zip(futures, listed, strict=True):
            self._running[future] = task
            future.add_done_callback(self._ended.put)


def run(job: _native.Job, client: Client, plan: Plan) -> Result:
    if client.asynchronous:
        raise InputError("bayesat.distributed needs a client that is not asynchronous")
    text = job.text()
    with open_checkpoint(plan.checkpoint, text) as checkpoint:
        before = checkpoint.rows()
        try:
            job.check([row.piece for row in before])
        except InputError as error:
            raise InputError(f"{checkpoint.path}: the checkpoint is damaged: {error}") from None
        resumed = sum(row.sums is not None for row in before)
        if resumed < len(before):
            Schedule(client, JobPlugin(text), checkpoint, plan).complete()
        rows = checkpoint.rows()
    answer = job.join([row.piece for row in rows], [row.sums or "" for row in rows])
    return Result(**answer, pieces=len(rows), resumed=resumed)
