"""Times chains in p257 through the command, on one core and on the fastest back end."""

import math
import statistics
from functools import partial
from pathlib import Path

from matplotlib import pyplot

from figures import save_plot
from peers import medians
from program import Build, table
from walks import Walks

FIELD = "p257"
SMALLEST_PLOTTED = 1000


def milliseconds(build: Build, degree: str, lines: list[str], *options: object) -> float:
    """For each job, without the command's start."""
    arguments = ["chain", "--field", FIELD, "--degree", degree, "--threads", 1, *options]
    whole, start = medians([partial(build.command_milliseconds, some, *arguments) for some in (lines, [])])
    return (whole - start) / len(lines)


def whole_degrees(build: Build) -> str:
    rows = []
    for side, name, lone_jobs, jobs in ((0, "p + 1", 2, 8), (1, "(p - 1) / 2", 16, 64)):
        walks = Walks(build, FIELD, side)
        degree = walks.torsion(side)[0]
        for label, lines in (("fixed", walks.first(jobs)), ("given", walks.second(jobs))):
            alone = milliseconds(build, degree, lines[:lone_jobs], "--max-batch", 1)
            in_packs = milliseconds(build, degree, lines)
            rows.append([name, label, alone, in_packs, f"{alone / in_packs:.1f}"])
    return table(["Degree", "Basis", "One by one, ms", "In packs, ms each", "Ratio"], rows)


def growth(build: Build, picture: Path) -> str:
    """A walk of degree 11 stands for the work that does not depend on the degree."""
    sides = [Walks(build, FIELD, 0).torsion(side) for side in (0, 1)]
    factors = [factor for degree, _ in sides for factor in degree.split("*") if "^" not in factor]
    primes = sorted(prime for prime in map(int, factors) if prime > SMALLEST_PLOTTED)
    point = sides[1][1][: len(sides[1][1]) // 3]

    def alone(prime: int) -> float:
        lines = [f"- 0x5 {point}"] * max(2, min(200, 1_000_000 // prime))
        return milliseconds(build, str(prime), lines, "--max-batch", 1)

    rest = alone(11)
    times = [alone(prime) - rest for prime in primes]
    slope = statistics.linear_regression([*map(math.log, primes)], [*map(math.log, times)]).slope

    plot, axes = pyplot.subplots(figsize=(7, 3.6), layout="constrained")
    axes.loglog(primes, times, "o", label="measured")
    axes.loglog(primes, [times[0] * (prime / primes[0]) ** 0.8 for prime in primes], label="degree^0.8")
    axes.set(xlabel="Prime degree", ylabel="Milliseconds for one isogeny")
    save_plot(plot, picture)
    return (
        f"![The time of one isogeny against its degree]({picture.name})\n\n"
        f"The best fit grows as degree^{slope:.2f}, from {times[0]:.2f} ms at {primes[0]:,} to "
        f"{times[-1]:,.0f} ms at {primes[-1]:,}.\n"
    )
