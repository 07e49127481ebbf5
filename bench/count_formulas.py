"""The formulas of bench/count.py: the corpus, and fresh ones from the generators of its own families."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from harness import corpus_formulas

Clauses = list[list[int]]


@dataclass(frozen=True)
class Case:
    name: str
    path: Path
    kind: str
    part: str  # "tuning", "held out" or "fresh"
    count: Fraction | None  # If it is known beforehand.

    @property
    def family(self) -> str:
        return self.name.split("/")[0]


def corpus_cases(corpus: Path) -> Iterator[Case]:
    """Every third row of the corpus's table is held out from tuning."""
    for row, formula in enumerate(corpus_formulas(corpus)):
        part = "held out" if row % 3 == 2 else "tuning"
        yield Case(formula.name, formula.path, formula.kind, part, formula.count)


def uniform(width: int, variables: int, clauses: int) -> tuple[int, Clauses]:
    draw = random.Random(f"{width} {variables} {clauses}")
    chosen = (draw.sample(range(1, variables + 1), width) for _ in range(clauses))
    return variables, [[draw.choice((-1, 1)) * variable for variable in clause] for clause in chosen]


def exactly_one(variables: list[int]) -> Clauses:
    return [variables, *([-a, -b] for a, b in itertools.combinations(variables, 2))]


def board_edges(rows: int, columns: int) -> list[tuple[int, int]]:
    """The pairs of adjacent squares, which are numbered from 1."""
    squares = range(1, rows * columns + 1)
    across = [(square, square + 1) for square in squares if square % columns != 0]
    return across + [(square, square + columns) for square in squares[:-columns]]


def dominoes(rows: int, columns: int) -> tuple[int, Clauses]:
    edges = board_edges(rows, columns)
    squares = range(1, rows * columns + 1)
    covers = ([i for i, edge in enumerate(edges, 1) if square in edge] for square in squares)
    return len(edges), [clause for cover in covers for clause in exactly_one(cover)]


def independent_sets(rows: int, columns: int) -> tuple[int, Clauses]:
    return rows * columns, [[-a, -b] for a, b in board_edges(rows, columns)]


def queens(size: int) -> tuple[int, Clauses]:
    squares = list(enumerate(itertools.product(range(size), repeat=2), 1))
    clauses = [[square for square, (row, _) in squares if row == wanted] for wanted in range(size)]
    for (a, (row, column)), (b, (other_row, other_column)) in itertools.combinations(squares, 2):
        if row == other_row or column == other_column or abs(row - other_row) == abs(column - other_column):
            clauses.append([-a, -b])
    return size * size, clauses


def fresh_cases(folder: Path) -> Iterator[Case]:
    sizes = [(3, 60, 130), (3, 65, 150), (3, 80, 240), (3, 100, 340), (3, 180, 750)]
    sizes += [(4, 38, 130), (4, 48, 300), (5, 34, 150), (6, 30, 100)]
    formulas = {"random-{}-{}-{}".format(*size): uniform(*size) for size in sizes}
    formulas |= {"dominoes-10x16": dominoes(10, 16), "dominoes-11x12": dominoes(11, 12)}
    formulas |= {"independent-sets-16x18": independent_sets(16, 18), "queens-by-rows-10": queens(10)}
    for name, (variables, clauses) in formulas.items():
        path = folder / f"{name}.cnf"
        lines = (" ".join(map(str, [*clause, 0])) for clause in clauses)
        path.write_text("\n".join([f"p cnf {variables} {len(clauses)}", *lines, ""]))
        yield Case(f"fresh/{name}", path, "mc", "fresh", None)
