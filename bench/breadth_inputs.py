"""The inputs of breadth.py. Each is a seeded family whose job grows in proportion to its size."""

import gzip
import json
import random
import subprocess
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path

from harness import Bench

SEED = 20_270


class Inputs:
    """Writes each file once, and gives its path."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def path(self, name: str) -> str:
        return str(self._bench.scratch / name)

    def _written(self, name: str, lines: Callable[[], Iterable[str]]) -> str:
        path = self._bench.scratch / name
        if not path.exists():
            with path.open("w") as file:
                file.writelines(f"{line}\n" for line in lines())
        return str(path)

    def _made(self, name: str, *words: str) -> str:
        if not (self._bench.scratch / name).exists():
            command = [self._bench.options.program, *words, f"--seed={SEED}", "-o", self.path(name)]
            subprocess.run(command, check=True, capture_output=True)
        return self.path(name)

    def formula(self, variables: int, kind: str = "mc") -> str:
        """A clause a variable, over three of seven neighbours. A hidden assignment satisfies them all."""

        def lines() -> Iterable[str]:
            draw = random.Random(SEED)
            yield f"p cnf {variables} {variables - 6}\nc t {kind}"
            if kind == "wmc":
                yield from (
                    f"c p weight {v} 0.{v % 9 + 1} 0\nc p weight -{v} 0.5 0" for v in range(1, variables + 1)
                )
            if kind == "pmc":
                yield from (f"c p show {v} 0" for v in range(1, variables + 1, 2))
            hidden = array("i", (draw.choice((v, -v)) for v in range(variables + 1)))
            for start in range(1, variables - 5):
                chosen = draw.sample(range(start, start + 7), 3)
                literals = [hidden[chosen[0]], *(draw.choice((v, -v)) for v in chosen[1:])]
                yield " ".join(map(str, literals)) + " 0"

        return self._written(f"{kind}-{variables}.cnf", lines)

    def compressed(self, variables: int) -> str:
        path = Path(self.formula(variables) + ".gz")
        if not path.exists():
            path.write_bytes(gzip.compress(path.with_suffix("").read_bytes(), 1))
        return str(path)

    def family(self, name: str, variables: int) -> str:
        return self._made(f"{name}-{variables}.cnf", "generate", name, f"--variables={variables}")

    def folder(self, files: int) -> str:
        folder = self._bench.scratch / f"folder-{files}"
        folder.mkdir(exist_ok=True)
        for number in range(files):
            (folder / f"{number}.cnf").write_text(Path(self.formula(20 + number % 20)).read_text())
        return str(folder)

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

    def roster(self, students: int) -> str:
        return self._written(f"roster-{students}.txt", lambda: [f"student{i}" for i in range(students)])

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
