"""The measurements of Warpside alone that the performance page shows."""

import json
import os
import statistics
from collections.abc import Sequence
from pathlib import Path

from matplotlib import pyplot
from matplotlib.figure import Figure

import interfaces
from program import Build, one_core, table

BACKENDS = ("avx512", "avx2", "portable")
WIDTHS = (512, 1024, 2048, 4096)
NANOSECONDS = {"ns": 1, "us": 1000}


def kernel_nanoseconds(build: Build, pattern: str) -> dict[str, float]:
    with one_core():
        report = build.run(f"--benchmark_filter={pattern}", "--benchmark_format=json", name="kernel_bench")
    return {
        row["name"]: row["real_time"] * NANOSECONDS[row["time_unit"]]
        for row in json.loads(report)["benchmarks"]
    }


def fields(build: Build, backends: Sequence[str]) -> str:
    times = kernel_nanoseconds(build, f"^field/({'|'.join(backends)})/")
    operations = ("multiply", "square", "add", "dot8")
    rows = [
        [f"`{backend}`", bits, *(times[f"field/{backend}/p{bits}/{name}"] for name in operations)]
        for backend in backends
        for bits in WIDTHS
    ]
    return table(["Back end", "Bits", "Multiply", "Square", "Add", "A sum of 8 products"], rows)


def jacobi(build: Build) -> str:
    times = kernel_nanoseconds(build, "^field/.*/(multiply|character)")

    def in_products(field: str) -> float:
        return times[f"{field}/character"] / times[f"{field}/multiply"]

    rows = [
        [f"`{backend}`", *(in_products(f"field/{backend}/p{bits}") for bits in WIDTHS)]
        for backend in BACKENDS
        if f"field/{backend}/p512/multiply" in times
    ]
    return table(["Back end", *(f"{bits} bits" for bits in WIDTHS)], rows)


def velu(build: Build) -> str:
    rows = []
    for field, degree in (("p512", 29), ("p512", 101), ("p512", 587), ("p2048", 1459), ("p2048", 3413)):
        times = kernel_nanoseconds(build, f"^isogeny/avx512/{field}/{degree}/")
        by_method = {name.split("/")[-1].split("-")[0]: time / 1000 for name, time in times.items()}
        steps = max(times, key=len).split("-")[-1].replace("x", " by ")
        rows.append([field, degree, by_method["velu"], steps, by_method["table"], by_method["tree"]])
    return table(
        ["Field", "Degree", "Vélu", "Babies by giants", "With a table of powers", "With a remainder tree"],
        rows,
    )


def limit(build: Build) -> str:
    """A tile is 10 limbs, whose product takes 200 IFMA and whose square 110."""
    each = kernel_nanoseconds(build, "^instruction")["instruction/ifma"]
    rows = []
    for name, tiles, jobs in (("511", 1, 512), ("512", 1, 512), ("1024", 2, 256), ("2048", 4, 64)):
        with one_core():
            report = build.bench(f"ctidh-{name}", jobs, "--threads", 1, "--operations")
        karatsuba = 3 ** (tiles.bit_length() - 1)
        products = karatsuba * (200 * report["multiplications"] + 110 * report["squarings"])
        instructions = (products + (200 * tiles**2 + 2 * tiles) * report["reductions"]) / report["lanes"]
        least = instructions * each / 1e6
        rows.append(
            [f"`ctidh-{name}`", instructions / 1e6, least, f"{least * report['jobs_per_second'] / 1000:.0%}"]
        )
    return table(
        ["Set", "Millions of IFMA for a job", f"At {each:.3f} ns each, ms", "Share of the limit"], rows
    )


def save_plot(plot: Figure, picture: Path) -> None:
    plot.gca().grid(alpha=0.3)
    plot.gca().legend()
    with pyplot.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        plot.savefig(picture, metadata={"Date": None, "Creator": None})


def batch_sizes(build: Build, picture: Path) -> str:
    sizes = [1, 2, 4, 6, 8, 12, 16, 32, 64, 128, 256]
    plot, axes = pyplot.subplots(figsize=(7, 3.6), layout="constrained")
    for backend in BACKENDS:
        options = ["--backend", backend, "--threads", 1, "--concurrency", 1, "--max-batch", 256]
        with one_core():
            times = [
                build.milliseconds("ctidh-512", n * max(1, 24 // n), *options, "--call-size", n)
                for n in sizes
            ]
        axes.plot(sizes, [1000 / time for time in times], marker="o", label=backend)
    axes.set_xscale("log", base=2)
    ticks = [size for size in sizes if size.bit_count() == 1]
    axes.set_xticks(ticks, [str(size) for size in ticks])
    axes.set(xlabel="Jobs in a batch", ylabel="ctidh-512 secrets a second, one core", ylim=(0, None))
    save_plot(plot, picture)
    return f"![The rate of each CPU back end against the size of a batch]({picture.name})\n"


def interfaces_of_derive(build: Build) -> str:
    with build.server() as server:
        timings = [
            timing
            for name in ("ctidh-512", "ctidh-1024")
            for timing in interfaces.time_sizes(build, server, name, "derive", same_key=False, seconds=16)
        ]
    rows = [[f"`{t.name}`", f"{t.jobs:,}", t.library, t.command, t.grpc] for t in timings]
    return table(["Set", "Jobs", "Library, ms", "Command, ms", "gRPC, ms"], rows)


def scaling(build: Build) -> str:
    def rate(*options: object) -> float:
        return 1000 / build.milliseconds("ctidh-512", 1024, *options)

    turns = [(rate("--threads", 2), rate("--threads", 1)) for _ in range(3)]
    two, one = map(statistics.median, zip(*turns, strict=True))
    singly = ["--call-size", 1, "--concurrency"]

    def lone(*options: object) -> float:
        return float(
            build.bench("ctidh-511", 500, "--operation", "validate", *singly, 1, *options)[
                "median_latency_ms"
            ]
        )

    with build.server("--threads", 2) as server:
        added = lone("--server", server) - lone()
        calls = rate("--server", server, *singly, 256)
    ((private, _), (_, public)) = build.key_pairs("ctidh-511", 2)
    derive = ["derive", "--params", "ctidh-511"]
    few, many = (build.peak_mebibytes(*derive, stdin=f"{private} {public}\n" * n) for n in (1000, 100_000))
    rows = [
        ["Two threads against one, `ctidh-512`", f"{two / one:.2f} times"],
        ["256 one-item gRPC calls in flight, against the library, on the same cores", f"{calls / two:.0%}"],
        ["What an idle server adds to a lone call, at the median", f"{added:.2f} ms"],
        [
            "Peak memory of `derive` for 1,000 streamed lines, and for 100,000",
            f"{few:.1f} and {many:.1f} MiB",
        ],
    ]
    return table(["", f"With {len(os.sched_getaffinity(0))} cores"], rows)


def public_vectors(build: Build) -> str:
    options = ["--threads", 1, "--operation"]
    with one_core():
        secret = build.milliseconds("csidh-512", 64, *options, "act", "--bound", 15)
        public = build.milliseconds("csidh-512", 1000, *options, "act-public-vartime")
    return table(
        ["`act --bound 15`, ms a job", "`act-public-vartime`, ms a job", "Ratio"],
        [[secret, public, f"{secret / public:.1f}"]],
    )


def fixed_against_random(build: Build) -> str:
    rows = []
    runs = [("avx512", 8, 30_000), ("avx512", 1, 30_000), ("avx2", 4, 5_000), ("portable", 1, 5_000)]
    for backend, lanes, samples in runs:
        options = ["--backend", backend, "--params", "ctidh-512", "--samples", samples]
        with one_core():
            report = build.run(*options, "--jobs", lanes, name="timing_test")
        everything, fastest, _ = (line.split(": ")[1] for line in report.splitlines())
        rows.append([f"`{backend}`", lanes, f"{samples:,}", everything, fastest.split(", ")[-1]])
    return table(["Back end", "Jobs", "Samples", "All of them", "The fastest nine tenths"], rows)


def host_capacity(build: Build) -> str:
    def rate(*options: str) -> float:
        report = build.run("--params", "ctidh-512", "--stand-in", *options, name="stream_bench")
        return float(report.split()[1])

    with one_core():
        in_process = rate("--in-process")
    rows = [["The library, on one core", in_process], ["gRPC, with the client on the same two cores", rate()]]
    return table(["", "Derives a second"], rows)
