"""What version 0.1.0 wrote must still open, and mean the same.

That version made every file in tests/stored. Never write one anew: add a later version's beside it.
"""

import pickle
import shutil
from fractions import Fraction
from pathlib import Path

import bayesat
import pytest

STORED = Path(__file__).resolve().parents[2] / "stored"


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "xdsl", "uai"])
def test_a_reduced_network_carries_its_question(suffix):
    result = bayesat.infer(STORED / f"reduced.{suffix}", exact=True)
    assert (result.exact, result.above) == (Fraction(5, 8), True)


def test_a_reduced_formula_carries_its_threshold():
    result = bayesat.reduce(STORED / "count_above.cnf", to="majsat", check=True)
    assert (result["from"], result.carried, result.agree) == ("count-above", 174, True)
    assert bayesat.count(result.model).count == 2**27 + 174 - 170


@pytest.mark.parametrize(
    ("name", "count", "kind"),
    [("clauses", 8, "mc"), ("weighted", Fraction(16, 3), "wmc"), ("projected", 3, "pmc"), ("typed", 3, "mc")],
)
def test_a_pickled_formula(name, count, kind):
    result = bayesat.count(unpickled(name))
    assert (result.count, result.type) == (count, kind)


def test_a_pickled_typed_formula_keeps_its_names():
    assert set(bayesat.sat(unpickled("typed")).assignment) == {"rain", "sun", "wet"}


def test_pickled_networks():
    result = bayesat.infer(unpickled("asked"), exact=True)
    assert (result.exact, result.above) == (Fraction(5, 8), True)
    assert bayesat.infer(unpickled("undirected"), evidence="0=1", exact=True).exact == Fraction(8, 11)


def test_a_pickled_result():
    result = unpickled("result")
    assert isinstance(result, bayesat.Result)
    assert (result.exact, result.above, result.tie) == (Fraction(87, 500), False, True)


def test_a_converted_program_and_its_pickle():
    for program in (STORED / "student.story", unpickled("program")):
        table = bayesat.run(program, method="exact").table
        assert (len(table), table["(0, 0, 0, 0)"]) == (16, Fraction(3591, 10000))


@pytest.mark.parametrize("name", ["count", "factors", "grid"])
def test_a_half_finished_checkpoint_resumes(client, tmp_path, name):
    from bayesat import distributed

    checkpoint = shutil.copy(STORED / f"{name}.sqlite", tmp_path)
    if name == "grid":
        question = STORED / "grid.bif", {"V1_1": "s0"}, {"V4_4": "s1"}
        result = distributed.infer(*question, client=client, checkpoint=checkpoint)
        assert result.exact == bayesat.infer(*question, exact=True).exact
    else:
        result = distributed.count(STORED / f"{name}.cnf", client, checkpoint=checkpoint)
        assert result.count == bayesat.count(STORED / f"{name}.cnf").count > 0
    assert 0 < result.resumed < result.pieces
