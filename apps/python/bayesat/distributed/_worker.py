"""What runs on the workers.

The job travels as a plugin. Dask sends that to each worker once, also to one that joins or restarts later,
and tasks that depend on no data go to whichever worker is free.
"""

import threading
import time
import uuid
from dataclasses import dataclass
from typing import Any

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker
from distributed.system import MEMORY_LIMIT

from bayesat import _native
from bayesat._support import Stopped

# Dask pauses a worker at this share of its memory, and kills it at 0.95.
PAUSING_SHARE = 0.8
# Of the room below that, what the running pieces may plan to use. Their accounts are not exact.
MEMORY_SHARE = 0.75
LEAST_MEMORY = 8 << 20
# The parts that one task makes, so that a wide split is shared out too.
WIDEST_SPLIT = 32
LOST_WORKERS = "bayesat-lost-workers"


@dataclass(frozen=True)
class Task:
    piece: str
    retries: int = 0
    parts: int = 1  # More than one asks for a split.
    needed: int = 1  # How many of those to make even if they repeat much of each other's work.
    seconds: float | None = None
    after: str | None = None  # Why it is split: the limit that it met.
    deaths: int = 0  # How often Dask gave up on it or an ancestor, because its workers died.


@dataclass(frozen=True)
class Outcome:
    seconds: float
    sums: str | None = None
    parts: tuple[str, ...] = ()
    stopped: str | None = None


class RetryPlugin(SchedulerPlugin):
    """Runs on the scheduler, and marks each of a job's tasks with the number of workers that died under it.

    Dask itself sends such a task out again as it was, to kill the next worker in the same way.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.most_lost = 0

    async def start(self, scheduler: Scheduler) -> None:
        self._tasks = scheduler.tasks

    def transition(self, key: Any, start: str, finish: str, *args: Any, **kwargs: Any) -> None:
        if start == "processing" and isinstance(key, tuple) and key[0] == self.name and key in self._tasks:
            task = self._tasks[key]
            task.annotations = {**(task.annotations or {}), LOST_WORKERS: task.suspicious}
            self.most_lost = max(self.most_lost, task.suspicious)


def killed_every_worker(name: str, dask_scheduler: Any) -> bool:
    """Workers that are merely still to come, or that each ended once, are worth waiting for."""
    return not dask_scheduler.workers and dask_scheduler.plugins[name].most_lost > 1


class JobPlugin(WorkerPlugin):
    def __init__(self, text: str) -> None:
        self.name = f"bayesat-{uuid.uuid4().hex}"
        self._text = text
        self._job: _native.Job | None = None
        self._ended = False

    def setup(self, worker: Worker) -> None:
        self._loading = threading.Lock()
        self._worker = worker

    def teardown(self, worker: Worker) -> None:
        """Stops the pieces that are running, which cancelling their futures does not."""
        self._ended = True
        if self._job is not None:
            self._job.cancel()

    def _load(self) -> _native.Job:
        """Not part of setup, which runs on the worker's event loop."""
        with self._loading:
            if self._job is None:
                self._job, self._text = _native.Job.from_text(self._text), ""
                limit = self._worker.memory_manager.memory_limit or MEMORY_LIMIT
                room = limit * PAUSING_SHARE - self._worker.monitor.get_process_memory()
                self._memory = room * MEMORY_SHARE / self._worker.state.nthreads
            return self._job

    def perform(self, task: Task, halvings: int) -> Outcome:
        start = time.perf_counter()
        try:
            job = self._load()
            if self._ended:
                return Outcome(0, stopped="cancelled")
            memory = max(LEAST_MEMORY, int(self._memory) >> halvings)
            start = time.perf_counter()
            if task.parts > 1:
                parts = job.split(task.piece, min(task.parts, WIDEST_SPLIT), task.needed, memory)
                return Outcome(time.perf_counter() - start, parts=tuple(parts))
            sums = job.solve(task.piece, task.seconds, memory)
            return Outcome(time.perf_counter() - start, sums=sums)
        except Stopped as stop:
            return Outcome(time.perf_counter() - start, stopped=stop.reason)
        except MemoryError:
            return Outcome(time.perf_counter() - start, stopped="memory_limit")


def perform(plugin_name: str, task: Task, halvings: int) -> Outcome:
    """The task's memory is halved that many times, and once more for each worker that died under it."""
    worker = get_worker()
    plugin = worker.plugins.get(plugin_name)
    if not isinstance(plugin, JobPlugin):
        return Outcome(0, stopped="cancelled")
    marks = getattr(worker.state.tasks.get(worker.get_current_task()), "annotations", None) or {}
    return plugin.perform(task, halvings + marks.get(LOST_WORKERS, 0))
