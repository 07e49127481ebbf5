"""Exceptions, and the few things that the extension module asks of Python."""

import numbers
import operator
import os
import warnings
from collections.abc import Mapping as Mapping
from decimal import Decimal
from fractions import Fraction as Fraction
from typing import Any, Self

from bayesat._result import Result


class Error(Exception):
    """Anything that bayesat raises of its own. `result` holds what had been proved by then."""

    result = Result()

    @classmethod
    def reported(cls, message: str, answer: dict[str, Any]) -> Self:
        error = cls(message)
        error.result = Result(**answer)
        return error


class InputError(Error, ValueError):
    """Bad input or usage. The message gives the file, the line and the cause."""


class ImpossibleEvidence(InputError):
    """The evidence has probability 0, so no conditional probability exists."""


class Stopped(Error):
    """A limit stopped the work, or the method declines the input."""

    @property
    def reason(self) -> str:
        """`time_limit`, `memory_limit`, `interrupt` or `declined`."""
        return str(self.result.stopped)


class CheckFailed(Error):
    """Two engines disagree, or bayesat caught another fault of its own."""


class InputWarning(UserWarning):
    """A remark on input that was accepted all the same."""


def warn(remark: str) -> None:
    warnings.warn(remark, InputWarning, stacklevel=4)


def unusual_decimal(text: str) -> Fraction | float:
    value = Decimal(text)
    return Fraction(value) if value.is_finite() else float(value)


def plain(value: Any) -> str | int | Fraction:
    """A path, or a number of another library, as one of Python's own."""
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if isinstance(value, numbers.Integral):
        return operator.index(value)
    if isinstance(value, numbers.Rational):
        return Fraction(value)
    if isinstance(value, numbers.Real | Decimal):
        return str(value)  # NumPy prints the shortest decimal for the number's own precision.
    if getattr(value, "dtype", None) == "bool":
        return bool(value)
    raise TypeError(f"expected a name, a path or a number, not {type(value).__name__}")
