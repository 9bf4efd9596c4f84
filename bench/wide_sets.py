"""The secsidh sets beside secsidh itself, and loaded sets beside those that are built in."""

import ctypes
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

from peers import medians
from program import Build, table

SETS = Path(__file__).parents[1] / "params/sets"
THEIR_NAMES = {"secsidh-2048": "2047m1l226", "secsidh-4096": "4095m27l262"}
PLANNED = ["ctidh-512", "csidh-512", "simba-512-positive", "simba-512-dummy-free", "ctidh-1024", "csidh-1024"]
PLANNED += ["ctidh-2048", "derandomized-2048", "secsidh-2048", "secsidh-4096"]


def secsidh_milliseconds(build: Build, library: ctypes.CDLL, name: str) -> float:
    """Its `derive` validates the peer and hashes the secret, which must be ours."""
    (private, _), (_, peer) = build.key_pairs(name, 2)
    secret = ctypes.create_string_buffer(len(peer) // 2)
    derive = library[f"secsidh_CTIDH{THEIR_NAMES[name]}_derive"]
    start = time.perf_counter()
    derive(secret, bytes.fromhex(peer), bytes.fromhex(private))
    milliseconds = 1000 * (time.perf_counter() - start)
    if (
        build.run("derive", "--params", name, "--shake256", stdin=f"{private} {peer}").strip()
        != secret.raw.hex()
    ):
        raise RuntimeError(f"secsidh gives another secret in {name}")
    return milliseconds


def peak_mebibytes(build: Build, name: str, threads: int) -> float:
    """With a full pack on each thread."""
    return build.peak_mebibytes(
        "keygen", "--params", name, "--count", 8 * threads, "--max-batch", 8, "--threads", threads
    )


def against_secsidh(build: Build, path: Path) -> str:
    library, rows = ctypes.CDLL(str(path.resolve())), []
    for name in THEIR_NAMES:
        theirs, *times = medians(
            [
                partial(secsidh_milliseconds, build, library, name),
                partial(build.milliseconds, name, 32, "--threads", 1),
                partial(build.milliseconds, name, 1, "--threads", 1),
            ]
        )
        memory = (peak_mebibytes(build, name, 3) - peak_mebibytes(build, name, 1)) / 2
        rows.append(
            [f"`{name}`", theirs, *(cell for t in times for cell in (t, f"{theirs / t:.1f}")), memory]
        )
    return table(
        ["Set", "secsidh, ms", "32 jobs, ms each", "Ratio", "One job, ms", "Ratio", "MiB for a worker"], rows
    )


def plain_plans(build: Build) -> str:
    """A built-in set's file has no plan, so a copy of it gets the plain one."""

    def operations(name: str, *options: object) -> float:
        report = build.bench(name, 16, "--operations", *options)
        return float(report["multiplications"] + report["squarings"])

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in PLANNED:
            copy = Path(folder, "copy.json")
            shutil.copy(SETS / f"{name}.json", copy)
            ratio = operations("copy", "--params-file", copy) / operations(name)
            rows.append([f"`{name}`", f"{ratio:.2f}"])
    return table(["A copy of", "Products with the plain plan, against the planner's"], rows)
