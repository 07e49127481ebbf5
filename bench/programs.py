"""Effective samples per CPU second beside JAGS (Debian's jags), the cost of a move, and exact inference.

Both sides are timed as whole processes, and their means must agree.
"""

import math
import random
import re
import shutil
import statistics
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from harness import Bench, Table, duration, factor, geometric_mean, parser, run
from programs_corpus import PROGRAMS, corpus_models
from programs_fresh import Model, fresh_models

METHODS = ("auto", "gibbs", "mh")


def jags_result(model: Model, folder: Path) -> dict[str, float]:
    """Effective samples come from 400 batch means of one run, and time from another that writes nothing."""
    if shutil.which("jags") is None:
        sys.exit("The peer is installed by: apt-get install jags")
    (folder / "model").write_text(f"model {{ {model.jags} }}\n".replace("; ", "\n"))
    (folder / "data").write_text(model.jags_data + "\n")
    (folder / "start").write_text(model.jags_start + "\n")
    script = f'model in "{folder}/model"\n'
    script += f'data in "{folder}/data"\n' if model.jags_data else ""
    script += "compile\n"
    script += f'parameters in "{folder}/start"\n' if model.jags_start else ""
    script += f"initialize\nupdate {min(500, model.sweeps // 20)}\nmonitor out\nupdate {model.sweeps}\n"
    (folder / "timed").write_text(f"{script}exit\n")
    (folder / "kept").write_text(f'{script}coda *, stem("{folder}/")\nexit\n')
    run(["jags", folder / "kept"], 60)
    values = [float(word) for word in (folder / "chain1.txt").read_text().split()[1::2]]
    size = model.sweeps // 400
    means = [statistics.fmean(values[at : at + size]) for at in range(0, model.sweeps, size)]
    error = statistics.stdev(means) / math.sqrt(len(means))
    mean = statistics.fmean(means)
    variance = statistics.fmean((value - mean) ** 2 for value in values)
    effective = min(variance / error**2, model.sweeps)
    return {"mean": mean, "error": error, "rate": effective / run(["jags", folder / "timed"], 60).cpu_seconds}


def our_rate(bench: Bench, model: Model, method: str, peer: dict[str, float]) -> float | None:
    """Nothing if the answer is exact."""
    story = bench.scratch / "model.story"
    story.write_text(model.story)
    # The corpus gets a fixed number of moves, since by default its small programs end within milliseconds.
    length = ("--samples", "4000000") if model.name[0].isdigit() else ()
    done = bench.ours("run", story, "--method", method, *length, repeats=1, timeout=60)
    answer = done.answer()
    if answer.get("effective_samples") is None:
        return None
    error = math.hypot(float(answer["standard_error"]), peer["error"])
    bench.expect(abs(float(answer["mean"]) - peer["mean"]) < 5 * error, f"{model.name} by {method}")
    return float(answer["effective_samples"]) / done.cpu_seconds


def sampling(bench: Bench, title: str, models: Iterable[Model]) -> None:
    table = Table(title, "Program", "JAGS", *(f"{method} / JAGS" for method in METHODS))
    ratios: dict[str, list[float]] = {method: [] for method in METHODS}
    for model in models:
        if not bench.wants(model.name):
            continue
        peer = bench.peer(f"jags {model.name}", partial(jags_result, model, bench.scratch))
        if peer is None:
            continue
        cells = []
        for method in METHODS:
            rate = our_rate(bench, model, method, peer)
            if rate is not None:
                ratios[method].append(rate / peer["rate"])
            cells.append("exact" if rate is None else factor(rate / peer["rate"]))
        table.row(model.name, f"{peer['rate']:,.0f}", *cells)
    if ratios["gibbs"]:
        table.row("geometric mean", "", *(factor(geometric_mean(ratios[method])) for method in METHODS))


def move_seconds(bench: Bench, steps: int, method: str, reading: str) -> float:
    """The difference between a long run and a short one, which leaves out reading and unfolding."""
    noise = random.Random(1)
    readings = ", ".join(f"{t / 10 + noise.gauss(0, 2):.1f}" for t in range(steps))
    text = re.sub(r"\[[^]]*\]", f"[{readings}]", (PROGRAMS / "14_kalman_100.story").read_text(), count=1)
    story = bench.scratch / "series.story"
    story.write_text(text.replace("normal x' 2", reading))
    words = ("run", story, "--method", method, "--chains", "1", "--warm-up", "1000000", "--samples")
    return (bench.ours(*words, "11000000").cpu_seconds - bench.ours(*words, "1000000").cpu_seconds) / 1e7


def main() -> None:
    bench = Bench(parser(__doc__))
    sampling(bench, "Effective samples per CPU second: the corpus", corpus_models())
    sampling(bench, "Effective samples per CPU second: everyday models", fresh_models())
    if bench.wants("moves"):
        table = Table("The cost of a move", "Reading", "Method", "100 steps", "10,000 steps", "Ratio")
        for reading in ("normal x' 2", "normal (abs x') 2"):
            for method in ("gibbs", "mh"):
                short, long = (move_seconds(bench, steps, method, reading) for steps in (100, 10_000))
                times = (f"{seconds * 1e9:.0f} ns" for seconds in (short, long))
                table.row(f"`{reading}`", method, *times, factor(long / short))
    if bench.wants("exact"):
        done = bench.ours("run", PROGRAMS / "15_hmm_100.story", "--method", "exact")
        Table("Exact", "Program", "CPU time").row("15_hmm_100", duration(done.cpu_seconds))
    bench.finish()


if __name__ == "__main__":
    main()
