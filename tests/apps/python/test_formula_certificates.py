"""`certificate=` on the questions about formulas."""

from collections.abc import Callable
from pathlib import Path

import bayesat
import pytest


@pytest.mark.parametrize(
    ("ask", "claim"),
    [(bayesat.count, "count"), (bayesat.majsat, "majsat 1/2"), (bayesat.verify, "majsat 1/2 exact")],
)
def test_a_certificate_is_written(ask: Callable[..., bayesat.Result], claim: str, tmp_path: Path):
    formula, proof = tmp_path / "f.cnf", tmp_path / "f.cert"
    formula.write_text("p cnf 3 2\n1 2 0\n-1 3 0\n")
    ask(formula, certificate=proof)
    assert proof.read_text().startswith(f"bayesat-certificate 1\n{claim}")
    assert proof.read_text().endswith("\nend\n")


def test_a_formula_in_memory_needs_a_file_to_be_checked(tmp_path: Path):
    with pytest.warns(match="convert"):
        assert bayesat.count([[1, 2]], certificate=tmp_path / "f.cert").count == 3
