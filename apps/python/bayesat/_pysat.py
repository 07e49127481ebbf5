"""The formulas of PySAT. They are known by their attributes, so PySAT is not imported."""

import re
from collections.abc import Iterable
from typing import Any, TypeGuard

from bayesat._support import InputError

# What PySAT sets aside while it reads a file. Anything else in `comments` is text that a program put there.
_DIMACS_LINE = re.compile(r"c|p \w*cnf |(w|vp|[aer]) +-?\d|x *-?\d")


def is_formula(model: object) -> TypeGuard[Any]:
    return hasattr(model, "nv") or hasattr(model, "clausify")


def parts_of(formula: Any) -> tuple[Iterable[Iterable[int]], int | None, str]:
    """The clauses, the highest variable if the formula knows it, and its other lines of DIMACS."""
    if hasattr(formula, "soft"):
        raise InputError("PySAT's WCNF is a MaxSAT problem, whose soft clauses have no count; give a CNF")
    if getattr(formula, "atmosts", None):
        raise InputError("PySAT's cardinality constraints are not read; encode them as clauses")
    if not is_formula(formula):
        return formula, None, ""
    if not hasattr(formula, "nv"):
        raise InputError("this formula of PySAT is not in clauses; give a pysat.formula.CNF")
    lines = [line.strip() for comment in getattr(formula, "comments", ()) for line in comment.splitlines()]
    clauses = formula.clauses
    if "%" in lines and clauses[-1:] == [[]]:
        clauses = clauses[:-1]  # SATLIB's files end in a % and a 0, which PySAT takes for an empty clause.
    return clauses, formula.nv, "\n".join(line if _DIMACS_LINE.match(line) else f"c {line}" for line in lines)
