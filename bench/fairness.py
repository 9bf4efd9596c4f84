"""Times a lone derive beside one other call on a server of one thread, and the other's end when cancelled."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from program import Build, table
from walks import Walks

SECONDS_BESIDE = 4


def other_calls(build: Build) -> dict[str, tuple[list[str], str]]:
    """The arguments and the input of commands that would each run for much longer than they are given."""
    private, public = build.key_pairs("ctidh-512", 1)[0]
    degree, basis = Walks(build, "p765", 1).torsion(1)
    points = build.run(
        "chain", "--field", "p765", "--degree", degree, stdin=f"- 0x1 {basis} {basis}"
    ).split()[1]
    return {
        "`derive`, `ctidh-512`": (["derive", "--params", "ctidh-512"], f"{private} {public}\n" * 10_000),
        "`act --bound 127`, `ctidh-512`": (
            ["act", "--params", "ctidh-512", "--bound", "127"],
            ("0," * 73 + "1\n") * 1000,
        ),
        "`act --bound 127`, `ctidh-2048`": (
            ["act", "--params", "ctidh-2048", "--bound", "127"],
            ("0," * 230 + "1\n") * 128,
        ),
        "`keygen`, `ctidh-2048`": (["keygen", "--params", "ctidh-2048", "--count", "1000"], ""),
        "`keygen`, `derandomized-2048`": (["keygen", "--params", "derandomized-2048", "--count", "1000"], ""),
        "`dual`, `p765`": (["dual", "--field", "p765", "--degree", degree], f"- 0x1 {points}\n" * 10_000),
        "`chain` of degree p + 1, `p257`": (
            ["chain", "--field", "p257", "--degree", Walks(build, "p257", 0).torsion(0)[0]],
            "- 0x1\n" * 1000,
        ),
    }


@contextmanager
def lone_derive(build: Build, address: str) -> Iterator[Callable[[], float]]:
    """A function that gives the milliseconds of one."""
    line = " ".join(build.key_pairs("ctidh-512", 1)[0])
    command = [build.path(), "derive", "--params", "ctidh-512", "--server", address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def milliseconds() -> float:
            time.sleep(0.03)
            start = time.perf_counter()
            print(line, file=process.stdin, flush=True)
            if process.stdout is None or process.stdout.readline().startswith("error"):
                raise RuntimeError("the lone derive failed")
            return 1000 * (time.perf_counter() - start)

        yield milliseconds


def milliseconds_until_idle(pid: int) -> float:
    """Until the last moment before a fifth of a second in which the process used next to no CPU."""

    def used() -> int:
        return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))

    start = last_busy = time.perf_counter()
    while time.perf_counter() - last_busy < 0.2:
        before = used()
        time.sleep(0.01)
        if used() - before > 2e6:
            last_busy = time.perf_counter()
    return 1000 * (last_busy - start)


def fairness(build: Build) -> str:
    with build.server_process("--threads", 1) as (address, pid), lone_derive(build, address) as lone:
        idle = [lone() for _ in range(40)][10:]
        rows: list[list[object]] = [["Nothing", statistics.median(idle), max(idle), ""]]
        for name, (arguments, lines) in other_calls(build).items():
            with tempfile.TemporaryFile("w+") as stdin:
                print(lines, file=stdin, flush=True)
                stdin.seek(0)
                command = [build.path(), *arguments, "--server", address]
                with subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL) as other:
                    end, beside = time.perf_counter() + SECONDS_BESIDE, []
                    while time.perf_counter() < end:
                        beside.append(lone())
                    if other.poll() is not None:
                        raise RuntimeError(f"{name} ended too soon")
                    other.kill()
            rows.append([name, statistics.median(beside), max(beside), f"{milliseconds_until_idle(pid):.0f}"])
    return table(
        ["Beside", "A lone `derive`: median, ms", "At most", "Cancelling frees the core after, ms"], rows
    )
