import pickle
import random
from fractions import Fraction
from xml.etree import ElementTree

import bayesat
import pytest
from bayesat import Formula, Network, Node

RAIN = Node("Rain", [False, True], [0.8, 0.2])


def test_a_network_built_in_code():
    odd = 'Wet, "or" <not> = &'
    network = Network([Node(odd, ["a=b", " c,d"], [[0.9, 0.1], ["1/3", Fraction(2, 3)]], ["Rain"]), RAIN])
    for each in (network, pickle.loads(pickle.dumps(network))):
        assert bayesat.infer(each, {"Rain": True}, {odd: " c,d"}).exact == Fraction(5, 8)
    assert network.parents == {odd: ("Rain",), "Rain": ()}
    assert network.states["Rain"] == ("false", "true")
    assert odd in "".join(ElementTree.fromstring(network._repr_svg_()).itertext())


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([], "no variables"),
        ([RAIN, RAIN], "declared twice"),
        ([Node("A", [0, 1], [0.5, 0.2])], "'A'"),
        ([Node("A", [0, 1], [float("nan"), 1])], "nan"),
        ([Node("A", [0, 1], [-1, 2])], "negative"),
        ([RAIN, Node("A", [0, 1], [[1, 0, 1], [0]], ["Rain"])], "a row"),
        ([RAIN, Node("A", [0, 1], [[1, 0], [0, 1]], ["Rein"])], "Rain"),
        ([Node("A", [0], [1], ["B"]), Node("B", [0], [1], ["A"])], "cycle"),
    ],
)
def test_what_is_no_network_is_refused(nodes, cause):
    with pytest.raises(bayesat.InputError, match=cause):
        Network(nodes)


def test_weights_and_projection():
    assert bayesat.count(Formula([[1, 2]], weights={1: 0.1, 2: 3, -2: 4})).count == Fraction(34, 10)
    assert bayesat.count(Formula([[1, 2], [3]], show=[1, 3])).count == 2


@pytest.mark.parametrize("literal", [0, 1.5, "1", True, 10**30, -20_000_001])
def test_what_is_no_literal_is_refused(literal):
    with pytest.raises(bayesat.InputError, match="is no literal"):
        Formula([[literal]])


@pytest.mark.parametrize("formula", [Formula("(a & b) | !(c & (a | d))"), Formula([[1, -2]], variables=5)])
def test_a_formula_survives_pickling(formula):
    copy = pickle.loads(pickle.dumps(formula))
    assert bayesat.verify(copy).probability == bayesat.verify(formula).probability == Fraction(3, 4)


def test_pysat():
    from pysat.formula import CNF, CNFPlus

    formula = CNF(from_clauses=[[1, -2], [2, 3]])
    formula.nv = 4
    assert bayesat.count(formula).count == 8
    bounded = CNFPlus()
    bounded.append([[1, 2, 3], 1], is_atmost=True)
    with pytest.raises(bayesat.InputError, match="cardinality"):
        bayesat.count(bounded)


def test_pyagrum():
    import pyagrum

    pyagrum.initRandom(1)
    network = pyagrum.fastBN("A[3]->C[4]<-B[2];C->D{low|high}<-A")
    theirs = pyagrum.getPosterior(network, target="A", evs={"D": "high", "B": 1})
    for state in range(3):
        ours = bayesat.infer(network, {"A": state}, {"D": "high", "B": 1})
        assert ours.approx == pytest.approx(theirs[state], rel=1e-12)


def test_pgmpy():
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    draw = random.Random(1)
    ones = [draw.randint(1, 99) / 100 for _ in range(6)]
    network = DiscreteBayesianNetwork([("A", "C"), ("B", "C")])
    network.add_cpds(
        TabularCPD("A", 3, [[0.2], [0.3], [0.5]]),
        TabularCPD("B", 2, [[0.1], [0.9]]),
        TabularCPD("C", 2, [[1 - one for one in ones], ones], ["B", "A"], [2, 3]),
    )
    theirs = VariableElimination(network).query(["A"], {"C": 1}, show_progress=False).values
    assert [bayesat.infer(network, {"A": state}, {"C": 1}).approx for state in range(3)] == pytest.approx(
        theirs
    )
    assert bayesat.infer(network, evidence={"B": 0}).exact == Fraction(1, 10)


def test_numpy():
    import numpy

    assert bayesat.count(numpy.array([[1, -2], [2, 3]])).count == 4
    network = Network([Node("A", numpy.array([False, True]), numpy.array([0.9, 0.1], dtype="float32"))])
    assert bayesat.infer(network, evidence={"A": numpy.True_}, threshold=numpy.float64(0.1)).tie
