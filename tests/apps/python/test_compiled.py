import csv
import doctest
import itertools
import pickle
from collections import Counter
from fractions import Fraction

import bayesat
import pytest

BICYCLE = "instances/configuration/bicycle.cnf"


def counts(marginals):
    return {name: marginal["count"] for name, marginal in marginals.items()}


def test_the_manual():
    failed, attempted = doctest.testfile("docs/circuits.md", module_relative=False)
    assert attempted > 0 and failed == 0


def test_a_compiled_formula_answers_as_the_search_does():
    shop = bayesat.compile(BICYCLE)
    assert shop.count() == bayesat.count(BICYCLE).count == 22
    for assumed in ("motor,!lights", ["motor", -4], {"motor": True, 4: False}, ["#1", "~lights"]):
        assert shop.count(assumed) == bayesat.count(BICYCLE, assume=assumed).count == 2
        assert shop.marginals(assumed) == bayesat.count(BICYCLE, assume=assumed, marginals=True).marginals
    for name, count in counts(shop.marginals()).items():
        assert count == bayesat.count(BICYCLE, assume=[name]).count
    assert shop.count("motor,!motor") == 0
    assert shop.marginals("motor,!motor")["rack"] == {"count": 0, "share": None}
    assert bayesat.count(shop, assume="motor", engine="enumerate").count == 4


def test_it_is_saved_and_pickled(tmp_path):
    shop = bayesat.compile(BICYCLE)
    shop.save(tmp_path / "saved.nnf")
    written = bayesat.compile(BICYCLE, tmp_path / "direct.nnf")
    assert vars(written) == {"count": 22, "nodes": shop.nodes, "edges": shop.edges}
    assert (tmp_path / "saved.nnf").read_text() == (tmp_path / "direct.nnf").read_text()
    assert pickle.loads(pickle.dumps(shop)).marginals() == shop.marginals()
    typed = bayesat.compile(formula="a | (b & !c)")
    assert counts(pickle.loads(pickle.dumps(typed)).marginals()) == {"a": 4, "b": 3, "c": 2}


def test_long_xor_lines_add_no_column():
    parity = bayesat.parse("p cnf 9 1\nx 1 2 3 4 5 6 7 8 9 0\n")
    assert counts(bayesat.count(parity, marginals=True).marginals) == {str(i): 128 for i in range(1, 10)}
    for source in (parity, bayesat.compile(parity)):
        assert all(len(row) == 9 and sum(row) % 2 == 1 for row in bayesat.sample(source, 50).rows)


def test_weights_and_a_projection():
    weights = {1: "0.3", 2: 2, -2: 0}
    formula = bayesat.Formula([[1, 3], [2, -3]], weights=weights, show=[1, 2])
    compiled = bayesat.compile(formula)
    assert counts(compiled.marginals()) == {"1": Fraction(3, 5), "2": 2}
    assert compiled.marginals() == bayesat.count(formula, marginals=True).marginals
    assert bayesat.count(compiled, assume="-2").satisfiable and compiled.count("-2") == 0
    assert bayesat.count(formula, assume="-3").count == Fraction(3, 5)
    assert bayesat.count(formula, assume="-3", marginals=True).marginals["1"]["share"] == 1
    with pytest.raises(bayesat.InputError, match="'3' is hidden"):
        compiled.count("-3")


def test_samples_are_uniform_and_repeat():
    formula = bayesat.read(BICYCLE)
    models = {
        values
        for values in itertools.product((0, 1), repeat=6)
        if all(any(values[abs(x) - 1] == (x > 0) for x in clause) for clause in formula.clauses)
    }
    shop = bayesat.compile(formula)
    seen = Counter(map(tuple, shop.sample(22_000).rows))
    assert set(seen) == models
    assert sum((times - 1000) ** 2 / 1000 for times in seen.values()) < 50  # 21 degrees of freedom.
    assert shop.sample(20, seed=1) == shop.sample(20, seed=1) != shop.sample(20, seed=2)
    assert all(row[:3] == [1, 1, 1] for row in shop.sample(20, "motor").rows)


def test_names_that_could_mislead(tmp_path):
    lines = ["1 =1+1", "2 a, b", "3 twin", "4 twin", "5 1", "6 -x", "7 x"]
    formula = bayesat.parse("".join(f"c {line}\n" for line in lines) + "p cnf 7 1\n1 2 0\n")
    bayesat.sample(formula, 1, output=tmp_path / "out.csv")
    heading, _ = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert heading == ["'=1+1", "a, b", "3", "4", "5", "'-x", "x"]
    for word in ("twin", "1", "-x"):
        with pytest.raises(bayesat.InputError, match="could mean variable"):
            bayesat.count(formula, assume=word)
    assert bayesat.count(formula, assume=["!#1", "!a, b"]).count == 0
    prose = bayesat.parse("c 1 clause was dropped\nc 2 b\np cnf 4 0\n")
    assert list(bayesat.count(prose, marginals=True).marginals) == ["1", "b", "3", "4"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p cnf 1 2\n1 0\n-1 0\n", "nothing to sample"),
        ("p cnf 1 0\nc p weight 1 -1 0\nc p weight -1 2 0\n", "negative weight"),
        ("p cnf 1 0\nc MUST MULTIPLY BY 3 0\n", "factor"),
    ],
)
def test_what_cannot_be_sampled_leaves_no_file(tmp_path, text, cause):
    with pytest.raises(bayesat.InputError, match=cause):
        bayesat.sample(bayesat.parse(text), 1, output=tmp_path / "out.csv")
    assert not list(tmp_path.iterdir())


def test_bad_assumptions():
    with pytest.raises(bayesat.InputError, match="did you mean 'motor'"):
        bayesat.count(BICYCLE, assume="!motr")
    with pytest.raises(bayesat.InputError, match="it has 6 variables"):
        bayesat.count(BICYCLE, assume=[7])
    with pytest.raises(bayesat.InputError, match="true or false"):
        bayesat.count(BICYCLE, assume={"motor": "maybe"})


def test_limits():
    with pytest.raises(bayesat.Stopped, match="memory limit"):
        bayesat.sample(BICYCLE, 10**15)
    with pytest.raises(bayesat.Stopped, match="memory limit"):
        bayesat.count(bayesat.Formula([], variables=200_000), marginals=True, memory_limit="200M")
