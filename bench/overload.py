"""Offers a server ten times its capacity, and compares its useful answers with its peak.

The server computes on one thread, which leaves a second core for gRPC and for the load itself.
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from program import Build, figure, table


def overload(build: Build, seconds: int = 300) -> str:
    with build.server_process("--threads", 1) as (address, process), ThreadPoolExecutor() as pool:

        def load(*options: object) -> dict[str, Any]:
            report = build.run("load", "--server", address, "--params", "ctidh-512", "--json", *options)
            stage: dict[str, Any] = json.loads(report)["stages"][0]
            return stage

        peak = load("--concurrency", 256, "--seconds", 15)["items_per_second"]
        running = pool.submit(load, "--rate", round(10 * peak), "--seconds", seconds, "--timeout-ms", 1000)
        memory = []
        while not running.done():
            time.sleep(1)
            memory.append(int(Path(f"/proc/{process}/statm").read_text().split()[1]) / 256)
        stage = running.result()

    useful = stage["items_per_second"]
    rows = [
        ["Peak rate, in a closed loop", f"{figure(peak)} a second"],
        [f"Offered for {seconds} s, with deadlines of 1 s", f"{stage['sent'] / seconds:,.0f} a second"],
        [
            "Right answers in time",
            f"{figure(useful)} a second, or {useful / peak:.0%} of the peak",
        ],
        ["Late; failed; wrong", f"{stage['late']}; {stage['failed']}; {stage['wrong']}"],
        [
            "Time to refuse the rest: median, 99th percentile",
            "{p50:.2f} ms, {p99:.2f} ms".format(**stage["refusal_ms"]),
        ],
        ["The server's memory after 10 s, and at most", f"{memory[10]:.1f} MiB, {max(memory):.1f} MiB"],
    ]
    return table(["`ctidh-512`, one item to a call", ""], rows)
