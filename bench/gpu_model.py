"""Predicts ceilings for an H100 from the kernels' machine code and a simulator's count of an action.

Each of an SM's four schedulers issues one instruction a clock for a warp. A wide integer multiply
keeps its pipe for four clocks, and an FP64 instruction for two. Sums and waits for memory are left out.
"""

import argparse
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from program import Build, table
from sass import Kernel, Kernels, executed, in_pipe

WARP = 32
CLOCKS_A_SECOND = 132 * 4 * 1.98e9  # of all schedulers
PIPE_CLOCKS = {"integer": 4, "fp64": 2}


@dataclass(frozen=True)
class Action:
    """The PTX instructions of one `derive` in a full warp."""

    instructions: float
    multiplies: float
    in_pipe: float  # A lo and a hi multiply make one.


def count_action(build: Build, cudasim: Path, multiplier: str, name: str) -> Action:
    pairs = build.key_pairs(name, WARP)
    lines = "".join(f"{pairs[i][0]} {pairs[i - 1][1]}\n" for i in range(WARP))
    command = [sys.executable, str(cudasim), "--stats", build.path(), "derive", "--params", name]
    command += ["--backend", "cuda", "--gpu-multiplier", multiplier, "--gpu-block", str(WARP)]
    report = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stderr
    (section,) = [part for part in report.split("cudasim: ") if "advance_round" in part]
    totals = {
        kind: int(total) / WARP
        for kind, total in re.findall(r"^ +(\S.*?) +(\d+) +[\d.]+$", section, re.MULTILINE)
    }
    if multiplier == "fp64":
        return Action(totals["PTX instructions"], totals["FP64"], totals["FP64"])
    halves, wide = totals["32x32 multiplies, lo or hi"], totals["32x32 multiplies, wide"]
    return Action(totals["PTX instructions"], halves + wide, halves / 2 + wide)


def products_a_second(kernel: Kernel, multiplier: str, bits: int) -> float:
    counts = executed(kernel, multiplier, bits, "multiply")
    return WARP * CLOCKS_A_SECOND / max(counts.total(), PIPE_CLOCKS[multiplier] * in_pipe(counts, multiplier))


def actions_a_second(kernel: Kernel, multiplier: str, bits: int, action: Action) -> float:
    products = action.in_pipe / in_pipe(executed(kernel, multiplier, bits, "multiply"), multiplier)
    return products_a_second(kernel, multiplier, bits) / products


def warps_per_sm(kernel: Kernel) -> int:
    """A scheduler has 16,384 registers, and gives a thread a multiple of eight."""
    return 4 * (16384 // (WARP * -(-kernel.registers // 8) * 8))


def multipliers_table(build: Build) -> str:
    rows = []
    for multiplier in PIPE_CLOCKS:
        for bits, kernel in sorted(Kernels(build.folder, multiplier).for_architecture(90).items()):
            product, square = (executed(kernel, multiplier, bits, name) for name in ("multiply", "square"))
            sizes = [f"{counts.total():,} ({in_pipe(counts, multiplier):,})" for counts in (product, square)]
            rate = products_a_second(kernel, multiplier, bits) / 1e9
            memory = round(kernel.local_bytes / 1024)
            rows.append(
                [f"`{multiplier}`", bits, *sizes, kernel.registers, warps_per_sm(kernel), memory, rate]
            )
    head = ["Multiplier", "Bits", "Product", "Square", "Registers", "Warps per SM", "Local KiB"]
    return table([*head, "**Predicted** G products a second"], rows)


def actions_table(build: Build, cudasim: Path, sizes: list[int]) -> str:
    rows = []
    for multiplier in PIPE_CLOCKS:
        kernels = Kernels(build.folder, multiplier).for_architecture(90)
        for bits in sizes:
            action = count_action(build, cudasim, multiplier, f"ctidh-{bits}")
            share = f"{action.multiplies / action.instructions:.0%}"
            rate = actions_a_second(kernels[bits], multiplier, bits, action)
            rows.append([f"`{multiplier}`", f"`ctidh-{bits}`", action.in_pipe / 1e6, share, rate])
    head = ["Multiplier", "Set", "Millions of multiplies", "Their share of the PTX"]
    return table([*head, "**Predicted** actions a second"], rows)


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
