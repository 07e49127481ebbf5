import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import bayesat
import pytest


def test_errors_name_the_cause(student, tmp_path):
    (tmp_path / "bad.cnf").write_text("p cnf 2 1\n1 x 0\n")
    with pytest.raises(bayesat.InputError, match="bad.cnf:2"):
        bayesat.count(tmp_path / "bad.cnf")
    with pytest.raises(ValueError, match="absent.cnf"):
        bayesat.read(tmp_path / "absent.cnf")
    with pytest.raises(bayesat.InputError, match="unknown state '2' of variable 'D'"):
        bayesat.infer(student, {"D": 2})
    with pytest.raises(bayesat.InputError, match="^or_equal needs threshold"):
        bayesat.infer(student, {"D": 0}, or_equal=True)
    with pytest.raises(bayesat.InputError, match="a formula is needed"):
        bayesat.count(student)
    with pytest.raises(bayesat.InputError, match="threads"):
        bayesat.count([[1]], threads=0)
    with pytest.raises(bayesat.ImpossibleEvidence):
        bayesat.infer(student, {"D": 0}, "M=0,M=1")
    with pytest.raises(TypeError, match="time_limit"):
        bayesat.count([[1]], timelimit=1)
    with pytest.raises(TypeError, match="list of clauses"):
        bayesat.count([1, 2])


def test_remarks_are_warnings():
    with pytest.warns(bayesat.InputWarning, match="leaves out the file's weights"):
        assert not bayesat.majsat(bayesat.Formula([[1]], weights={1: 0.5})).majority


def test_a_limit_raises_with_the_bounds(pigeons):
    with pytest.raises(bayesat.Stopped) as caught:
        bayesat.count(pigeons, time_limit=0.1)
    assert caught.value.reason == "time_limit"
    assert caught.value.result.count is None and caught.value.result.lower == 0


@pytest.mark.parametrize("command", [bayesat.count, bayesat.verify, bayesat.sat])
def test_ctrl_c_from_a_thread_that_needs_the_gil(pigeons, command):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            command(pigeons)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert bayesat.count([[1, 2]]).count == 3


def test_threads_share_a_model(student):
    def ask(state):
        return bayesat.infer(student, {"D": 0}, {"M": state % 2}).exact

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(400))) == [ask(0), ask(1)] * 200
