"""Predicts ceilings for an H100 from the kernels' machine code and a simulator's count of an action.

Each of an SM's four schedulers issues one instruction a clock for a warp. A wide integer multiply keeps its
pipe for four clocks, and any other IMAD keeps the same pipe for two. An FP64 instruction keeps its own
for two. Sums, calls and waits for memory are left out.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from program import Build, table
from sass import PIPE, Kernel, Kernels, executed, in_pipe

WARP = 32
CLOCKS_A_SECOND = 132 * 4 * 1.98e9  # of all schedulers


@dataclass(frozen=True)
class Action:
    """What the PTX of one `derive` does in a full warp."""

    multiplies: float  # A lo and a hi multiply make one.
    bytes_loaded: float  # from local memory
    bytes_stored: float
    launches: int
    launches_in_step: int  # in which all 32 lanes took the same path


def count_action(build: Build, cudasim: Path, multiplier: str, name: str) -> Action:
    command = [sys.executable, str(cudasim), "--stats", build.path("gpu_batch"), "--params", name]
    command += ["--gpu-multiplier", multiplier, "--jobs", str(WARP)]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    (section,) = [part for part in report.split("cudasim: ") if "advance_packs" in part]
    totals = {
        kind: int(total) / WARP
        for kind, total in re.findall(r"^ +(\S.*?) +(\d+) +[\d.]+$", section, re.MULTILINE)
    }
    ((launches, divergent),) = re.findall(r"launches (\d+).*divergent warps (\d+)", section)
    wide = totals["32x32 multiplies, lo or hi"] / 2 + totals["32x32 multiplies, wide"]
    return Action(
        totals["FP64"] if multiplier == "fp64" else wide,
        totals["local bytes loaded"],
        totals["local bytes stored"],
        int(launches),
        int(launches) - int(divergent),
    )


def clocks(counts: Counter[str], multiplier: str) -> int:
    multiplies = in_pipe(counts, multiplier)
    if multiplier == "fp64":
        return max(counts.total(), 2 * multiplies)
    narrow = sum(count for opcode, count in counts.items() if opcode.startswith("IMAD")) - multiplies
    return max(counts.total(), 4 * multiplies + 2 * narrow)


def products_a_second(kernel: Kernel, multiplier: str) -> float:
    return WARP * CLOCKS_A_SECOND / clocks(executed(kernel, multiplier, "multiply"), multiplier)


def actions_a_second(kernel: Kernel, multiplier: str, action: Action) -> float:
    """An action has about two products for each square."""
    product, square = (executed(kernel, multiplier, name) for name in ("multiply", "square"))
    all_clocks = 2 * clocks(product, multiplier) + clocks(square, multiplier)
    multiplies = 2 * in_pipe(product, multiplier) + in_pipe(square, multiplier)
    return WARP * CLOCKS_A_SECOND / (action.multiplies * all_clocks / multiplies)


def warps_per_sm(kernel: Kernel) -> int:
    """A scheduler has 16,384 registers, and gives a thread a multiple of eight."""
    return 4 * (16384 // (WARP * -(-kernel.registers // 8) * 8))


def with_most_registers(build: Build) -> dict[int, Kernel]:
    """By the size of the field."""
    return {kernel.bits: kernel for kernel in reversed(Kernels(build.folder).for_architecture(90))}


def multipliers_table(build: Build) -> str:
    rows = []
    kernels = with_most_registers(build)
    for multiplier in PIPE:
        for bits, kernel in sorted(kernels.items()):
            if not kernel.has(multiplier):
                continue
            product, square = (executed(kernel, multiplier, name) for name in ("multiply", "square"))
            sizes = [f"{counts.total():,} ({in_pipe(counts, multiplier):,})" for counts in (product, square)]
            rate = products_a_second(kernel, multiplier) / 1e9
            rows.append([f"`{multiplier}`", bits, *sizes, round(kernel.local_bytes / 1024), rate])
    head = ["Multiplier", "Bits", "Product", "Square", "The kernel's local KiB"]
    return table([*head, "**Predicted** G products a second"], rows)


def actions_table(build: Build, cudasim: Path, sizes: list[int]) -> str:
    rows = []
    kernels = with_most_registers(build)
    for multiplier in PIPE:
        for bits in sizes:
            action = count_action(build, cudasim, multiplier, f"ctidh-{bits}")
            counts = [count / 1e6 for count in (action.multiplies, action.bytes_loaded, action.bytes_stored)]
            rate = actions_a_second(kernels[bits], multiplier, action)
            rows.append([f"`{multiplier}`", f"`ctidh-{bits}`", *counts, rate])
    head = ["Multiplier", "Set", "Millions of multiplies", "Local memory: MB loaded", "MB stored"]
    return table([*head, "**Predicted** derives a second"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--cudasim", type=Path, help="the simulator; without it, only products are predicted")
    parser.add_argument("--sizes", type=int, nargs="+", choices=[512, 1024, 2048], default=[512, 1024])
    options = parser.parse_args()
    print(multipliers_table(Build(options.build)))
    if options.cudasim:
        print(actions_table(Build(options.build), options.cudasim, options.sizes))


if __name__ == "__main__":
    main()
