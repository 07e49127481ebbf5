import pickle
from fractions import Fraction

import bayesat
import pytest
from pysat.formula import CNF, WCNF


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ("c p show 1 0", 2),
        ("c ind 1 3 0", 4),
        ("c p weight 1 0.25 0\nc p weight -1 0.75 0", Fraction(5, 4)),
        ("c weights 0.25 0.75 0.5 0.5", Fraction(5, 8)),
        ("c MUST MULTIPLY BY 8 0", 24),
        ("w 1 0.5", Fraction(3, 4)),
        ("x1 2 0", 2),
        ("%\n0", 3),
    ],
)
def test_pysat_keeps_the_lines_in_its_comments(lines: str, count: Fraction) -> None:
    formula = CNF(from_string=f"p cnf 3 1\n1 2 0\n{lines}\n", comment_lead=["c", "w", "x", "%"])
    assert bayesat.count(formula).count == count
    assert bayesat.count(pickle.loads(pickle.dumps(bayesat.Formula(formula)))).count == count


def test_arguments_take_the_place_of_comments() -> None:
    formula = CNF(from_string="c p show 1 0\n1 2 0\n")
    formula.comments.append("written by hand")
    assert bayesat.count(bayesat.Formula(formula, show=[1, 2])).count == 3


def test_maxsat_is_refused_by_name() -> None:
    with pytest.raises(bayesat.InputError, match="MaxSAT"):
        bayesat.count(WCNF())


def test_a_pickle_keeps_xor_lines_and_a_factor() -> None:
    parity = pickle.loads(pickle.dumps(bayesat.parse("p cnf 8 1\nx1 2 3 4 5 6 7 8 0\n")))
    assert parity.variables == 8 and bayesat.verify(parity).tie
    scaled = pickle.loads(pickle.dumps(bayesat.parse("p cnf 1 0\nc MUST SHIFT BY 2 0\n")))
    with pytest.raises(bayesat.InputError, match="factor"):
        bayesat.majsat(scaled)
