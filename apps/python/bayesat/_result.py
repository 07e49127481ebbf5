from types import SimpleNamespace
from typing import Any


def _shown(value: Any) -> str:
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print very long integers.
        return "<too many digits to print>"
    return text if len(text) <= 400 else f"{text[:400]}..."


class Result(SimpleNamespace):
    """A command's answer. Its attributes are the command's JSON keys; `vars(result)` is a dict of them."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __bool__(self) -> bool:
        raise TypeError(f"a result is neither true nor false; ask for one of {', '.join(vars(self))}")

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{key}={_shown(value)}' for key, value in vars(self).items())})"


class Picture(Result):
    """A drawing, which a notebook shows. `svg` is its text."""

    def _repr_svg_(self) -> str:
        return str(self.svg)
