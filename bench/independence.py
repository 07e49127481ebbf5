"""d-separation against pgmpy and networkx, and the other questions of independence against their targets.

Times are CPU seconds. Ours are whole processes, reading included, except in the column "Loaded".
"""

import itertools
import json
import random
import statistics
from pathlib import Path
from typing import Any

from harness import Bench, Table, duration, factor, megabytes, parser, python_peer, run


def options_for(question: dict[str, Any]) -> list[str]:
    return [word for key in ("x", "y", "given") for word in (f"--{key}", ",".join(question[key]))]


def corpus_questions(bench: Bench, network: str) -> list[dict[str, Any]]:
    lines = (bench.corpus / "networks/dsep.jsonl").read_text().splitlines()
    return [question for question in map(json.loads, lines) if question["network"] == network]


def against_peers(bench: Bench) -> None:
    network = "bif/munin.bif.gz"
    path = bench.corpus / "networks" / network
    questions = corpus_questions(bench, network)
    expected = [question["separated"] for question in questions]
    runs = [bench.ours("dsep", path, *options_for(question)) for question in questions]
    bench.expect([done.answer()["separated"] for done in runs] == expected, "dsep on munin")
    whole = statistics.mean(done.cpu_seconds for done in runs)

    listed = bench.scratch / "questions.txt"
    listed.write_text("".join(";".join(options_for(question)[1::2]) + "\n" for question in questions))
    timer = bench.options.program.with_name("time_dsep")
    timed = run([timer, path, listed], 20).answer()
    bench.expect(timed["separated"] == expected, "time_dsep on munin")

    table = Table("d-separation on munin, a question", "", "Loaded", "Ratio", "From the file", "Ratio")
    table.row("bayesat", duration(timed["seconds"]), "", duration(whole), "")
    for peer in ("networkx", "pgmpy"):

        def measure(peer: str = peer) -> Any:
            return python_peer("independence_peer.py", peer, path, listed, timeout=120).answer()

        if result := bench.peer(f"dsep/{peer}", measure):
            bench.expect(result["separated"] == expected, f"{peer} on munin")
            loaded, from_file = result["seconds"], result["seconds"] + result["load_seconds"]
            ratios = factor(loaded / timed["seconds"]), factor(from_file / whole)
            table.row(peer, duration(loaded), ratios[0], duration(from_file), ratios[1])


def write_graph(path: Path, edges: int, seed: int) -> None:
    """Each vertex has four parents anywhere before it. The pair `a`, `b` makes a search visit all of them."""
    draw = random.Random(seed)
    with path.open("w") as file:
        file.write("a -> v0\nb\n")
        for child in range(1, edges // 4 + 1):
            file.writelines(f"v{draw.randrange(child)} -> v{child}\n" for _ in range(4))


def at_scale(bench: Bench) -> None:
    table = Table("d-separation on a typed graph", "Edges", "Time", "Memory")
    for edges in (1_000_000, 10_000_000):
        path = bench.scratch / "large.txt"
        write_graph(path, edges, 1)
        done = bench.ours("dsep", path, "--x", "a", "--y", "b", "--given", f"v{edges // 4}", timeout=60)
        bench.expect(done.answer()["separated"], f"{edges} edges")
        table.row(f"{edges:,}", duration(done.cpu_seconds), megabytes(done.peak_bytes))


def random_statement(draw: random.Random, names: str) -> list[list[str]]:
    while True:
        roles = [draw.choice((0, 0, 0, 1, 2, 2, 2, 3)) for _ in names]
        sets = [[name for name, role in zip(names, roles, strict=True) if role == i] for i in range(3)]
        if sets[0] and sets[2]:
            return sets


def statement_text(sets: list[list[str]]) -> str:
    return "I(" + ", ".join("{" + ", ".join(names) + "}" for names in sets) + ")"


def derivations(seed: int) -> list[str]:
    """The local Markov property of a random graph on six vertices as premises, and a random goal."""
    draw = random.Random(seed)
    names = "ABCDEF"
    premises = []
    for position, name in enumerate(names):
        parents = [earlier for earlier in names[:position] if draw.random() < 0.25]
        if others := [earlier for earlier in names[:position] if earlier not in parents]:
            premises.append(statement_text([[name], parents, others]))
    return ["derive", statement_text(random_statement(draw, names)), "--from", ", ".join(premises)]


def other_questions(bench: Bench) -> None:
    table = Table("Other questions", "Question", "Cases", "Median", "Slowest", "Note")

    def measure(title: str, commands: list[list[Any]], key: str) -> None:
        if not bench.wants(title):
            return
        runs = [bench.ours(*words, repeats=2) for words in commands]
        seconds = [done.cpu_seconds for done in runs]
        answers = [done.answer() for done in runs]
        note = f"`{key}` in {sum(bool(answer[key]) for answer in answers)}"
        if longest := max(answer.get("steps", 0) for answer in answers):
            unproved = sum(answer.get("shortest") is False for answer in answers)
            note += f", up to {longest} steps; {unproved} not proved shortest"
        table.row(title, len(runs), duration(statistics.median(seconds)), duration(max(seconds)), note)

    networks = bench.corpus / "networks"
    munin = [options_for(question)[:4] for question in corpus_questions(bench, "bif/munin.bif.gz")]
    separators = [["separators", networks / "bif/munin.bif.gz", *sets, "--most", "1"] for sets in munin]
    measure("A minimal separator on munin", separators, "separators")

    alarm = corpus_questions(bench, "bif/alarm.bif.gz")
    names = sorted(set(itertools.chain.from_iterable(q["x"] + q["y"] + q["given"] for q in alarm)))
    picks = [random.Random(seed).sample(names, 5) for seed in range(100)]
    triples = [options_for({"x": five[:1], "y": five[1:2], "given": five[2:]}) for five in picks]
    independent = [["independent", networks / "bif/alarm.bif.gz", *triple] for triple in triples]
    measure("`independent` on alarm, three given", independent, "independent")
    measure("`derive` over six variables", [derivations(seed) for seed in range(200)], "derivable")


def main() -> None:
    bench = Bench(parser(__doc__))
    if bench.wants("peers"):
        against_peers(bench)
    if bench.wants("scale"):
        at_scale(bench)
    other_questions(bench)
    bench.finish()


if __name__ == "__main__":
    main()
