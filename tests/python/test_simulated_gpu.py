"""The command and the bundle on simulated GPUs."""

import re
import subprocess
from pathlib import Path

import pytest

from conftest import BUILD, CASES, ROOT, VECTORS, derive_lines, warpside
from gpu_model import count_action
from program import Build

DERIVE = [
    "derive",
    "--params",
    "ctidh-511",
    "--backend",
    "cuda",
    "--gpu-multiplier",
    "integer",
    "--gpu-block",
    64,
]


def test_the_command_gives_the_right_bytes(cudasim):
    case = VECTORS["csidh-512"]["exchanges"][0]
    arguments = ["derive", "--params", "csidh-512", "--backend", "cuda"]
    assert warpside(*arguments, stdin=derive_lines([case]), under=cudasim).lines == [case["shared"]]


def test_several_gpus_share_the_work(cudasim):
    done = warpside(
        *DERIVE, "--max-batch", 1, stdin=derive_lines(CASES), under=cudasim, env={"CUDASIM_DEVICES": "3"}
    )
    assert done.lines == [case["shared"] for case in CASES]


def test_the_multiplier_and_the_block_are_measured_unless_they_are_given(cudasim):
    def tried(*options):
        arguments = [
            "bench",
            "--params",
            "ctidh-511",
            "--operation",
            "validate",
            "--jobs",
            1,
            "--max-batch",
            32,
        ]
        errors = warpside(*arguments, "--backend", "cuda", *options, under=[*cudasim, "--stats"]).errors
        choice = re.search(r"in p512 with the (\w+) multiplier, in blocks of (\d+)", errors)
        return set(re.findall(r"advance_round<warpside::Fp<warpside::(\w+)", errors)), choice.groups()

    assert tried()[0] == {"Ptx", "Radix52"}
    assert tried("--gpu-multiplier", "fp64", "--gpu-block", 96) == ({"Radix52"}, ("fp64", "96"))


def test_the_lanes_of_a_warp_never_part(cudasim):
    """The simulator also counts a warp as divergent if it is not full, as in the last few rounds."""

    def whole_launches(arguments, stdin, status):
        errors = warpside(*arguments, stdin=stdin, under=[*cudasim, "--stats"], status=status).errors
        found = re.search(r"advance_round.*\n *launches (\d+).*divergent warps (\d+) of", errors)
        return int(found[1]) - int(found[2]), int(found[1])

    whole, launches = whole_launches(DERIVE, derive_lines(CASES * 4), 0)
    assert launches / 2 < whole
    peers = "".join(f"{'01' * 64 if i % 7 == 3 else case['peer']}\n" for i, case in enumerate(CASES * 4))
    assert whole_launches(["validate", *DERIVE[1:]], peers, 1)[0] >= 1
    assert whole_launches(DERIVE, derive_lines(CASES[:2]), 0)[0] == 0, "the count does notice lanes that part"


@pytest.mark.parametrize(
    ("multiplier", "most", "least_share"), [("integer", 212e6, 0.65), ("fp64", 240e6, 0.35)]
)
def test_an_action_keeps_to_its_budget(cudasim, multiplier, most, least_share):
    action = count_action(Build(BUILD), Path(cudasim[1]), multiplier, "ctidh-512")
    assert 0.8 * most < action.in_pipe < most
    assert action.multiplies > least_share * action.instructions


FAULTS = ["launch:1", "launch:4", "launch:13", "malloc:1", "malloc:3", "malloc:8"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_gpus_jobs_are_rerun_on_another(cudasim, fault):
    environment = {"CUDASIM_FAIL": fault, "CUDASIM_DEVICES": "2"}
    done = warpside(*DERIVE, stdin=derive_lines(CASES[:2]), under=cudasim, env=environment)
    assert done.lines == [case["shared"] for case in CASES[:2]]


def test_the_last_gpu_to_fail_gives_errors_and_no_curves(cudasim):
    done = warpside(
        *DERIVE, stdin=derive_lines(CASES[:2]), under=cudasim, env={"CUDASIM_FAIL": "launch:13"}, status=1
    )
    assert [line[:47] for line in done.lines] == ["error: every device has failed: CUDA failed to "] * 2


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
        "1 chains in",
        "in process",
        "through gRPC",
        "Every step passed",
    ):
        assert words in report
    broken = subprocess.run(
        ["env", "CUDASIM_FAIL=launch:1", *cudasim, bundle / "gpu-check", "--small"], cwd=tmp_path
    )
    assert broken.returncode == 1
