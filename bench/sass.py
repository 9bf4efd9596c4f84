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
# The instructions that multiply.
PIPE = {"integer": re.compile(r"IMAD\.(WIDE|HI)"), "fp64": re.compile(r"D(FMA|ADD)")}
BACK_END = {"integer": "Integer", "fp64": "Fp64"}


def tool(name: str, *arguments: object, folder: str | None = None) -> str:
    command = [str(TOOLS / name), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def demangled(symbols: list[str]) -> list[str]:
    """Without parameters or our namespaces."""
    names = subprocess.run(
        ["c++filt", "--no-params"], input="\n".join(symbols), capture_output=True, text=True, check=True
    ).stdout
    return re.sub(r"warpside::(fp52::|ptx::)?", "", names).splitlines()


def loops(lines: list[str]) -> list[list[str]]:
    """The body of each backward branch."""
    found = []
    for end, line in enumerate(lines):
        if (target := re.search(r"BRA(?:\.U !?UP\d,)? `\((\S+)\)", line)) and f"{target[1]}:" in lines[:end]:
            found.append(lines[lines.index(f"{target[1]}:") : end + 1])
    return found


@dataclass(frozen=True)
class Function:
    symbol: str
    name: str
    lines: list[str]  # up to its last return


@dataclass(frozen=True)
class Kernel:
    bits: int
    warps_per_scheduler: int  # that its registers were budgeted for
    registers: int
    local_bytes: int
    functions: list[Function]

    def matching(self, pattern: str) -> list[Function]:
        return [function for function in self.functions if re.search(pattern, function.name)]

    def function(self, pattern: str) -> list[str]:
        (function,) = self.matching(pattern)
        return function.lines

    def has(self, multiplier: str) -> bool:
        return bool(self.matching(rf"\b{BACK_END[multiplier]}<"))

    def multiplier(self, multiplier: str, name: str) -> list[str]:
        """The function behind `multiply` or `square`."""
        by_value = {"multiply": "product_of", "square": "square_of"}[name]
        return self.function(rf"^In(Registers|Memory)<.*\b{BACK_END[multiplier]}<.*::({name}|{by_value})$")


class Kernels:
    """Those of a build: for the group action, or for chains."""

    def __init__(self, build: Path, of_chains: bool = False) -> None:
        source = f"{'chain' if of_chains else 'action'}_kernels.cu"
        self.path = (build / f"host/CMakeFiles/warpside.dir/devices/cuda/{source}.o").resolve()
        self.architectures = sorted(map(int, re.findall(r"sm_(\d+)", tool("cuobjdump", "-lelf", self.path))))

    def for_architecture(self, number: int) -> list[Kernel]:
        """By the size of the field, and then with the most registers first."""
        with tempfile.TemporaryDirectory() as folder:
            tool("cuobjdump", "-xelf", f"sm_{number}.cubin", self.path, folder=folder)
            (cubin,) = Path(folder).iterdir()
            text, usage = tool("nvdisasm", "--print-code", cubin), tool("cuobjdump", "-res-usage", cubin)
        kernels = {
            symbol: Kernel(int(bits), int(warps), int(registers), int(stack), [])
            for symbol, bits, warps, registers, stack in re.findall(
                r"(\w*advance_packs\w*?(?:\dP|WidthILi)(\d+)E\w*?Li(\d)E\w*):\s+REG:(\d+) STACK:(\d+)", usage
            )
        }
        parts = re.split(r"^\$(\w+)\$(\w+):$", text, flags=re.MULTILINE)
        for kernel, symbol, name, body in zip(
            parts[1::3], parts[2::3], demangled(parts[2::3]), parts[3::3], strict=True
        ):
            if kernel.startswith("__internal"):  # ptxas's own routines, such as a vote before sm_90
                continue
            own = body.partition("\n//-----")[0]
            ends = [end.end() for end in re.finditer(r"\bRET\..*$", own, flags=re.MULTILINE)]
            kernels[kernel].functions.append(
                Function(symbol, name, own[: max(ends, default=None)].splitlines())
            )
        return sorted(kernels.values(), key=lambda kernel: (kernel.bits, kernel.warps_per_scheduler))

    def branches_in_ptx(self) -> dict[str, int]:
        """The conditional branches of each function, by its symbol."""
        bodies = re.findall(
            r"^(?:\.weak )?\.func\s+(?:\([^)]*\)\s*)?(\w+)\([^;{]*\{$(.*?)^\}$",
            tool("cuobjdump", "-ptx", self.path),
            flags=re.MULTILINE | re.DOTALL,
        )
        return {symbol: len(re.findall(r"@!?%p\d+ +bra\b", body)) for symbol, body in bodies}


def opcodes(lines: list[str]) -> Counter[str]:
    return Counter(INSTRUCTION.findall("\n".join(lines)))


def times(counts: Counter[str], factor: int) -> Counter[str]:
    return Counter({opcode: count * factor for opcode, count in counts.items()})


def executed(kernel: Kernel, multiplier: str, name: str) -> Counter[str]:
    """The instructions of one `multiply` or `square` of an action, with its loops and calls followed."""
    lines = kernel.multiplier(multiplier, name)
    counts = opcodes(lines)
    tiles = kernel.bits // 512

    def add(pattern: str, calls: int) -> None:
        counts.update(times(opcodes(kernel.function(pattern)), calls))

    if multiplier == "integer":
        for body in loops(lines):
            counts += times(opcodes(body), tiles - 1)  # A pass of the reduction gives 512 bits.
        if tiles > 2:
            add("outlined_square<" if name == "square" else "outlined_product<", 3)
    elif tiles > 1:
        for level in range(tiles.bit_length()):
            add(f"::karatsuba<{10 * tiles >> level}, {str(name == 'square').lower()}>$", 3**level)
        add("::clear_lowest_tile$", tiles)  # As for a p + 1 with no zero tiles.
        add("::add_tile$", tiles * (tiles - 1))
    return counts


def in_pipe(counts: Counter[str], multiplier: str) -> int:
    return sum(count for opcode, count in counts.items() if PIPE[multiplier].match(opcode))
