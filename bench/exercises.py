"""Sheets for a class: how long each format takes to write, and the class's answers to grade.

Every student hands in the sheet's own answers, so anything short of full marks fails the benchmark.
"""

import csv
import json
from pathlib import Path

from harness import Bench, Run, Table, duration, fastest, megabytes, parser, run

EXERCISES = 10
HARDEST_KINDS = "conditional,threshold,valves,dsep,pruning,equivalence,graphoid,elimination,repair,membership"
CASES = {
    "300/level 2": (300, ["--level", "2"]),
    "300/level 3": (300, ["--level", "3", "--kind", HARDEST_KINDS]),
    "3000/level 2": (3000, ["--level", "2"]),
}


def write_answers(sheet: Path, answers: Path) -> None:
    rows: dict[str, list[str]] = {}
    for exercise in json.loads(sheet.read_text())["exercises"]:
        rows.setdefault(exercise["student"], []).append(exercise["answer"])
    with answers.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["student", *(f"q{i + 1}" for i in range(EXERCISES))])
        writer.writerows([student, *typed] for student, typed in rows.items())


def measure(bench: Bench, table: Table, case: str) -> None:
    students, options = CASES[case]
    roster, answers = bench.scratch / "roster.txt", bench.scratch / "answers.csv"
    roster.write_text("".join(f"Student {i}\n" for i in range(students)))

    def write(extension: str) -> Run:
        words = [bench.options.program, "exercise", "--count", str(EXERCISES), "--roster", roster, *options]
        return fastest(lambda: run([*words, "-o", bench.scratch / f"sheet.{extension}"], 100))

    runs = [write(extension) for extension in ("html", "tex", "md", "xml", "json")]
    write_answers(bench.scratch / "sheet.json", answers)
    runs.append(bench.ours("grade", bench.scratch / "sheet.json", answers, timeout=100))
    succeeded = all(done.exit_code == 0 for done in runs)
    bench.expect(succeeded and runs[-1].answer()["score"] == students * EXERCISES, case)
    table.row(
        case, *(duration(done.seconds) for done in runs), megabytes(max(done.peak_bytes for done in runs))
    )


def main() -> None:
    bench = Bench(parser(__doc__))
    columns = ["students/exercises", "HTML", "LaTeX", "Markdown", "Moodle", "JSON", "grade", "peak memory"]
    table = Table(f"Sheets of {EXERCISES} exercises", *columns)
    for case in filter(bench.wants, CASES):
        measure(bench, table, case)
    bench.finish()


if __name__ == "__main__":
    main()
