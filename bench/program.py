"""Runs the programs of a build, for the benchmarks."""

import json
import os
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Build:
    folder: Path

    def path(self, name: str = "warpside") -> str:
        return str(self.folder / "bin" / name)

    def run(self, *arguments: object, stdin: str = "", name: str = "warpside") -> str:
        command = [self.path(name), *map(str, arguments)]
        return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout

    def bench(self, name: str, jobs: int, *options: object) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(
            self.run("bench", "--json", "--params", name, "--jobs", jobs, *options)
        )
        return report

    def milliseconds(self, name: str, jobs: int, *options: object) -> float:
        """For each job."""
        return 1000 / float(self.bench(name, jobs, *options)["jobs_per_second"])

    def command_milliseconds(self, lines: Sequence[str], *arguments: object) -> float:
        """For the whole command, from the start of its process."""
        text, start = "\n".join(lines), time.perf_counter()
        self.run(*arguments, stdin=text)
        return 1000 * (time.perf_counter() - start)

    def peak_mebibytes(self, *arguments: object, stdin: str = "") -> float:
        """GNU time is the parent, since a child's peak starts at its parent's size."""
        command = ["time", "--format=%M", self.path(), *map(str, arguments)]
        return (
            int(subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stderr)
            / 1024
        )

    def key_pairs(self, name: str, count: int) -> list[list[str]]:
        return [line.split() for line in self.run("keygen", "--params", name, "--count", count).splitlines()]

    @contextmanager
    def server(self, *options: object) -> Iterator[str]:
        with self.server_process(*options) as (address, _):
            yield address

    @contextmanager
    def server_process(self, *options: object) -> Iterator[tuple[str, int]]:
        """Yields the address of a server on loopback, and the id of its process."""
        command = [
            self.path(),
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--metrics-listen",
            "",
            *map(str, options),
        ]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                events = (json.loads(line) for line in process.stderr or [] if line.startswith("{"))
                yield next(entry["address"] for entry in events if entry["event"] == "listening"), process.pid
            finally:
                process.terminate()


@contextmanager
def one_core() -> Iterator[None]:
    """Pins this process, and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def figure(value: float) -> str:
    """Three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(figure(c) if isinstance(c, float) else str(c) for c in cells) + " |\n"

    return line(head) + "|---" * len(head) + "|\n" + "".join(map(line, rows))
