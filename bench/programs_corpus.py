"""The programs of the corpus that JAGS can express."""

import re
from collections.abc import Iterator

from harness import ROOT
from programs_fresh import Model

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


def corpus_models() -> Iterator[Model]:
    for name, (jags, data, start) in MODELS.items():
        story = (PROGRAMS / f"{name}.story").read_text()
        if "DATA" in data:
            cells = re.findall(r"\[([^]]*)\]", story)[0].replace("true", "1").replace("false", "0")
            shift = 1 if "hmm" in name else 0
            data = data.replace("DATA", ", ".join(str(float(cell) + shift) for cell in cells.split(",")))
        yield Model(name, story, jags, data, start, 50_000 if name.endswith("_100") else 1_000_000)
