"""The command and the bundle on simulated GPUs."""

import re
import subprocess

import pytest

from conftest import BUILD, ROOT, VECTORS, derive_lines, warpside

CASES = VECTORS["ctidh-511"]["exchanges"]
DERIVE = ["derive", "--params", "ctidh-511", "--backend", "cuda"]


def test_the_command_gives_the_right_bytes(cudasim):
    case = VECTORS["csidh-512"]["exchanges"][0]
    arguments = ["derive", "--params", "csidh-512", "--backend", "cuda"]
    assert warpside(*arguments, stdin=derive_lines([case]), under=cudasim).lines == [case["shared"]]


def test_several_gpus_share_the_work(cudasim):
    done = warpside(
        *DERIVE, "--max-batch", 1, stdin=derive_lines(CASES), under=cudasim, env={"CUDASIM_DEVICES": "3"}
    )
    assert done.lines == [case["shared"] for case in CASES]


def test_the_lanes_of_a_warp_never_part(cudasim):
    # Different keys, peers and luck in every lane, and some invalid peers.
    cases = [case | ({"peer": "01" * 64} if i % 7 == 3 else {}) for i, case in enumerate(CASES * 4)]
    done = warpside(*DERIVE, stdin=derive_lines(cases), under=[*cudasim, "--stats"], status=1)
    assert [line == case["shared"] for line, case in zip(done.lines, cases, strict=True)] == [
        i % 7 != 3 for i in range(32)
    ]
    divergent = dict(re.findall(r"(advance_round|write_keys).*\n.*divergent warps (\d+) of", done.errors))
    assert divergent["advance_round"] == "0"
    assert divergent["write_keys"] != "0", "the count does notice lanes that part"


@pytest.mark.parametrize("fault", ["launch:1", "launch:4", "launch:13", "malloc:1", "malloc:3", "malloc:10"])
def test_a_failing_gpu_gives_errors_and_no_curves(cudasim, fault):
    done = warpside(
        *DERIVE, stdin=derive_lines(CASES[:2]), under=cudasim, env={"CUDASIM_FAIL": fault}, status=1
    )
    assert [line[:22] for line in done.lines] == ["error: CUDA failed to "] * 2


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
    for words in (
        "SIMULATED",
        "IMAD.WIDE:",
        "FP64 FMA:",
        "[  PASSED  ] 2",
        "in process",
        "through gRPC",
        "Every step passed",
    ):
        assert words in report
    broken = subprocess.run(
        ["env", "CUDASIM_FAIL=launch:1", *cudasim, bundle / "gpu-check", "--small"], cwd=tmp_path
    )
    assert broken.returncode == 1
