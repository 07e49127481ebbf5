"""The features that breadth.py times. Each input is a family whose job grows in proportion to its size."""

import json
import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from harness import Bench

SEED = 20_270


@dataclass(frozen=True)
class Case:
    command: str
    operands: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    loaded: bool = True  # Whether C++ and Python read the first operand before the clock starts.


@dataclass(frozen=True)
class Feature:
    name: str
    unit: str
    small: int
    large: int
    case: Callable[[int], Case]


class Inputs:
    """Writes each file once, and gives its path."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def path(self, name: str) -> str:
        return str(self._bench.scratch / name)

    def _written(self, name: str, lines: Callable[[], list[str]]) -> str:
        path = self._bench.scratch / name
        if not path.exists():
            path.write_text("\n".join(lines()) + "\n")
        return str(path)

    def _made(self, name: str, *words: str) -> str:
        if not (self._bench.scratch / name).exists():
            command = [self._bench.options.program, *words, f"--seed={SEED}", "-o", self.path(name)]
            subprocess.run(command, check=True, capture_output=True)
        return self.path(name)

    def formula(self, variables: int, kind: str = "mc") -> str:
        """A clause a variable, over three of seven neighbours. A hidden assignment satisfies them all."""

        def lines() -> list[str]:
            draw = random.Random(SEED)
            found = [f"p cnf {variables} {variables - 6}", f"c t {kind}"]
            if kind == "wmc":
                found += (
                    f"c p weight {v} 0.{v % 9 + 1} 0\nc p weight -{v} 0.5 0" for v in range(1, variables + 1)
                )
            if kind == "pmc":
                found += (f"c p show {v} 0" for v in range(1, variables + 1, 2))
            hidden = [draw.choice((v, -v)) for v in range(variables + 1)]
            for start in range(1, variables - 5):
                chosen = draw.sample(range(start, start + 7), 3)
                literals = [hidden[chosen[0]], *(draw.choice((v, -v)) for v in chosen[1:])]
                found.append(" ".join(map(str, literals)) + " 0")
            return found

        return self._written(f"{kind}-{variables}.cnf", lines)

    def typed(self, terms: int) -> str:
        return self._written(
            f"typed-{terms}.txt", lambda: [" & ".join(f"(a{i} | a{i + 1} & !a{i + 2})" for i in range(terms))]
        )

    def network(self, vertices: int, extension: str = "bif") -> str:
        words = ("generate", "network", f"--vertices={vertices}", "--no-answer")
        return self._made(f"random-{vertices}.{extension}", *words)

    def evidence(self, vertices: int) -> str:
        """Of one vertex in ten."""
        findings = [f"{vertex} {vertex // 10 % 2}" for vertex in range(9, vertices, 10)]
        return self._written(f"{vertices}.evid", lambda: [" ".join([str(len(findings)), *findings])])

    def reduced(self, variables: int) -> str:
        return self._made(f"cooper-{variables}.bif", "reduce", self.formula(variables), "--to=sti")

    def cases(self, rows: int) -> str:
        draw = random.Random(SEED)
        header = ",".join(f"V{vertex}" for vertex in range(21, 31))
        return self._written(
            f"cases-{rows}.csv",
            lambda: [header, *(",".join(draw.choices(("s0", "s1"), k=10)) for _ in range(rows))],
        )

    def sheet(self, exercises: int) -> str:
        return self._made(f"sheet-{exercises}.json", "exercise", f"--count={exercises}")

    def answers(self, exercises: int) -> str:
        def lines() -> list[str]:
            sheet = json.loads((self._bench.scratch / self.sheet(exercises)).read_text())
            return [json.dumps({each["id"]: each["answer"] for each in sheet["exercises"]})]

        return self._written(f"answers-{exercises}.json", lines)

    def story(self, steps: int) -> str:
        """A hidden chain, each step of which is observed through noise."""

        def step(i: int) -> str:
            return (
                f"x{i} <- bernoulli (if x{i - 1} then 0.8 else 0.3)\n"
                f"y{i} <- bernoulli (if x{i} then 0.9 else 0.2)\ncondition ({'' if i % 3 else 'not '}y{i})"
            )

        return self._written(
            f"chain-{steps}.story",
            lambda: ["x0 <- bernoulli 0.5", *map(step, range(1, steps + 1)), "return x0"],
        )


def formula_features(made: Inputs) -> list[Feature]:
    def on(name: str, large: int, command: str, kind: str = "mc", **options: Any) -> Feature:
        return Feature(
            name, "variables", 20, large, lambda n: Case(command, [made.formula(n, kind)], options)
        )

    return [
        on("verify", 2_000, "verify"),
        Feature(
            "verify --network",
            "variables",
            20,
            2_000,
            lambda n: Case("verify", [made.formula(n)], {"network": made.reduced(n)}),
        ),
        on("count", 5_000, "count"),
        on("count, weighted", 2_000, "count", "wmc"),
        on("count, projected", 2_000, "count", "pmc"),
        Feature("count, typed", "terms", 10, 2_000, lambda n: Case("count", [made.typed(n)])),
        on("majsat", 10_000, "majsat"),
        on("sat", 20_000, "sat"),
        Feature("sat --limit", "models", 10, 3_000, lambda n: Case("sat", [made.formula(60)], {"limit": n})),
        on("info, formula", 10_000, "info"),
        on("convert, formula", 20_000, "convert", output=made.path("out.cnf")),
        on("reduce --to sti", 5_000, "reduce", to="sti", output=made.path("out.bif")),
        Feature(
            "generate random",
            "clauses",
            20,
            100_000,
            lambda n: Case(
                "generate",
                ["random"],
                {"variables": n // 4, "clauses": n, "no_answer": True, "output": made.path("out.cnf")},
                False,
            ),
        ),
    ]


def network_features(made: Inputs) -> list[Feature]:
    def observed(name: str, large: int, command: str, **options: Any) -> Feature:
        return Feature(
            name,
            "vertices",
            20,
            large,
            lambda n: Case(command, [made.network(n)], {"evidence_file": made.evidence(n), **options}),
        )

    def whole(name: str, large: int, command: str, *more: str, **options: Any) -> Feature:
        return Feature(
            name, "vertices", 20, large, lambda n: Case(command, [made.network(n), *more], options)
        )

    def between(command: str, large: int, **options: Any) -> Feature:
        return Feature(
            command,
            "vertices",
            20,
            large,
            lambda n: Case(command, [made.network(n)], {"x": "V5", "y": f"V{n}", **options}),
        )

    def copy(extension: str) -> Feature:
        output = {"output": made.path(f"out.{extension}")}
        return Feature(
            f"read and write .{extension}",
            "vertices",
            20,
            5_000,
            lambda n: Case("convert", [made.network(n, extension)], output, False),
        )

    return [
        observed("infer", 5_000, "infer", query="V1=s0"),
        observed("infer --exact", 3_000, "infer", query="V1=s0", exact=True),
        observed("infer --engine search", 1_000, "infer", engine="search"),
        observed("infer --marginals", 2_000, "infer", marginals=True),
        Feature(
            "infer --cases",
            "cases",
            10,
            3_000,
            lambda n: Case("infer", [made.network(30)], {"query": "V1=s0", "cases": made.cases(n)}),
        ),
        observed("mpe", 2_000, "mpe"),
        observed("map", 3_000, "map", over="V1,V2,V3"),
        observed("machine", 1_000, "machine", threshold="1/2", runs=1000),
        observed(
            "reduce --to majsat", 200, "reduce", to="majsat", threshold="1/2", output=made.path("out.cnf")
        ),
        whole("info, network", 5_000, "info"),
        *map(copy, ("bif", "xmlbif", "net", "xdsl", "uai")),
        between("dsep", 5_000, given="V6,V7"),
        between("separators", 5_000, most=5),
        between("independent", 3_000, given="V6"),
        whole("blanket", 5_000, "blanket", "V5"),
        Feature("equivalent", "vertices", 20, 5_000, lambda n: Case("equivalent", [made.network(n)] * 2)),
        whole("draw, DOT", 2_000, "draw", output=made.path("out.dot")),
    ]


def other_features(made: Inputs) -> list[Feature]:
    def on_story(name: str, large: int, command: str, **options: Any) -> Feature:
        return Feature(name, "steps", 3, large, lambda n: Case(command, [made.story(n)], options, False))

    def sampler(method: str) -> Feature:
        return Feature(
            f"run --method {method}",
            "samples",
            1000,
            100_000,
            lambda n: Case("run", [made.story(5)], {"method": method, "samples": n}, False),
        )

    return [
        Feature(
            "exercise",
            "exercises",
            3,
            60,
            lambda n: Case("exercise", [], {"count": n, "output": made.path("out.html")}, False),
        ),
        Feature(
            "grade",
            "exercises",
            3,
            60,
            lambda n: Case("grade", [made.sheet(n), made.answers(n)], loaded=False),
        ),
        on_story("run --method exact", 200, "run", method="exact"),
        *map(sampler, ("importance", "mh", "gibbs")),
        on_story("simplify", 300, "simplify"),
    ]


def features(made: Inputs) -> list[Feature]:
    return formula_features(made) + network_features(made) + other_features(made)
