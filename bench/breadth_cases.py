"""The features that breadth.py times, each with its three sizes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from breadth_inputs import Inputs


@dataclass(frozen=True)
class Case:
    command: str
    operands: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    # What C++ and Python do with the first operand: read it before the clock starts, pass it on, take each
    # file of the folder in turn, or count it in pieces, which the command line cannot.
    way: Literal["loaded", "plain", "each", "pieces"] = "loaded"


@dataclass(frozen=True)
class Feature:
    name: str
    unit: str
    sizes: tuple[int, int, int]
    case: Callable[[int], Case]


def feature(name: str, unit: str, small: int, large: int, case: Callable[[int], Case]) -> Feature:
    return Feature(name, unit, (small, large, 10 * large), case)


def command_in(name: str) -> str:
    return name.split()[0].rstrip(",")


def formula_features(made: Inputs) -> list[Feature]:
    def on(name: str, large: int, source: Callable[[int], str] = made.formula, **options: Any) -> Feature:
        return feature(name, "variables", 20, large, lambda n: Case(command_in(name), [source(n)], options))

    def against_network(n: int) -> Case:
        return Case("verify", [made.formula(n)], {"network": made.reduced(n)})

    def copied(n: int) -> Case:
        return Case("convert", [made.compressed(n)], {"output": made.path("out.cnf")}, "plain")

    def generated(n: int) -> Case:
        options = {"variables": n // 4, "clauses": n, "no_answer": True, "output": made.path("out.cnf")}
        return Case("generate", ["random"], options, "plain")

    def in_pieces(n: int) -> Case:
        return Case("count", [made.formula(200)], {"pieces": n}, "pieces")

    return [
        on("verify", 2_000),
        # The file is quadratic in its variables.
        Feature(
            "verify, margin",
            "variables",
            (20, 630, 2_000),
            lambda n: Case("verify", [made.family("margin", n)]),
        ),
        feature("verify --network", "variables", 20, 2_000, against_network),
        on("verify --explain", 2_000, explain=True),
        on("verify --report", 2_000, report=made.path("out.html")),
        on("count", 5_000),
        on("count, weighted", 2_000, lambda n: made.formula(n, "wmc")),
        on("count, projected", 2_000, lambda n: made.formula(n, "pmc")),
        feature("count, typed", "terms", 10, 2_000, lambda n: Case("count", [made.typed(n)])),
        on("count --engine eliminate", 2_000, engine="eliminate"),
        on("count --explain", 2_000, explain=True),
        # A question for each variable, on a quadratic file.
        Feature(
            "count --by-majsat",
            "variables",
            (10, 93, 200),
            lambda n: Case("count", [made.family("tie", n)], {"by_majsat": True}),
        ),
        feature("count, many files", "files", 2, 40, lambda n: Case("count", [made.folder(n)], way="each")),
        feature("count, on a cluster", "pieces", 2, 20, in_pieces),
        on("count --assume", 5_000, assume="1,-2"),
        # A long count for each variable.
        on("count --marginals", 500, marginals=True),
        on("compile", 2_000, output=made.path("out.nnf")),
        on("sample", 2_000, samples=100, output=made.path("out.csv")),
        on("majsat", 10_000),
        on("majsat --over", 2_000, over="1,2,3"),
        on("majsat --explain", 2_000, explain=True),
        on("sat", 20_000),
        feature("sat --limit", "models", 10, 3_000, lambda n: Case("sat", [made.formula(60)], {"limit": n})),
        on("info, formula", 10_000),
        feature("convert .cnf.gz", "variables", 20, 20_000, copied),
        on("reduce --to sti", 5_000, to="sti", output=made.path("out.bif")),
        on("reduce --to mpe", 5_000, from_="sat", to="mpe", output=made.path("out.bif")),
        on("reduce --from unsat", 5_000, from_="unsat", to="majsat", output=made.path("out.cnf")),
        on("reduce --check", 2_000, to="sti", check=True, output=made.path("out.bif")),
        on("reduce --explain", 2_000, to="sti", explain=True, output=made.path("out.bif")),
        feature("generate random", "clauses", 20, 50_000, generated),
    ]


def network_features(made: Inputs) -> list[Feature]:
    def on(name: str, large: int, case: Callable[[int], Case]) -> Feature:
        return feature(name, "vertices", 20, large, case)

    def observed(name: str, large: int, **options: Any) -> Feature:
        def case(n: int) -> Case:
            return Case(command_in(name), [made.network(n)], {"evidence_file": made.evidence(n), **options})

        return on(name, large, case)

    def whole(name: str, large: int, *more: str, **options: Any) -> Feature:
        return on(name, large, lambda n: Case(command_in(name), [made.network(n), *more], options))

    def between(name: str, large: int, **options: Any) -> Feature:
        def case(n: int) -> Case:
            return Case(command_in(name), [made.network(n)], {"x": "V5", "y": f"V{n}", **options})

        return on(name, large, case)

    def copy(extension: str) -> Feature:
        output = {"output": made.path(f"out.{extension}")}
        name = f"convert .{extension}"
        return on(name, 5_000, lambda n: Case("convert", [made.network(n, extension)], output, "plain"))

    def generated(n: int) -> Case:
        options = {"vertices": n, "no_answer": True, "output": made.path("out.bif")}
        return Case("generate", ["network"], options, "plain")

    def with_cases(n: int) -> Case:
        return Case("infer", [made.network(30)], {"query": "V1=s0", "cases": made.cases(n)})

    to_formula = {"threshold": "1/2", "output": made.path("out.cnf")}
    return [
        observed("infer", 5_000, query="V1=s0"),
        observed("infer --threshold", 5_000, query="V1=s0", threshold="1/2", likelihood="V2=0.8:0.2"),
        observed("infer --exact", 3_000, query="V1=s0", exact=True),
        observed("infer --engine search", 1_000, engine="search"),
        observed("infer --marginals", 2_000, marginals=True),
        observed("infer --explain", 2_000, query="V1=s0", explain=True),
        feature("infer --cases", "cases", 10, 3_000, with_cases),
        observed("mpe", 2_000),
        observed("map", 3_000, over="V1,V2,V3"),
        observed("machine", 5_000, threshold="1/2"),
        observed("reduce --to majsat", 1_000, to="majsat", **to_formula),
        observed("reduce --to weighted-count", 2_000, to="weighted-count", **to_formula),
        whole("info, network", 5_000),
        *map(copy, ("bif", "xmlbif", "net", "xdsl", "uai")),
        on("generate network", 5_000, generated),
        between("dsep", 5_000, given="V6,V7"),
        between("dsep --explain", 5_000, given="V6,V7", explain=True),
        between("separators", 5_000, most=5),
        between("independent", 3_000, given="V6"),
        whole("blanket", 5_000, "V5"),
        on("equivalent", 5_000, lambda n: Case("equivalent", [made.network(n)] * 2)),
        whole("draw .dot", 2_000, output=made.path("out.dot")),
        feature(
            "draw .svg",
            "vertices",
            5,
            10,
            lambda n: Case("draw", [made.network(n)], {"output": made.path("out.svg")}),
        ),
    ]


def markov_chain(variables: int) -> Case:
    """From each link's independence of its past, that the ends are independent given the second."""
    names = "ABCDEFGHIJ"[:variables]
    links = (f"I({names[i]}, {names[i - 1]}, {' '.join(names[: i - 1])})" for i in range(2, variables))
    return Case("derive", [f"I(A, B, {names[-1]})"], {"from_": ", ".join(links)}, "plain")


def other_features(made: Inputs) -> list[Feature]:
    def on_story(name: str, large: int, **options: Any) -> Feature:
        return feature(
            name, "steps", 3, large, lambda n: Case(command_in(name), [made.story(n)], options, "plain")
        )

    def sampler(method: str) -> Feature:
        def case(n: int) -> Case:
            return Case("run", [made.story(5)], {"method": method, "samples": n}, "plain")

        return feature(f"run --method {method}", "samples", 1000, 50_000, case)

    def sheet(n: int) -> Case:
        return Case("exercise", [], {"count": n, "output": made.path("out.html")}, "plain")

    def variants(n: int) -> Case:
        options = {"count": 5, "roster": made.roster(n), "output": made.path("class.json")}
        return Case("exercise", [], options, "plain")

    def marked(n: int) -> Case:
        return Case("grade", [made.sheet(n), made.answers(n)], way="plain")

    return [
        # Two more variables make sixteen times as many statements.
        Feature("derive", "variables", (4, 6, 8), markov_chain),
        feature("exercise", "exercises", 3, 60, sheet),
        feature("exercise --roster", "students", 2, 20, variants),
        feature("grade", "exercises", 3, 60, marked),
        on_story("run", 200),
        on_story("run --method exact", 200, method="exact"),
        *map(sampler, ("importance", "mh", "gibbs")),
        on_story("simplify", 300),
    ]


def features(made: Inputs) -> dict[str, list[Feature]]:
    return {
        "Formulas": formula_features(made),
        "Networks": network_features(made),
        "Derivations, teaching and programs": other_features(made),
    }
