"""Times Warpside beside other implementations, turn by turn on one core."""

import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import highctidh

from program import Build, one_core, table

SIZES = (511, 512, 1024, 2048)
TURNS = 3


def highctidh_milliseconds(size: int, operation: str) -> float:
    """Its `blind()` validates the peer, as our `derive` does."""
    peer = highctidh.ctidh(size)
    keys = [peer.generate_secret_key() for _ in range(4)]
    curve = peer.derive_public_key(keys[0])
    calls, start = 0, time.perf_counter()
    while time.perf_counter() - start < 1.5:
        if operation == "derive":
            peer.blind(keys[calls % len(keys)], curve)
        else:
            peer.validate(curve)
        calls += 1
    return 1000 * (time.perf_counter() - start) / calls


def medians(contestants: Sequence[Callable[[], float]]) -> list[float]:
    with one_core():
        turns = [[contestant() for contestant in contestants] for _ in range(TURNS)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def against_highctidh(build: Build, operation: str, backends: Sequence[str], alone: bool = False) -> str:
    """Milliseconds for a job, and how many times as fast as highctidh that is."""
    rows = []
    for size in SIZES:

        def ours(backend: str, size: int = size) -> float:
            options = ["--threads", 1, "--backend", backend, "--operation", operation]
            if alone:
                options += ["--call-size", 1, "--concurrency", 1]
            jobs = 256 if size < 2048 else 64
            if alone or backend == "portable":
                jobs //= 16
            elif backend == "avx2":
                jobs = 64
            return build.milliseconds(f"ctidh-{size}", jobs, *options)

        theirs, *times = medians(
            [partial(highctidh_milliseconds, size, operation), *(partial(ours, name) for name in backends)]
        )
        rows.append([f"`ctidh-{size}`", theirs, *(cell for t in times for cell in (t, f"{theirs / t:.1f}"))])
    head = [cell for name in backends for cell in (f"`{name}`, ms", "Ratio")]
    return table(["Set", "highctidh, ms", *head], rows)


def against_avx_csidh(build: Build, folder: Path) -> str:
    """Its `ht_csidh` runs 1,102 packs of eight actions, and its `ll_csidh` 1,104 single ones."""
    names, rows = ["ctidh-511", "ctidh-512", "csidh-512", "simba-512"], []
    for label, program, actions, jobs, options in (
        ("In batches", "ht_csidh", 1102 * 8, 256, []),
        ("One by one", "ll_csidh", 1104, 16, ["--call-size", "1", "--concurrency", "1"]),
    ):
        with one_core():
            start = time.perf_counter()
            subprocess.run([folder / program], stdout=subprocess.DEVNULL, check=True)
            theirs = 1000 * (time.perf_counter() - start) / actions
        times = medians([partial(build.milliseconds, name, jobs, "--threads", 1, *options) for name in names])
        rows.append([label, theirs, *(f"{theirs / t:.1f}" for t in times)])
    return table(["", "AVX-CSIDH, ms", *(f"Ratio for `{name}`" for name in names)], rows)
