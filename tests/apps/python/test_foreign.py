"""Every kind of node, variable and model of pyAgrum and pgmpy is read rightly, or refused by name."""

import importlib
import subprocess
import sys
from fractions import Fraction

import bayesat
import pytest

# Memory that an earlier table left behind can hide a wrong read, so this runs in a process of its own.
COMPUTED_NODES = """
import itertools, bayesat, pyagrum as gum
weighted = ["NoisyOR", "NoisyORNet", "NoisyORCompound", "NoisyAND", "Logit"]
plain = ["OR", "AND", "MIN", "MAX", "MEDIAN", "AMPLITUDE", "SUM", "COUNT", "EXISTS", "FORALL"]
unknown = {name[3:] for name in dir(gum.BayesNet) if name.startswith("add")} - {*weighted, *plain}
assert unknown <= {"", "Arc", "Arcs", "WeightedArc", "Variables", "StructureListener"}, unknown
gum.initRandom(1)
for kind in weighted + plain:
    sizes = (2, 2) if kind in weighted + ["OR", "AND"] else (3, 2)
    states = 2 if kind in weighted + ["OR", "AND", "EXISTS", "FORALL"] else 4
    network = gum.fastBN(f"A[{sizes[0]}]->Ordinary[{states}]<-B[{sizes[1]}]")
    leak = [0.1] if kind in weighted else []
    node = getattr(network, "add" + kind)(gum.RangeVariable("C", "", 0, states - 1), *leak)
    for parent, weight in ("A", 0.8), ("B", 0.3):
        if kind in weighted:
            network.addWeightedArc(network.idFromName(parent), node, weight)
        else:
            network.addArc(parent, "C")
    ours = bayesat.Network(network)
    for a, b, c in itertools.product(*map(range, (*sizes, states))):
        found = bayesat.infer(ours, {"C": c}, {"A": a, "B": b}).approx
        assert abs(found - network.cpt("C")[{"A": a, "B": b, "C": c}]) < 1e-12, (kind, a, b, c, found)
"""


def assert_same_marginals(ours, network):
    import pyagrum

    for name in network.names():
        theirs = pyagrum.getPosterior(network, target=name, evs={}).tolist()
        found = [bayesat.infer(ours, {name: state}).approx for state in network.variable(name).labels()]
        assert found == pytest.approx(theirs, abs=1e-5)


def test_pyagrum_computed_nodes():
    run = subprocess.run([sys.executable, "-c", COMPUTED_NODES], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("extension", [None, "net", "xdsl", "bifxml"])
def test_pyagrum_variables_and_files(extension, tmp_path):
    import pyagrum

    pyagrum.initRandom(2)
    network = pyagrum.fastBN("A[0,0.5,1.5,4]->C[2,4]<-B{low|high};C->D{-1|3|5}<-E{0.5|1.5};B->D")
    open_ended = pyagrum.DiscretizedVariable("F", "", [0, 1, 2, 3])
    open_ended.setEmpirical(True)
    network.add(open_ended)
    network.addArc("F", "A")
    network.generateCPTs()
    ours = network
    if extension:
        ours = str(tmp_path / f"saved.{extension}")
        pyagrum.saveBN(network, ours)
    assert_same_marginals(ours, network)


def test_pyagrum_uai_is_refused(tmp_path):
    import pyagrum

    pyagrum.saveBN(pyagrum.fastBN("A->C<-B"), str(tmp_path / "saved.uai"))
    with pytest.raises(bayesat.InputError, match="pyAgrum wrote this"):
        bayesat.read(tmp_path / "saved.uai")


def test_pyagrum_fragment():
    import pyagrum

    network = pyagrum.fastBN("A->B->C")
    fragment = pyagrum.BayesNetFragment(network)
    fragment.installNode("B")
    with pytest.raises(bayesat.InputError, match="fragment"):
        bayesat.Network(fragment)
    fragment.installMarginal("B", pyagrum.Tensor().add(network.variable("B")).fillWith([0.25, 0.75]))
    assert bayesat.infer(fragment, {"B": 1}).exact == Fraction(3, 4)


def test_pyagrum_wide_aggregator_is_refused_at_once():
    import pyagrum

    network = pyagrum.BayesNet()
    network.addOR(pyagrum.RangeVariable("Any", "", 0, 1))
    for place in range(40):
        network.addArc(network.add(f"x{place}", 2), network.idFromName("Any"))
    with pytest.raises(bayesat.InputError, match="'Any' would have more than"):
        bayesat.Network(network)


def test_pyagrum_influence_diagram():
    from pyagrum.influence_diagram import fastID

    with pytest.raises(bayesat.InputError, match="influence diagram"):
        bayesat.Network(fastID("A->*D->$U<-A"))


@pytest.mark.parametrize(
    "path",
    [
        "pyagrum.credal_net.CredalNet",
        "pyagrum.markov_random_field.MarkovRandomField",
        "pyagrum.ktbn.KTBN",
        "pyagrum.ctbn.CTBN",
        "pyagrum.clg.CLG",
        "pgmpy.models.DynamicBayesianNetwork",
        "pgmpy.models.DiscreteMarkovNetwork",
        "pgmpy.models.FactorGraph",
        "pgmpy.models.JunctionTree",
        "pgmpy.models.MarkovChain",
        "pgmpy.base.DAG",
    ],
)
def test_other_models_are_refused_by_name(path):
    module, _, name = path.rpartition(".")
    with pytest.raises(bayesat.InputError, match=name):
        bayesat.info(getattr(importlib.import_module(module), name)())


def test_pgmpy_other_tables():
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.factors.discrete import NoisyORCPD, TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork, LinearGaussianBayesianNetwork

    network = DiscreteBayesianNetwork([("A", "C"), ("B", "C")])
    network.add_cpds(
        TabularCPD("A", 2, [[0.5], [0.5]], state_names={"A": ["True", "False"]}),
        TabularCPD("B", 2, [[0.25], [0.75]], state_names={"B": ["True", "False"]}),
        NoisyORCPD("C", [0.5, 0.75], ["A", "B"]),
    )
    assert bayesat.infer(network, {"C": "True"}).exact == 1 - Fraction(3, 4) * Fraction(13, 16)
    gaussian = LinearGaussianBayesianNetwork()
    gaussian.add_node("A")
    gaussian.add_cpds(LinearGaussianCPD("A", [0], 1))
    with pytest.raises(bayesat.InputError, match="LinearGaussianCPD"):
        bayesat.Network(gaussian)


@pytest.mark.parametrize("writer", ["BIF", "NET", "XDSL"])
def test_pgmpy_files(writer):
    from pgmpy import readwrite
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    names = {"Home town": ["not sure", "New York"], "Age (years)": ["(0, 30]", "(30, 60]"], "C": ["y", "n"]}
    if writer == "XDSL":  # Its lists of parents cannot hold blanks.
        names = {name.split()[0]: ["a", "b"] for name in names}
    town, age, child = names
    network = DiscreteBayesianNetwork([(town, child), (age, child)])
    rows = [[0.1, 0.2, 0.3, 0.4], [0.9, 0.8, 0.7, 0.6]]
    network.add_cpds(
        TabularCPD(town, 2, [[0.5], [0.5]], state_names={town: names[town]}),
        TabularCPD(age, 2, [[0.25], [0.75]], state_names={age: names[age]}),
        TabularCPD(child, 2, rows, [town, age], [2, 2], state_names=names),
    )
    written = getattr(readwrite, writer + "Writer")(network)
    if writer == "XDSL":
        from xml.etree.ElementTree import tostring

        written = tostring(written.root, encoding="unicode")
    ours = bayesat.parse(str(written))
    given = {town: names[town][0], age: names[age][1]}
    assert bayesat.infer(ours, {child: names[child][0]}, given).exact == Fraction(1, 5)
