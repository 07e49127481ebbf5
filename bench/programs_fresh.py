"""Everyday statistical models on seeded data, each as a story and for JAGS. None is in the corpus."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    """JAGS's result is in `out`. Its statements are separated by semicolons."""

    name: str
    story: str
    jags: str
    jags_data: str = ""
    jags_start: str = ""
    sweeps: int = 200_000


def with_data(name: str, story: str, jags: str, sweeps: int, **columns: list[float]) -> Model:
    listed = {key: ", ".join(f"{value:g}" for value in values) for key, values in columns.items()}
    return Model(
        name,
        "".join(f"let {key} = [{values}]\n" for key, values in listed.items()) + story,
        jags,
        "\n".join(f"{key} <- c({values})" for key, values in listed.items()),
        sweeps=sweeps,
    )


def fresh_models() -> Iterator[Model]:
    noise = random.Random(7)

    def near(mean: float, sd: float) -> float:
        return round(noise.gauss(mean, sd), 2)

    xs = [near(0, 1) for _ in range(200)]
    yield with_data(
        "regression",
        "a <- normal 0 10\nb <- normal 0 10\nsd <- exponential 1\nfor i in 0..199 {\n"
        "  y <- normal (a + b * xs[i]) sd\n  condition (y = ys[i])\n}\nreturn b\n",
        "a ~ dnorm(0, 0.01); out ~ dnorm(0, 0.01); sd ~ dexp(1); "
        "for (i in 1:200) { ys[i] ~ dnorm(a + out * xs[i], 1 / sd^2) }",
        10_000,
        xs=xs,
        ys=[near(1 + 2 * x, 0.7) for x in xs],
    )
    yield with_data(
        "logistic",
        "a <- normal 0 5\nb <- normal 0 5\nfor i in 0..199 {\n"
        "  y <- bernoulli (1 / (1 + exp (-(a + b * xs[i]))))\n  condition (y = (ys[i] = 1))\n}\nreturn b\n",
        "a ~ dnorm(0, 0.04); out ~ dnorm(0, 0.04); "
        "for (i in 1:200) { ys[i] ~ dbern(ilogit(a + out * xs[i])) }",
        5000,
        xs=xs,
        ys=[noise.random() < 1 / (1 + math.exp(-0.5 - 1.5 * x)) for x in xs],
    )
    yield with_data(
        "groups",
        "mu <- normal 0 10\ntau <- exponential (1/5)\nfor seen in ys {\n  effect <- normal mu tau\n"
        "  y <- normal effect 1\n  condition (y = seen)\n}\nreturn tau\n",
        "mu ~ dnorm(0, 0.01); out ~ dexp(0.2); "
        "for (i in 1:50) { effect[i] ~ dnorm(mu, 1 / out^2); ys[i] ~ dnorm(effect[i], 1) }",
        30_000,
        ys=[near(3, 2.5) for _ in range(50)],
    )
    yield with_data(
        "mixture",
        "w <- beta 1 1\nlow <- normal (-2) 1\nhigh <- normal 2 1\nfor seen in ys {\n  z <- bernoulli w\n"
        "  y <- normal (if z then high else low) 1\n  condition (y = seen)\n}\nreturn w\n",
        "out ~ dbeta(1, 1); mu[1] ~ dnorm(-2, 1); mu[2] ~ dnorm(2, 1); "
        "for (i in 1:100) { z[i] ~ dbern(out); ys[i] ~ dnorm(mu[z[i] + 1], 1) }",
        20_000,
        ys=[near(noise.choice([-2, 2, 2]), 1) for _ in range(100)],
    )
    yield with_data(
        "change point",
        "day <- uniform_int 1 99\nearly <- gamma 1 1\nlate <- gamma 1 1\nfor i in 0..99 {\n"
        "  k <- poisson (if i < day then early else late)\n  condition (k = ys[i])\n}\nreturn day\n",
        "out ~ dcat(rep(1, 99)); early ~ dgamma(1, 1); late ~ dgamma(1, 1); "
        "for (i in 1:100) { ys[i] ~ dpois(ifelse(i <= out, early, late)) }",
        2000,
        ys=[sum(noise.random() < (0.03 if i < 40 else 0.01) for _ in range(100)) for i in range(100)],
    )
    yield with_data(
        "counts in time",
        "def track t x = if t = length ys then return x else {\n  x' <- normal x (1/4)\n"
        "  k <- poisson (exp x')\n  condition (k = ys[t])\n  track (t + 1) x'\n}\n"
        "start <- normal 1 1\ntrack 0 start\n",
        "x[1] ~ dnorm(1, 1); for (t in 1:100) { x[t+1] ~ dnorm(x[t], 16); ys[t] ~ dpois(exp(x[t+1])) }; "
        "out <- x[101]",
        10_000,
        ys=[sum(noise.random() < 0.05 + 0.03 * math.sin(t / 9) for _ in range(100)) for t in range(100)],
    )
