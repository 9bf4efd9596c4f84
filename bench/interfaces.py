"""Times every operation of every set through the library, Python, the command and gRPC, and ranks the gaps.

A gap is how many times longer a call takes than the best that the same set and operation show
anywhere: the library's lone job, or its best rate.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from program import Build, table

OPERATIONS = ("keygen", "pubkey", "validate", "derive", "act", "act-public-vartime")
ROOT = Path(__file__).parents[1]
BOUND = 5


@dataclass(frozen=True)
class Timing:
    """Milliseconds for all the jobs."""

    name: str
    operation: str
    jobs: int
    library: float
    python: float
    command: float
    grpc: float


def command_lines(
    primes: int, operation: str, pairs: Sequence[Sequence[str]], jobs: int, same_key: bool
) -> Iterator[str]:
    for i in range(jobs):
        key = 0 if same_key else i
        private, public = pairs[key % len(pairs)][0], pairs[(i + 1) % len(pairs)][1]
        draw = random.Random(key)
        vector = ",".join(str(max(-BOUND, min(BOUND, round(draw.gauss(0, 4))))) for _ in range(primes))
        lines = {"keygen": "", "pubkey": private, "validate": public, "derive": f"{private} {public}"}
        yield lines.get(operation, f"{vector} {public}")


def python_milliseconds(build: Build, name: str, operation: str, lines: Sequence[str]) -> float:
    """The package calls the C API, and so this bounds that too."""
    command = [sys.executable, "-B", str(ROOT / "bench/bindings/operation.py"), name, operation, str(BOUND)]
    env = os.environ | {
        "WARPSIDE_LIBRARY": str(build.folder / "lib/libwarpside.so"),
        "PYTHONPATH": str(ROOT / "clients/python/src"),
    }
    text = "".join(f"{line}\n" for line in lines)
    return 1000 * float(
        subprocess.run(command, input=text, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def time_sizes(
    build: Build, server: str, name: str, operation: str, same_key: bool, seconds: float
) -> Iterator[Timing]:
    """At 1, 8, 100 and 10,000 jobs, or as many as take about `seconds`."""
    bound = ["--bound", BOUND] if operation == "act" else []
    options = ["--operation", operation, *bound, *(["--same-key"] if same_key else [])]
    pairs = build.key_pairs(name, 8)
    primes = len(json.loads(build.run("params", "--json", "--params", name))["odd_primes"])
    affordable, jobs = 8, 0
    for wanted in (1, 8, 100, 10_000):
        if min(wanted, affordable) <= 1.5 * jobs:
            return
        jobs = min(wanted, affordable)
        library = jobs * build.milliseconds(name, jobs, *options)
        lines = list(command_lines(primes, operation, pairs, jobs, same_key))
        python = python_milliseconds(build, name, operation, lines)
        count = ["--count", jobs] if operation == "keygen" else []
        command = build.command_milliseconds(lines, operation, "--params", name, *bound, *count)
        grpc = jobs * build.milliseconds(name, jobs, *options, "--server", server)
        yield Timing(name, operation, jobs, library, python, command, grpc)
        affordable = max(8, int(1000 * seconds * jobs / library))


def rows_of(timings: Sequence[Timing]) -> list[tuple[float, list[object]]]:
    lone = timings[0].library
    best = min(timing.library / timing.jobs for timing in timings)
    return [
        (
            max(t.library, t.python, t.command, t.grpc) / max(lone, best * t.jobs),
            [
                f"`{t.name}`",
                f"`{t.operation}`",
                f"{t.jobs:,}",
                t.library,
                t.python,
                t.command,
                t.grpc,
            ],
        )
        for t in timings
    ]


HEAD = ["Set", "Operation", "Jobs", "Library, ms", "Python, ms", "Command, ms", "gRPC, ms"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--sets", nargs="+", help="default: all")
    parser.add_argument("--operations", nargs="+", choices=OPERATIONS, default=OPERATIONS)
    parser.add_argument(
        "--same-key", action="store_true", help="give all the jobs of a call one key or vector"
    )
    parser.add_argument("--seconds", type=float, default=2, help="about the most for one timing")
    options = parser.parse_args()
    build = Build(options.build)
    names = options.sets or [line.split()[0] for line in build.run("params").splitlines()[1:]]

    rows = []
    print(table([*HEAD, "Gap"], []), end="")
    with build.server() as server:
        for name, operation in itertools.product(names, options.operations):
            found = rows_of(
                list(time_sizes(build, server, name, operation, options.same_key, options.seconds))
            )
            rows += found
            print(*table(HEAD, [[*row, gap] for gap, row in found]).splitlines()[2:], sep="\n", flush=True)
    rows.sort(key=lambda row: -row[0])
    print("\nThe worst gaps:\n\n" + table([*HEAD, "Gap"], [[*row, gap] for gap, row in rows[:20]]))


if __name__ == "__main__":
    main()
