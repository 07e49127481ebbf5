"""The formulas of PySAT. They are known by their attributes, so PySAT is not imported."""

from collections.abc import Iterable
from typing import Any

from bayesat._support import InputError


def clauses_of(formula: Any) -> tuple[Iterable[Iterable[int]], int | None]:
    """The clauses, and the number of variables if the formula declares it."""
    if getattr(formula, "atmosts", None) or hasattr(formula, "soft"):
        raise InputError("PySAT's cardinality constraints and soft clauses have no count; give a plain CNF")
    if hasattr(formula, "nv"):
        return formula.clauses, formula.nv
    if hasattr(formula, "clausify"):
        raise InputError("this formula of PySAT is not in clauses; give a pysat.formula.CNF")
    return formula, None
