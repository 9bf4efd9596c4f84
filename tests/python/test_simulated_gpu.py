"""The command and the bundle on simulated GPUs.

The integer multiplier runs all 32 lanes for a single job, so the tests that are about the host take FP64.
"""

import re
import subprocess
from pathlib import Path

import pytest

from conftest import BUILD, CASES, ROOT, VECTORS, derive_lines, serving, untuned, warpside
from gpu_model import count_action
from program import Build
from test_chains import Field, check_images
from test_large_primes import UP_TO_41843

DERIVE = ["derive", "--params", "ctidh-511", "--backend", "cuda", *untuned("fp64")]


def secrets(cases):
    return [case["shared"] for case in cases]


def test_the_command_gives_the_right_bytes(cudasim):
    """With the default slice, the simulator is so slow that every round pauses many times."""
    arguments = ["derive", "--params", "ctidh-511", "--backend", "cuda", "--gpu-multiplier", "integer"]
    done = warpside(*arguments, "--max-batch", 16, stdin=derive_lines(CASES), under=[*cudasim, "--stats"])
    assert done.lines == secrets(CASES)
    assert "mma, ldmatrix" in done.errors


def test_so_does_a_server(cudasim):
    cases = VECTORS["ctidh-512"]["exchanges"]
    with serving("--backend", "cuda", *untuned("mixed"), sets="ctidh-512", under=cudasim) as server:
        done = warpside(
            "derive", "--params", "ctidh-512", "--server", server.address, stdin=derive_lines(cases)
        )
    assert done.lines == secrets(cases)


def test_a_gpu_leaves_primes_in_the_millions_to_the_cpus(cudasim):
    arguments = ["chain", "--field", "p257", "--degree", "3726787"]
    refused = warpside(*arguments, "--backend", "cuda", stdin="- 0x5\n", under=cudasim, status=1)
    assert "leaves a degree with a prime in the millions to the CPUs" in refused.lines[0]
    beside_cpus = warpside(*arguments, "--require-gpu", stdin="- 0x5\n", under=cudasim)
    assert beside_cpus.lines == warpside(*arguments, "--backend", "portable", stdin="- 0x5\n").lines


def test_chains_with_large_primes_and_many_pauses_equal_plain_velu(cudasim):
    field = Field("p257", "--backend", "cuda", "--gpu-block", 64, "--gpu-slice-ms", 1, under=cudasim)
    for case in UP_TO_41843:
        check_images(field, case)


def test_a_gpu_without_room_for_4096_bits_still_serves_the_rest(cudasim):
    """Two simulated SMs need 560 MiB for those stacks, and 130 for those of 512 bits."""
    options = ["--backend", "cuda", *untuned("fp64"), "--max-batch", 1]
    with serving(
        *options, sets="ctidh-511,secsidh-4096", under=cudasim, env={"CUDASIM_MEMORY": "400"}
    ) as server:
        remote = ["--server", server.address, "--patience-s", 0]
        done = warpside("derive", "--params", "ctidh-511", *remote, stdin=derive_lines(CASES[:1]))
        assert done.lines == secrets(CASES[:1])
        assert (
            "no working device takes"
            in warpside("keygen", "--params", "secsidh-4096", *remote, status=1).lines[0]
        )


def test_several_gpus_share_the_work(cudasim):
    done = warpside(
        *DERIVE, "--max-batch", 1, stdin=derive_lines(CASES), under=cudasim, env={"CUDASIM_DEVICES": "3"}
    )
    assert done.lines == secrets(CASES)


def test_the_multiplier_the_registers_and_the_block_are_measured_unless_they_are_given(cudasim):
    def notice(*options):
        arguments = ["bench", "--params", "ctidh-511", "--operation", "keygen", "--jobs", 1, "--max-batch", 1]
        errors = warpside(
            *arguments, "--backend", "cuda", "--gpu-multiplier", "fp64", *options, under=cudasim
        ).errors
        chosen, *tried = re.findall(r"with the fp64 multiplier, (\d+) registers and blocks of (\d+)", errors)
        return chosen, tried

    chosen, tried = notice()
    assert chosen in tried
    assert notice("--gpu-registers", 168, "--gpu-block", 96) == (("168", "96"), [])


@pytest.mark.parametrize(
    ("multiplier", "multiplies", "loaded", "stored"),
    [("integer", 90e6, 30e6, 12e6), ("fp64", 240e6, 30e6, 13e6)],
)
def test_an_action_keeps_to_its_budgets_with_its_lanes_in_step(
    cudasim, multiplier, multiplies, loaded, stored
):
    action = count_action(Build(BUILD), Path(cudasim[1]), multiplier, "ctidh-512")
    assert 0.8 * multiplies < action.multiplies < multiplies
    assert 0.5 * loaded < action.bytes_loaded < loaded
    assert 0.5 * stored < action.bytes_stored < stored
    # In the last rounds some lanes end, or are spare, and the count does notice that they part.
    assert action.launches / 2 < action.launches_in_step < action.launches


FAULTS = ["launch:1", "launch:4", "launch:13", "launch:20", "malloc:1", "malloc:3", "malloc:6", "malloc:12"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_gpus_jobs_are_rerun_on_another(cudasim, fault):
    environment = {"CUDASIM_FAIL": fault, "CUDASIM_DEVICES": "2"}
    done = warpside(*DERIVE, stdin=derive_lines(CASES[:2]), under=cudasim, env=environment)
    assert done.lines == secrets(CASES[:2])
    assert "warpside: a cuda device has failed, and others take its jobs: CUDA failed to " in done.errors


def test_the_last_gpu_to_fail_gives_errors_and_no_curves(cudasim):
    done = warpside(
        *DERIVE, stdin=derive_lines(CASES[:2]), under=cudasim, env={"CUDASIM_FAIL": "launch:20"}, status=1
    )
    assert [line[:44] for line in done.lines] == ["error: every GPU has failed: CUDA failed to "] * 2


def test_a_moved_bundle_checks_the_gpu(cudasim, tmp_path):
    subprocess.run([ROOT / "scripts/bundle", BUILD, tmp_path / "made"], check=True)
    bundle = (tmp_path / "made").rename(tmp_path / "moved here")
    libraries = subprocess.run(
        ["ldd", bundle / "bin/warpside"], capture_output=True, text=True, check=True
    ).stdout
    outside = {
        line.split(".so")[0].strip()
        for line in libraries.splitlines()
        if "=> /" in line and "moved here" not in line
    }
    assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libresolv", "libstdc++", "libgcc_s"}

    subprocess.run([*cudasim, bundle / "gpu-check", "--small"], cwd=tmp_path, check=True)
    report = (tmp_path / "gpu-check-report.txt").read_text()
    in_order = [
        "SIMULATED",
        "derives a second through gRPC",
        "start-up",
        "device memory",
        "kernel-only",
        "IMAD.WIDE:",
        "FP64 FMA:",
        "[  PASSED  ] 1",
        "-- 1 skipped",
        "1 chains in",
        "skipped: GpuWiping.SharedMemory",
        "Nothing failed",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), report, re.DOTALL)
    broken = subprocess.run(
        ["env", "CUDASIM_FAIL=launch:1", *cudasim, bundle / "gpu-check", "--small"], cwd=tmp_path
    )
    assert broken.returncode == 1
