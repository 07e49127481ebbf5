import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from fractions import Fraction

import bayesat
import pytest

pytest.importorskip("distributed")

from bayesat import distributed  # noqa: E402


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/bayesat/jobs"


@pytest.fixture(scope="module")
def hard():
    formula = bayesat.generate("random", variables=66, clauses=165, no_answer=True).model
    return formula, bayesat.count(formula).count


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT piece, retries, sums FROM pieces").fetchall()


def edit(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def interrupt_after(pieces):
    def progress(finished, total):
        if finished >= pieces:
            raise KeyboardInterrupt

    return progress


def test_a_job_that_outlasts_its_first_try_is_split(client, hard, monkeypatch):
    formula, count = hard
    monkeypatch.setattr(distributed._schedule, "FIRST_TRY_SECONDS", 1e-6)
    result = distributed.count(formula, client)
    assert result.count == count
    assert result.pieces >= 32


def test_an_easy_job_is_not_split(client, cache):
    result = distributed.count([[1, -2], [2, 3]], client)
    assert (result.count, result.satisfiable, result.pieces) == (4, True, 1)
    assert distributed.count([[1], [-1]], client).satisfiable is False
    assert not list(cache.iterdir())


@pytest.mark.parametrize(
    "extras",
    [{"weights": {1: Fraction(1, 3), 2: 5, -2: -2}}, {"show": range(1, 25)}],
    ids=["weighted", "projected"],
)
def test_each_kind_of_count(client, extras):
    clauses = bayesat.generate("random", variables=50, clauses=130, no_answer=True).model.clauses
    formula = bayesat.Formula(clauses, **extras)
    result, alone = distributed.count(formula, client, pieces=6), bayesat.count(formula)
    assert (result.count, result.type, result.satisfiable) == (alone.count, alone.type, True)
    assert result.pieces > 1


def test_inference(client, student):
    grid = bayesat.generate("grid", width=8, no_answer=True).model
    first, *_, middle, _, last = grid.states
    asked = {first: grid.states[first][0]}, {last: grid.states[last][1]}
    more = {"likelihood": {middle: [0.8, 0.3]}, "threshold": "1/2", "exact": True}
    result = distributed.infer(grid, *asked, client=client, **more, pieces=6)
    alone = bayesat.infer(grid, *asked, **more)
    assert (result.exact, result.above) == (alone.exact, alone.above)
    assert result.pieces > 1
    assert distributed.infer(student, evidence={"D": 1, "G": 0}, client=client, threshold=0.174).tie
    with pytest.raises(bayesat.ImpossibleEvidence):
        distributed.infer(student, {"P": 0}, "D=0,D=1", client=client)
    with pytest.raises(TypeError, match="marginals"):
        distributed.infer(student, client=client, marginals=True)


@pytest.mark.parametrize(
    "question", [{}, {"evidence": "0=1"}, {"evidence": "0=1", "unnormalised": True}, {"query": "1=0"}]
)
def test_an_undirected_model(client, question):
    model = bayesat.parse("MARKOV\n2\n2 2\n1\n2 0 1\n4\n1 2 3 5\n")
    alone = bayesat.infer(model, exact=True, **question)
    assert distributed.infer(model, client=client, **question).exact == alone.exact


def test_independent_components_are_multiplied(client, hard, tmp_path):
    formula, count = hard
    shifted = [[each + (66 if each > 0 else -66) for each in clause] for clause in formula.clauses]
    twice = bayesat.Formula(formula.clauses + shifted, variables=132)
    assert distributed.count(twice, client, checkpoint=tmp_path / "job", pieces=4).count == count * count
    assert {piece.split()[0] for piece, _, _ in rows(tmp_path / "job")} == {"132=0", "132=1"}


def test_a_long_piece_is_split_again(client, hard, tmp_path, monkeypatch):
    formula, count = hard
    monkeypatch.setattr(distributed._schedule, "PATIENCE_GROWTH", 1e9)
    result = distributed.count(formula, client, checkpoint=tmp_path / "job", patience=1e-6, pieces=2)
    assert result.count == count
    assert max(retries for _, retries, _ in rows(tmp_path / "job")) > 0


def test_a_stopped_job_resumes_by_default(client, hard, cache):
    formula, count = hard
    with pytest.raises(KeyboardInterrupt):
        distributed.count(formula, client, pieces=32, progress=interrupt_after(3))
    (kept,) = cache.iterdir()
    finished = sum(sums is not None for _, _, sums in rows(kept))
    result = distributed.count(formula, client)
    assert (result.count, result.resumed) == (count, finished)
    assert 3 <= finished < result.pieces
    assert not kept.exists()


def test_a_killed_client_leaves_a_checkpoint(client, hard, tmp_path):
    formula, count = hard
    bayesat.convert(formula, tmp_path / "f.cnf")
    script = (
        "import os, sys, distributed, bayesat.distributed as spread;"
        "spread.count(sys.argv[1], distributed.Client(sys.argv[2]), checkpoint=sys.argv[3], pieces=32,"
        " progress=lambda finished, total: finished >= 3 and os.kill(os.getpid(), 9))"
    )
    words = [tmp_path / "f.cnf", client.scheduler.address, tmp_path / "job"]
    assert subprocess.run([sys.executable, "-c", script, *words], timeout=60, check=False).returncode == -9
    result = distributed.count(formula, client, checkpoint=tmp_path / "job")
    assert result.count == count
    assert 3 <= result.resumed < result.pieces


def test_a_checkpoint_serves_only_its_own_job(client, hard, tmp_path):
    formula, count = hard
    path = tmp_path / "job"

    def refused(message, other=formula, where=path):
        with pytest.raises(bayesat.InputError, match=message):
            distributed.count(other, client, checkpoint=where)

    distributed.count(formula, client, checkpoint=path, pieces=4, progress=lambda *_: refused("another run"))
    refused("another job", [*formula.clauses, [1]])
    refused("another job", bayesat.Formula(formula.clauses, show=range(1, 60)))
    again = distributed.count(formula, client, checkpoint=path)
    assert (again.count, again.resumed) == (count, again.pieces)
    edit(path, "DELETE FROM pieces WHERE rowid = (SELECT max(rowid) FROM pieces)")
    refused("damaged")
    edit(path, "PRAGMA user_version = 2")
    refused("format 2")


@pytest.mark.parametrize("content", [b"x", b"p cnf 2 1\n1 2 0\n", b"my own notes\n" * 100, bytes(4096)])
def test_another_file_is_never_taken_for_a_checkpoint(client, tmp_path, content):
    (tmp_path / "mine").write_bytes(content)
    (tmp_path / "link").symlink_to("mine")
    source = tmp_path / "mine" if content.startswith(b"p cnf") else [[1, 2]]
    for name in ("mine", "link", "."):
        with pytest.raises(bayesat.InputError, match="not a checkpoint"):
            distributed.count(source, client, checkpoint=tmp_path / name)
    assert (tmp_path / "mine").read_bytes() == content


def test_a_database_without_tables_is_kept_and_an_empty_file_is_used(client, tmp_path):
    edit(tmp_path / "mine", "PRAGMA user_version = 7")
    content = (tmp_path / "mine").read_bytes()
    with pytest.raises(bayesat.InputError, match="not a checkpoint"):
        distributed.count([[1, 2]], client, checkpoint=tmp_path / "mine")
    assert (tmp_path / "mine").read_bytes() == content
    (tmp_path / "empty?").touch()
    for resumed in (0, 1):
        assert distributed.count([[1, 2]], client, checkpoint=tmp_path / "empty?").resumed == resumed


def test_a_time_limit_frees_the_workers(client, pigeons):
    with pytest.raises(bayesat.Stopped) as stop:
        distributed.count(pigeons, client, time_limit=0.5, checkpoint=False, patience=1000, pieces=2)
    assert stop.value.reason == "time_limit"
    assert distributed.count([[1, 2]], client, time_limit=60).count == 3


def test_a_worker_is_killed(client, hard):
    formula, count = hard
    victims = [next(iter(client.run(os.getpid).values()))]

    def kill_one(finished, total):
        if finished and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    assert distributed.count(formula, client, pieces=64, progress=kill_one).count == count
    assert not victims


def die_on(monkeypatch, is_fatal):
    """Makes a worker end its own process on each task that `is_fatal(task, halvings)` picks."""
    perform = distributed._schedule.perform

    def fatal(name, task, halvings):
        if is_fatal(task, halvings):
            os._exit(1)
        return perform(name, task, halvings)

    monkeypatch.setattr(distributed._schedule, "perform", fatal)


def test_a_retry_after_a_death_gets_less_memory(client, monkeypatch):
    perform = distributed._schedule.perform

    def fatal_with_all_the_memory(name, task, halvings):
        plugin = sys.modules["distributed"].get_worker().plugins[name]
        solve = plugin.perform
        plugin.perform = lambda task, halvings: solve(task, halvings) if halvings else os._exit(1)
        return perform(name, task, halvings)

    monkeypatch.setattr(distributed._schedule, "perform", fatal_with_all_the_memory)
    monkeypatch.setattr(distributed._schedule, "MOST_DEATHS", 0)
    assert distributed.count([[1, 2]], client).count == 3


def test_a_silent_cluster_is_waited_for_unless_its_workers_were_killed(client, hard, pigeons, monkeypatch):
    formula, count = hard
    monkeypatch.setattr(distributed._schedule, "SILENCE_SECONDS", 1e-3)
    assert distributed.count(formula, client).count == count
    monkeypatch.setattr(distributed._schedule, "killed_every_worker", lambda name: True)
    with pytest.raises(bayesat.Stopped, match="workers keep dying"):
        distributed.count(pigeons, client, checkpoint=False)


def test_a_piece_that_kills_its_worker_is_split_and_gets_less_memory(client, hard, monkeypatch):
    formula, count = hard
    die_on(monkeypatch, lambda task, halvings: halvings == 0 or (task.parts == 1 and not task.piece))
    result = distributed.count(formula, client)
    assert result.count == count
    assert result.pieces > 1


def test_a_job_whose_workers_keep_dying_stops_and_resumes(client, hard, tmp_path, monkeypatch):
    formula, count = hard
    path = tmp_path / "job"
    with pytest.raises(KeyboardInterrupt):
        distributed.count(formula, client, checkpoint=path, pieces=32, progress=interrupt_after(3))
    finished = sum(sums is not None for _, _, sums in rows(path))
    with monkeypatch.context() as patch:
        patch.setattr(distributed._schedule, "MOST_DEATHS", 1)
        die_on(patch, lambda *_: True)
        with pytest.raises(bayesat.Stopped, match="workers keep dying") as stop:
            distributed.count(formula, client, checkpoint=path)
    assert stop.value.reason == "memory_limit"
    result = distributed.count(formula, client, checkpoint=path)
    assert (result.count, result.resumed) == (count, finished)
