"""Reads the machine code that ptxas made for the GPU's kernels."""

import re
import subprocess
import sysconfig
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/bin"
INSTRUCTION = re.compile(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\w+ +)?([A-Z0-9_.]+)")
# The instructions of the pipe that limits each multiplier.
PIPE = {"integer": re.compile(r"IMAD\.(WIDE|HI)"), "fp64": re.compile(r"D(FMA|ADD)")}


def tool(name: str, *arguments: object, folder: str | None = None) -> str:
    command = [str(TOOLS / name), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def loops(lines: list[str]) -> list[list[str]]:
    """The body of each backward branch."""
    found = []
    for end, line in enumerate(lines):
        if (target := re.search(r"BRA(?:\.U !?UP\d,)? `\((\S+)\)", line)) and f"{target[1]}:" in lines[:end]:
            found.append(lines[lines.index(f"{target[1]}:") : end + 1])
    return found


@dataclass(frozen=True)
class Kernel:
    registers: int
    local_bytes: int
    functions: dict[str, list[str]]  # the lines of each, by its name without namespaces

    def function(self, pattern: str) -> list[str]:
        (lines,) = [lines for name, lines in self.functions.items() if re.search(pattern, name)]
        return lines

    def primitive(self, name: str) -> list[str]:
        return self.function(rf"^(void )?(Ptx|Radix52|Product)<[^<>]*>::{name}(<.*>)?$")


class Kernels:
    """Those of one multiplier, `integer` or `fp64`, in a build: for the group action, or for chains."""

    def __init__(self, build: Path, multiplier: str, of_chains: bool = False) -> None:
        self.multiplier = multiplier
        source = f"{multiplier}_{'chains' if of_chains else 'kernels'}.cu"
        self.path = (build / f"host/CMakeFiles/warpside.dir/cuda/{source}.o").resolve()
        self.architectures = sorted(map(int, re.findall(r"sm_(\d+)", tool("cuobjdump", "-lelf", self.path))))

    def for_architecture(self, number: int) -> dict[int, Kernel]:
        """By the size of the field."""
        with tempfile.TemporaryDirectory() as folder:
            tool("cuobjdump", "-xelf", f"sm_{number}.cubin", self.path, folder=folder)
            (cubin,) = Path(folder).iterdir()
            text, usage = tool("nvdisasm", cubin), tool("cuobjdump", "-res-usage", cubin)
        kernels = {
            int(bits): Kernel(int(registers), int(stack), {})
            for bits, registers, stack in re.findall(
                r"(?:advance_round|run_chains)\S*?\dP(\d+)E\S*\s+REG:(\d+) STACK:(\d+)", usage
            )
        }
        parts = re.split(r"^\$\S*?\dP(\d+)E[^$\s]*\$(\S+):$", text, flags=re.MULTILINE)
        names = subprocess.run(
            ["c++filt", "--no-params"],
            input="\n".join(parts[2::3]),
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        for bits, name, body in zip(parts[1::3], names.splitlines(), parts[3::3], strict=True):
            end = re.search(r"^[^@\n]*\bRET\..*$", body, flags=re.MULTILINE)
            kernels[int(bits)].functions[re.sub(r"warpside::(fp52::)?", "", name)] = body[
                : end.end() if end else None
            ].splitlines()
        return kernels


def opcodes(lines: list[str]) -> Counter[str]:
    return Counter(INSTRUCTION.findall("\n".join(lines)))


def times(counts: Counter[str], factor: int) -> Counter[str]:
    return Counter({opcode: count * factor for opcode, count in counts.items()})


def executed(kernel: Kernel, multiplier: str, bits: int, name: str) -> Counter[str]:
    """The instructions of one `multiply` or `square`, with its loops and calls followed."""
    lines = kernel.primitive(name)
    counts = opcodes(lines)
    if multiplier == "integer":
        for body in (bodies := loops(lines)):
            counts += times(opcodes(body), bits // 32 // 8 // len(bodies) - 1)  # A pass has eight rows.
    elif (tiles := bits // 512) > 1:
        for level in range(tiles.bit_length()):
            size, square = 10 * tiles >> level, str(name == "square").lower()
            counts += times(opcodes(kernel.primitive(f"karatsuba<{size}, {square}>")), 3**level)
        counts += times(opcodes(kernel.primitive("montgomery_by_tiles")), tiles)
        counts += times(opcodes(kernel.primitive("add_tile")), tiles * (tiles - 1))
    return counts


def in_pipe(counts: Counter[str], multiplier: str) -> int:
    return sum(count for opcode, count in counts.items() if PIPE[multiplier].match(opcode))
