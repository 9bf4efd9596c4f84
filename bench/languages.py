"""The same derives from each language that has a binding, and from the command, against C++."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from program import Build, one_core, table

ROOT = Path(__file__).parents[1]
SET = "ctidh-512"
MANY = 1000
# The machine's speed drifts by more than the differences, so the programs take many short turns.
TURNS_OF_MANY = 3
TURNS_OF_ONE = 200
CALLS_OF_ONE = 5
COMMAND = "The command, from the start of its process"

Command = Sequence[object]


def programs(build: Build, prefix: Path) -> tuple[dict[str, Command], dict[str, str]]:
    """Each takes SET JOBS REPEATS, and prints the seconds of each call."""
    subprocess.run(["cmake", "--install", build.folder, "--prefix", prefix], check=True, capture_output=True)
    (library,) = prefix.glob("lib*/**/libwarpside.so")
    env = os.environ | {
        "PKG_CONFIG_PATH": str(library.parent / "pkgconfig"),
        "LD_LIBRARY_PATH": str(library.parent),
        "WARPSIDE_LIBRARY": str(library),
        "PYTHONPATH": str(ROOT / "clients/python/src"),
    }
    # Go caches what pkg-config said of an earlier prefix.
    compile_go: list[str | Path] = [
        "go",
        "build",
        "-a",
        "-o",
        prefix / "derive",
        ROOT / "bench/bindings/derive.go",
    ]
    subprocess.run(compile_go, cwd=ROOT / "examples/go", env=env, check=True)
    return {
        "C++": [build.path("derive_cpp")],
        "C": [build.path("derive_c")],
        "Python": [sys.executable, "-B", ROOT / "bench/bindings/derive.py"],
        "Go": [prefix / "derive"],
        "Go, a goroutine for each job": ["sh", "-c", '"$0" "$@" goroutines', prefix / "derive"],
    }, env


def milliseconds(command: Command, env: dict[str, str], jobs: int, repeats: int) -> list[float]:
    words = list(map(str, [*command, SET, jobs, repeats]))
    printed = subprocess.run(words, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [1000 * float(seconds) for seconds in printed.split()]


def excess(turns: Sequence[float], turns_of_cpp: Sequence[float]) -> str:
    """The median difference within a turn, and the bounds of its 95% confidence interval."""
    differences = sorted(own - cpp for own, cpp in zip(turns, turns_of_cpp, strict=True))
    rank = round(len(differences) / 2 - math.sqrt(len(differences)))
    return f"{statistics.median(differences):+.2f} ({differences[rank]:+.2f} to {differences[~rank]:+.2f})"


def every_language(build: Build) -> str:
    median = statistics.median
    with tempfile.TemporaryDirectory() as prefix:
        commands, env = programs(build, Path(prefix))
        many: dict[str, list[float]] = {name: [] for name in [*commands, COMMAND]}
        one: dict[str, list[float]] = {name: [] for name in many}
        pairs = build.key_pairs(SET, MANY)
        lines = [f"{pairs[i][0]} {pairs[i - 1][1]}" for i in range(MANY)]
        derive = ["derive", "--params", SET, "--threads", 1]
        with one_core():
            for _ in range(TURNS_OF_MANY):
                for name, command in commands.items():
                    many[name] += milliseconds(command, env, MANY, 1)
                many[COMMAND].append(build.command_milliseconds(lines, *derive))
            for turn in range(TURNS_OF_ONE):
                for name, command in commands.items():
                    one[name].append(median(milliseconds(command, env, 1, CALLS_OF_ONE)))
                lone = [build.command_milliseconds([lines[turn]], *derive) for _ in range(CALLS_OF_ONE)]
                one[COMMAND].append(median(lone))
    return table(
        ["From", f"{MANY:,} jobs, ms", "Rate against C++", "One job, ms", "More than C++, ms"],
        [
            [
                name,
                median(many[name]),
                f"{median(many['C++']) / median(many[name]):.0%}",
                median(one[name]),
                "" if name == "C++" else excess(one[name], one["C++"]),
            ]
            for name in many
        ],
    )
