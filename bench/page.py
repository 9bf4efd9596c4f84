"""Measures this machine, which needs AVX-512 IFMA, and rewrites the figures of the performance page.

Each block of figures stands between `<!-- NAME -->` and `<!-- end -->`, there and in the README.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import figures
import gpu_model
import large_primes
import peers
import walks
import wide_sets
from fairness import fairness
from languages import every_language
from overload import overload
from program import Build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "docs/performance.md", ROOT / "README.md"]
WITHOUT_IFMA = ["avx2", "portable"]


def blocks(
    build: Build, avx_csidh: Path | None, sidh: Path | None, secsidh: Path | None, cudasim: Path | None
) -> dict[str, Callable[[], str]]:
    found: dict[str, Callable[[], str]] = {
        "derive": lambda: peers.against_highctidh(build, "derive", ["avx512"]),
        "derive-without-ifma": lambda: peers.against_highctidh(build, "derive", WITHOUT_IFMA),
        "validate": lambda: peers.against_highctidh(build, "validate", ["avx512"]),
        "alone": lambda: peers.against_highctidh(build, "derive", ["avx512"], alone=True),
        "plain-plans": lambda: wide_sets.plain_plans(build),
        "limit": lambda: figures.limit(build),
        "batches": lambda: figures.batch_sizes(build, ROOT / "docs/batch-size.svg"),
        "interfaces": lambda: figures.interfaces_of_derive(build),
        "languages": lambda: every_language(build),
        "scaling": lambda: figures.scaling(build),
        "public-vectors": lambda: figures.public_vectors(build),
        "overload": lambda: overload(build),
        "fairness": lambda: fairness(build),
        "host": lambda: figures.host_capacity(build),
        "fields": lambda: figures.fields(build, ["avx512", "avx512-lone"]),
        "fields-without-ifma": lambda: figures.fields(build, WITHOUT_IFMA),
        "jacobi": lambda: figures.jacobi(build),
        "velu": lambda: figures.velu(build),
        "timing": lambda: figures.fixed_against_random(build),
        "chains": lambda: walks.every_field(build),
        "chains-without-ifma": lambda: walks.on_backends(build, WITHOUT_IFMA),
        "compression": lambda: walks.compression(build, ["avx512"]),
        "compression-without-ifma": lambda: walks.compression(build, WITHOUT_IFMA),
        "large-primes": lambda: large_primes.whole_degrees(build),
        "large-degree": lambda: large_primes.growth(build, ROOT / "docs/large-degree.svg"),
        "chain-interfaces": lambda: walks.interfaces(build),
    }
    if sidh:
        found["pqcrypto-sidh"] = lambda: walks.against_pqcrypto_sidh(build, sidh)
    if secsidh:
        found["secsidh"] = lambda: wide_sets.against_secsidh(build, secsidh)
    if avx_csidh:
        found["avx-csidh"] = lambda: peers.against_avx_csidh(build, avx_csidh)
    if (build.folder / "bin/gpu_rates").exists():
        found["gpu-products"] = lambda: gpu_model.multipliers_table(build)
    if cudasim:
        found["gpu-actions"] = lambda: gpu_model.actions_table(build, cudasim, [512, 1024, 2048])
    return found


def with_block(page: str, name: str, text: str) -> str:
    before, mark, rest = page.partition(f"<!-- {name} -->\n")
    return f"{before}{mark}\n{text}\n{rest[rest.index('<!-- end -->') :]}" if mark else page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--avx-csidh", type=Path, metavar="FOLDER", help="a build of it, to measure it too")
    parser.add_argument(
        "--pqcrypto-sidh", type=Path, metavar="FOLDER", help="a build of it, to measure it too"
    )
    parser.add_argument(
        "--secsidh", type=Path, metavar="LIBRARY", help="as a shared library, to measure it too"
    )
    parser.add_argument("--cudasim", type=Path, help="the simulator, to count a GPU's actions too")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="the blocks to measure (default: all)")
    options = parser.parse_args()
    available = blocks(
        Build(options.build), options.avx_csidh, options.pqcrypto_sidh, options.secsidh, options.cudasim
    )
    if unknown := set(options.only or []) - set(available):
        parser.error(f"cannot measure {', '.join(sorted(unknown))}; the blocks are {', '.join(available)}")

    for name in options.only or available:
        text = available[name]()
        print(f"{name}\n\n{text}", flush=True)
        for page in PAGES:
            page.write_text(with_block(page.read_text(), name, text))


if __name__ == "__main__":
    main()
