"""Checks that pyAgrum and pgmpy load the networks that bayesat writes, and get bayesat's marginals from them.

UAI is left out, since both misread it. So is XDSL for pyAgrum, which takes the first parent as the fastest.
pyAgrum rounds BIF and NET entries to 24 bits, hence the tolerance.
"""

import json
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from urllib.parse import unquote

import pyagrum
from harness import ROOT, Bench, Table, parser
from pgmpy import readwrite
from pgmpy.inference import VariableElimination

TOLERANCE = 2e-6
PGMPY_READERS = {"bif": "BIFReader", "xmlbif": "XMLBIFReader", "net": "NETReader", "xdsl": "XDSLReader"}
OWN_INPUTS = [
    "odd_state_names.bif",
    "numbers_and_keywords_as_names.bif",
    "quoted_without_commas.bif",
    "rounded_row.bif",
    "tiny_probabilities.bif",
    "deterministic.xdsl",
    "noisy_or.xdsl",
    "scopes_out_of_order.uai",
    "undirected.uai",
]
PUBLIC_NETWORKS = ["bif/child.bif.gz", "bif/alarm.bif.gz", "net/test1.net", "xdsl/VentureBN.xdsl"]
AWKWARD_NAMES = [
    *["a", "A", "0", "007", "-1", "1e5", "2nd", "1.5", "<5", ">=7.5", "a b", "a,b", "a-b", "a|b", "(", "};"],
    *[
        "//",
        "%",
        "#",
        "&",
        "'",
        "[0,1]",
        "a{x|y}",
        "été",
        "table",
        "vegetable1",
        "variable_x",
        "node",
        "data",
    ],
]

Marginals = dict[str, list[float]]


def awkward_network() -> str:
    """A chain in which each awkward name is once a variable and once a state."""
    lines = []
    for i, name in enumerate(AWKWARD_NAMES):
        lines.append(f'variable "{name}" {{ type discrete [2] {{ "{name}" "{AWKWARD_NAMES[i - 1]}" }}; }}')
        parent, table = (f'"{AWKWARD_NAMES[i - 1]}"', "1/3 0.9 2/3 0.1") if i else ("", "1/7 6/7")
        lines.append(f'probability ("{name}" {parent}) {{ table {table}; }}')
    return "\n".join(lines)


def wide_noisy_or(parents: int) -> str:
    states = '<state id="yes"/><state id="no"/>'
    ids = [f"P{i}" for i in range(parents)]
    roots = "".join(f'<cpt id="{i}">{states}<probabilities>0.1 0.9</probabilities></cpt>' for i in ids)
    return (
        f'<smile id="wide"><nodes>{roots}<noisymax id="C">{states}<parents>{" ".join(ids)}</parents>'
        f"<strengths>{'0 1 ' * parents}</strengths>"
        f"<parameters>{'0.3 0.7 0 1 ' * parents}0.01 0.99</parameters></noisymax></nodes></smile>"
    )


def sources(bench: Bench) -> Iterator[Path]:
    yield from (ROOT / "tests/inputs/networks" / name for name in OWN_INPUTS)
    yield from (path for name in PUBLIC_NETWORKS if (path := bench.corpus / "networks" / name).exists())
    for name, text in [("awkward.bif", awkward_network()), ("wide.xdsl", wide_noisy_or(20))]:
        (bench.scratch / name).write_text(text, encoding="utf-8")
        yield bench.scratch / name
    cooper = bench.scratch / "cooper.bif"
    bench.ours("reduce", ROOT / "instances/formulas/wide-clauses.cnf", "--to", "sti", "-o", cooper, repeats=1)
    yield cooper


def notes(path: Path, key: str) -> list[list[str]]:
    marker = f"bayesat v1 {key} "
    lines = [line.removesuffix("-->") for line in path.read_text(encoding="utf-8").splitlines()]
    return [[unquote(word) for word in line.partition(marker)[2].split()] for line in lines if marker in line]


def agrum_marginals(path: Path, names: list[str], given: dict[str, str]) -> Marginals:
    loaded = path.rename(path.with_suffix(".bifxml")) if path.suffix == ".xmlbif" else path
    try:
        network = pyagrum.loadBN(str(loaded))
    finally:
        loaded.rename(path)
    engine = pyagrum.LazyPropagation(network)
    engine.setEvidence(given)
    return {name: engine.posterior(name).tolist() for name in names}


def pgmpy_marginals(path: Path, names: list[str], given: dict[str, str]) -> Marginals:
    engine = VariableElimination(getattr(readwrite, PGMPY_READERS[path.suffix[1:]])(str(path)).get_model())
    return {name: list(engine.query([name], given, show_progress=False).values) for name in names}


def largest_error(ours: Marginals, written: Path, peer: str) -> float:
    """Takes the names, and the findings that the file implies or asks about, from its notes."""
    renamed = {original: name for name, original in notes(written, "variable-name")}
    findings = notes(written, "given") + notes(written, "evidence")
    given = {v: s for words in findings for v, s in zip(words[::2], words[1::2], strict=True)}
    ours = {name: values for name, values in ours.items() if name not in given}
    marginals = agrum_marginals if peer == "pyAgrum" else pgmpy_marginals
    theirs = marginals(written, [renamed.get(name, name) for name in ours], given)
    return max(
        abs(a - b) for name in ours for a, b in zip(ours[name], theirs[renamed.get(name, name)], strict=True)
    )


def main() -> None:
    bench = Bench(parser(__doc__))
    table = Table("Largest difference in a marginal", "network", "format", "peer", "difference")
    for source in sources(bench):
        if not bench.wants(source.name):
            continue
        plain = bench.ours("infer", source, "--marginals", repeats=1)
        if plain.exit_code != 0:
            sys.exit(plain.stderr)
        answer = json.loads(plain.stdout)["marginals"]
        ours = {
            name: [float(state["approx"]) for state in states.values()] for name, states in answer.items()
        }
        for extension, peer in product(PGMPY_READERS, ["pyAgrum", "pgmpy"]):
            # wide.xdsl keeps its noisymax node, which pgmpy skips.
            if extension == "xdsl" and (peer == "pyAgrum" or source.name == "wide.xdsl"):
                continue
            written = bench.scratch / f"written.{extension}"
            bench.ours("convert", source, "-o", written, repeats=1)
            try:
                error = largest_error(ours, written, peer)
                outcome = f"{error:.0e}"
            except Exception as failure:  # Each peer has its own kinds.
                error, outcome = 1, repr(failure)[:150]
            written.unlink()
            table.row(source.name, extension, peer, outcome)
            bench.expect(error <= TOLERANCE, f"{source.name} as {extension} in {peer}")
    bench.finish()


if __name__ == "__main__":
    main()
