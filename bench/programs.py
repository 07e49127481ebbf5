"""Effective samples per CPU second beside JAGS (Debian's jags), the cost of a move, and exact inference.

JAGS's effective samples come from the batch means of one run, and its time from a run of the same
length that writes nothing. Both sides are timed as whole processes.
"""

import random
import re
import statistics
from pathlib import Path

from harness import ROOT, Bench, Table, duration, factor, geometric_mean, parser, run

PROGRAMS = ROOT / "instances/programs"
LAZY = "w ~ dbern(0.5); r ~ dbern(0.5); f ~ dbern(ifelse(w, ifelse(r, 0.4, 0.8), 0.2))"
# The model, with the result in `out`; its data, where DATA is the story's first array; and starting values.
MODELS = {
    "01_alice_bob": (
        "a ~ dnorm(10, 1/9); b ~ dnorm(10, 1/9); l ~ dnorm(0, 1/4); "
        "won ~ dinterval(a - b - l, 0); out <- a > b",
        "won <- 1",
        "a <- 11\nb <- 10\nl <- 0",
    ),
    "02_filter": ("x ~ dnorm(10, 1/9); m ~ dnorm(x, 1); out ~ dnorm(x + 5, 1/4)", "m <- 9", ""),
    "03_lazy": (LAZY + "; out <- f", "", ""),
    "04_lazy_conditioned": (LAZY + "; out <- w", "f <- 1", ""),
    "05_uneven_branches": (
        "out ~ dbern(1/3); for (i in 1:4) { d[i] ~ dcat(rep(1, 3)) }; "
        "alarm ~ dbern((ifelse(out, sum(d) - 4, d[1] - 1) + 1) / 10)",
        "alarm <- 1",
        "",
    ),
    "06_one_mean_or_two": (
        "out ~ dbern(0.5); m1 ~ dnorm(0, 1/4); m2 ~ dnorm(0, 1/4); y1 ~ dnorm(m1, 1); "
        "y2 ~ dnorm(out * m2 + (1 - out) * m1, 1)",
        "y1 <- 1.5\ny2 <- -0.5",
        "",
    ),
    "07_moving_support": (
        "out ~ dcat(rep(1, 6)); for (i in 1:6) { p[i] <- i <= out }; k ~ dcat(p); hit ~ dbern(k / 6)",
        "hit <- 1",
        "",
    ),
    "08_two_families": (
        "u ~ dunif(0, 1); a ~ dnorm(20, 1); b ~ dexp(2); out <- ifelse(u < 1/4, a, b)",
        "",
        "",
    ),
    "12_beta_bernoulli": ("out ~ dbeta(2, 3); for (i in 1:12) { y[i] ~ dbern(out) }", "y <- c(DATA)", ""),
    "13_gamma_poisson": ("out ~ dgamma(3, 1/2); for (i in 1:10) { y[i] ~ dpois(out) }", "y <- c(DATA)", ""),
    "14_kalman_100": (
        "x[1] ~ dnorm(0, 1/25); for (t in 1:100) { x[t+1] ~ dnorm(x[t] + 0.1, 4); "
        "y[t] ~ dnorm(x[t+1], 1/4) }; "
        "out <- x[101]",
        "y <- c(DATA)",
        "",
    ),
    "15_hmm_100": (
        "out ~ dbern(0.5); stay <- 0.6 + 0.1 * out; for (i in 1:3) { for (j in 1:3) { "
        "move[i,j] <- ifelse(i == j, stay, (1 - stay) / 2); sensor[i,j] <- ifelse(i == j, 8, 1) } }; "
        "s[1] ~ dcat(rep(1, 3)); for (t in 1:100) { s[t+1] ~ dcat(move[s[t],]); "
        "y[t] ~ dcat(sensor[s[t+1],]) }",
        "y <- c(DATA)",
        "",
    ),
}


def jags_rate(name: str, folder: Path) -> float:
    model, data, start = MODELS[name]
    if "DATA" in data:
        cells = re.findall(r"\[([^]]*)\]", (PROGRAMS / f"{name}.story").read_text())[0]
        shift = 1 if "hmm" in name else 0
        numbers = cells.replace("true", "1").replace("false", "0").split(",")
        data = data.replace("DATA", ", ".join(str(float(cell) + shift) for cell in numbers))
    for file, text in (
        ("model", f"model {{ {model} }}".replace("; ", "\n")),
        ("data", data),
        ("start", start),
    ):
        (folder / file).write_text(text + "\n")
    sweeps = 10_000 if name.endswith("_100") else 200_000
    opening = f'model in "{folder}/model"\n' + (f'data in "{folder}/data"\n' if data else "") + "compile\n"
    opening += (f'parameters in "{folder}/start"\n' if start else "") + "initialize\nupdate 500\n"
    (folder / "timed").write_text(f"{opening}monitor out\nupdate {sweeps}\nexit\n")
    (folder / "kept").write_text(
        f'{opening}monitor out\nupdate {sweeps}\ncoda *, stem("{folder}/{name}")\nexit\n'
    )
    run(["jags", folder / "kept"], 60)
    values = [float(word) for word in (folder / f"{name}chain1.txt").read_text().split()[1::2]]
    size = sweeps // 200
    means = [statistics.fmean(values[at : at + size]) for at in range(0, sweeps, size)]
    effective = statistics.variance(values) / (statistics.variance(means) / len(means))
    return min(effective, sweeps) / run(["jags", folder / "timed"], 60).cpu_seconds


def sampling(bench: Bench) -> None:
    methods = ("gibbs", "mh", "auto")
    table = Table("Effective samples per CPU second", "Program", "JAGS", *(f"{m} / JAGS" for m in methods))
    ratios: dict[str, list[float]] = {method: [] for method in methods}
    for name in filter(bench.wants, MODELS):
        peer = bench.peer(f"jags {name}", lambda name=name: jags_rate(name, bench.scratch))  # type: ignore[misc]
        cells = []
        for method in methods:
            done = bench.ours(
                "run", PROGRAMS / f"{name}.story", "--method", method, "--samples", "2000000", repeats=1
            )
            effective = done.answer().get("effective_samples")
            if effective is None or peer is None:
                cells.append("exact" if effective is None else "-")
                continue
            ratios[method].append(float(effective) / done.cpu_seconds / peer)
            cells.append(factor(ratios[method][-1]))
        table.row(name, f"{peer:,.0f}" if peer else "-", *cells)
    if ratios["gibbs"]:
        table.row("geometric mean", "", *(factor(geometric_mean(ratios[method])) for method in methods))


def move_seconds(bench: Bench, steps: int, method: str) -> float:
    """The difference between a long run and a short one, which leaves out reading and unfolding."""
    noise = random.Random(1)
    readings = ", ".join(f"{t / 10 + noise.gauss(0, 2):.1f}" for t in range(steps))
    story = bench.scratch / "series.story"
    story.write_text(
        re.sub(r"\[[^]]*\]", f"[{readings}]", (PROGRAMS / "14_kalman_100.story").read_text(), count=1)
    )
    words = ("run", story, "--method", method, "--chains", "1", "--warm-up", "0", "--samples")
    return (bench.ours(*words, "4100000").cpu_seconds - bench.ours(*words, "100000").cpu_seconds) / 4e6


def main() -> None:
    bench = Bench(parser(__doc__))
    sampling(bench)
    if bench.wants("moves"):
        table = Table("The cost of a move", "Method", "100 steps", "10,000 steps", "Ratio")
        for method in ("gibbs", "mh"):
            short, long = (move_seconds(bench, steps, method) for steps in (100, 10_000))
            table.row(method, f"{short * 1e9:.0f} ns", f"{long * 1e9:.0f} ns", factor(long / short))
    if bench.wants("exact"):
        done = bench.ours("run", PROGRAMS / "15_hmm_100.story", "--method", "exact")
        Table("Exact", "Program", "CPU time").row("15_hmm_100", duration(done.cpu_seconds))
    bench.finish()


if __name__ == "__main__":
    main()
