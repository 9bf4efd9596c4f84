"""Times isogeny chains through the command, whose start and whose hex are thus included."""

import itertools
import json
import random
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from peers import medians
from program import Build, table

FIELDS = ("p434", "p436", "p443", "p503", "p610", "p751", "p765")
COMPRESSING = ("p434", "p503", "p610", "p751")


@dataclass(frozen=True)
class Walks:
    """Of a field's even degree for side 0, and of its odd one for side 1."""

    build: Build
    field: str
    side: int

    def torsion(self, side: int) -> list[str]:
        """The degree, and the fixed basis."""
        rows = [line.split() for line in self.build.run("fields", "--bases").splitlines()]
        return [row[1:] for row in rows if row[0] == self.field][side]

    def arguments(self, command: str) -> list[str]:
        return [command, "--field", self.field, "--degree", self.torsion(self.side)[0]]

    def label(self) -> list[str]:
        return [f"`{self.field}`", "odd" if self.side else "even"]

    def scalars(self, jobs: int) -> list[str]:
        return [hex(random.getrandbits(215)) for _ in range(jobs)]

    def first(self, jobs: int) -> list[str]:
        """From the fixed curve, with three points."""
        points = self.torsion(1 - self.side)[1]
        return [f"- {scalar} {points}" for scalar in self.scalars(jobs)]

    def second(self, jobs: int) -> list[str]:
        """From given bases, with no points."""
        other = Walks(self.build, self.field, 1 - self.side)
        ends = self.build.run(*other.arguments("chain"), stdin="\n".join(other.first(min(jobs, 64))))
        bases = ends.split()[1::2]
        return [f"{bases[i % len(bases)]} {scalar}" for i, scalar in enumerate(self.scalars(jobs))]

    def milliseconds(self, command: str, lines: list[str], backend: str = "avx512", *options: str) -> float:
        """For each job, on one thread."""
        arguments = [*self.arguments(command), "--backend", backend, "--threads", 1, *options]
        return self.build.command_milliseconds(lines, *arguments) / len(lines)


def sidh_milliseconds(program: Path, step: int) -> float:
    """It runs four steps 1,010 times each, and prints their cycles: the fixed walks, then the given ones."""
    start = time.perf_counter()
    report = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=True).stdout
    each_turn = 1000 * (time.perf_counter() - start) / 1010
    cycles = [int(count) for count in re.findall(r"(\d+) cycles", report)]
    return each_turn * cycles[step] / sum(cycles)


def against_pqcrypto_sidh(build: Build, folder: Path) -> str:
    rows = []
    for field, side, is_given in itertools.product(("p434", "p751"), (0, 1), (False, True)):
        walks = Walks(build, field, side)
        lines = walks.second(8192) if is_given else walks.first(8192)
        theirs, *ours = medians(
            [
                partial(sidh_milliseconds, folder / f"sidh{field[1:]}/test_SIDH", 2 * is_given + side),
                partial(walks.milliseconds, "chain", lines),
                partial(walks.milliseconds, "chain", lines[:1024], "avx512", "--max-batch", "1"),
            ]
        )
        cells = [cell for each in ours for cell in (each, f"{theirs / each:.1f}")]
        rows.append([*walks.label(), "given" if is_given else "fixed", theirs, *cells])
    head = ["Theirs, ms", "In batches, ms", "Ratio", "One by one, ms", "Ratio"]
    return table(["Field", "Degree", "Basis", *head], rows)


def every_field(build: Build) -> str:
    rows = []
    for walks in (Walks(build, field, side) for field in FIELDS for side in (0, 1)):
        fixed, given = walks.first(512), walks.second(512)
        runs = [
            partial(walks.milliseconds, "chain", fixed),
            partial(walks.milliseconds, "dual", fixed),
            partial(walks.milliseconds, "chain", given),
            partial(walks.milliseconds, "chain", given, "avx512", "--split-prime"),
        ]
        rows.append([*walks.label(), *medians(runs)])
    head = ["Fixed", "Its dual", "Given", "Given, split-prime"]
    return table(["Field", "Degree", *head], rows)


def on_backends(build: Build, backends: Sequence[str]) -> str:
    """Given chains of the even degree."""
    rows = []
    for walks in (Walks(build, field, 0) for field in FIELDS):
        given = walks.second(256)
        times = medians([partial(walks.milliseconds, "chain", given, backend) for backend in backends])
        rows.append([f"`{walks.field}`", *times])
    return table(["Field", *(f"`{name}`" for name in backends)], rows)


def compression(build: Build, backends: Sequence[str]) -> str:
    rows = []
    for walks in (Walks(build, field, side) for field in COMPRESSING for side in (0, 1)):
        row: list[object] = [*walks.label()]
        for backend in backends:
            jobs = 512 if backend == "avx512" else 128
            scalars = walks.scalars(jobs)
            compressed = build.run(*walks.arguments("compress"), stdin="\n".join(scalars)).split()
            runs = {"chain": walks.first(jobs), "compress": scalars, "decompress": compressed}
            plain, both, back = medians([partial(walks.milliseconds, *run, backend) for run in runs.items()])
            row += [both, f"{both / plain - 1:.0%}", back]
        rows.append(row)
    head = [cell for name in backends for cell in (f"`{name}`: compress", "Added", "Decompress")]
    return table(["Field", "Degree", *head], rows)


def interfaces(build: Build) -> str:
    walks = Walks(build, "p434", 0)
    arguments, rows = walks.arguments("chain"), []
    calls = json.loads(build.run("--benchmark_format=json", name="call_bench"))["benchmarks"]
    with build.server() as server:
        for call in calls:
            jobs = int(call["name"].split("/")[1])
            lines = walks.second(jobs)
            times = [
                min(build.command_milliseconds(lines, *arguments, *where) for _ in range(3))
                for where in ([], ["--server", server])
            ]
            rows.append([f"{jobs:,}", call["real_time"], *times])
    return table(["Jobs", "Library, ms", "Command, ms", "Command through gRPC, ms"], rows)
