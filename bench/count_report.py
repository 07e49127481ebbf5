"""The tables and the cactus plot of bench/count.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from count_formulas import Case
from harness import Table, duration, factor, geometric_mean, megabytes

OURS = "bayesat"
AUTO = "bayesat, auto"
BEST = "best of the rest"
# Quicker runs mostly measure the start of a process.
TELLING_SECONDS = 0.1


@dataclass(frozen=True)
class Timing:
    seconds: float | None  # None: unsolved.
    peak_bytes: int


@dataclass(frozen=True)
class Row:
    case: Case
    timings: dict[str, Timing]  # Of the counters that take this kind of problem.

    def seconds(self, counter: str, timeout: float) -> float | None:
        """An unsolved formula counts as the timeout, which flatters the counter."""
        names = [name for name in self.timings if name not in (OURS, AUTO, "pyganak")]
        wanted = names if counter == BEST else [counter] if counter in self.timings else []
        return min((self.timings[name].seconds or timeout for name in wanted), default=None)


def speedups(rows: Sequence[Row], counter: str, timeout: float) -> dict[str, float]:
    pairs = {row.case.name: (row.seconds(counter, timeout), row.seconds(OURS, timeout)) for row in rows}
    return {
        name: theirs / ours
        for name, (theirs, ours) in pairs.items()
        if theirs and ours and max(theirs, ours) >= TELLING_SECONDS
    }


def print_speedups(title: str, rows: Sequence[Row], group: Callable[[Case], str], timeout: float) -> None:
    columns = [
        f"{counter}{what}" for counter in ("pyganak", BEST) for what in (": formulas", ": mean", ": worst")
    ]
    table = Table(title, "", *columns)
    for name in dict.fromkeys(group(row.case) for row in rows):
        cells: list[object] = []
        for counter in ("pyganak", BEST):
            ratios = speedups([row for row in rows if group(row.case) == name], counter, timeout).values()
            cells += [len(ratios), factor(geometric_mean(ratios)), factor(min(ratios, default=None))]
        table.row(name, *cells)


def counters(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(counter for row in rows for counter in row.timings))


def print_scores(rows: Sequence[Row], timeout: float) -> None:
    table = Table("Each counter, on the problems that it takes", "", "Solved", "PAR-2", "Peak memory")
    for counter in counters(rows):
        timings = [row.timings[counter] for row in rows if counter in row.timings]
        solved = sum(timing.seconds is not None for timing in timings)
        score = sum(timing.seconds or 2 * timeout for timing in timings) / len(timings)
        peak = max(timing.peak_bytes for timing in timings)
        table.row(counter, f"{solved} of {len(timings)}", duration(score), megabytes(peak))


def draw_cactus(rows: Sequence[Row], timeout: float, path: Path) -> None:
    """Only the formulas that every counter takes."""
    import matplotlib.pyplot as plt

    names = [counter for counter in counters(rows) if counter != AUTO]
    common = [row for row in rows if all(counter in row.timings for counter in names)]
    plt.rcParams.update({"svg.hashsalt": "", "svg.fonttype": "none", "font.size": 11})
    figure, axes = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
    colours = ("#000000", "#D55E00", "#0072B2", "#009E73", "#CC79A7")
    for counter, colour in zip(names, colours, strict=False):
        times = sorted(filter(None, (row.timings[counter].seconds for row in common)))
        label = f"{counter} ({len(times)})"
        axes.plot(
            range(1, len(times) + 1), times, color=colour, lw=2.5 if counter == OURS else 1.5, label=label
        )
    axes.set(xlabel=f"Formulas counted, of {len(common)}", ylabel="Seconds for each, on one thread")
    axes.set(yscale="log", xlim=(0, len(common) + 1), ylim=(0.001, timeout))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(path, metadata={"Date": None, "Creator": None})
