"""Times Warpside beside highctidh's assembly, turn by turn on one core, and prints a table.

Both sides validate the peer's key: Warpside's `derive` stands against highctidh's `blind()`.
Run it with `make bench`, which builds the assembly; highctidh's wheel is five times slower.
"""

import argparse
import json
import os
import statistics
import subprocess
import time

import highctidh

# Our set, the size of the peer's CTIDH, and our jobs in a turn.
ROWS = [
    ("ctidh-511", 511, 256),
    ("ctidh-512", 512, 256),
    ("ctidh-1024", 1024, 128),
    ("ctidh-2048", 2048, 64),
    ("csidh-512", 512, 256),
]


def peer_milliseconds(size: int, operation: str, seconds: float) -> float:
    peer = highctidh.ctidh(size)
    keys = [peer.generate_secret_key() for _ in range(4)]
    curve = peer.derive_public_key(keys[0])
    calls, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        if operation == "derive":
            peer.blind(keys[calls % len(keys)], curve)
        else:
            peer.validate(curve)
        calls += 1
    return 1000 * (time.perf_counter() - start) / calls


def our_milliseconds(options: argparse.Namespace, name: str, jobs: int) -> float:
    command = [options.warpside, "bench", "--json", "--threads", "1", "--backend", options.backend]
    command += ["--params", name, "--operation", options.operation, "--jobs", str(options.jobs or jobs)]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return 1000 / float(report["jobs_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpside", help="the program")
    parser.add_argument("--backend", default="avx512")
    parser.add_argument("--operation", choices=["derive", "validate"], default="derive")
    parser.add_argument("--jobs", type=int, help="in each of our turns (default: 64 to 256, by size)")
    parser.add_argument("--turns", type=int, default=3, help="the table gives their median")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    print("| Set | Warpside, ms | highctidh, ms | Ratio |\n|---|---|---|---|")
    for name, size, jobs in ROWS:
        turns = [
            (our_milliseconds(options, name, jobs), peer_milliseconds(size, options.operation, 2))
            for _ in range(options.turns)
        ]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        note = "" if name.startswith("ctidh") else f" (CTIDH-{size})"
        print(f"| `{name}` | {ours:.3g} | {theirs:.3g}{note} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
