"""Which GPUs a build is for. A script stands in for nvidia-smi."""

import shutil
import subprocess

import pytest

from conftest import ROOT

ALL = "80;86;90;100;120"


def architectures(folder, setting, listing=None, for_other_machines="OFF"):
    if listing is not None:
        (folder / "nvidia-smi").write_text(f"#!/bin/sh\n{listing}\n")
        (folder / "nvidia-smi").chmod(0o755)
    (folder / "ask.cmake").write_text(
        f"""cmake_minimum_required(VERSION 3.22)
        include("{ROOT}/cmake/GpuArchitectures.cmake")
        warpside_gpu_architectures(numbers "{setting}" {for_other_machines})
        message("${{numbers}}")"""
    )
    command = [shutil.which("cmake"), "-P", folder / "ask.cmake"]
    return subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True).stderr.strip()


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        (None, ""),
        ("echo 9.0; echo 9.0", "90"),
        ("echo 7.5; echo 12.0; echo 8.6", "120;86"),
        ("echo 'Failed to initialize NVML: library version 580.6'; exit 18", ""),
    ],
)
def test_by_default_they_are_the_cards_present(tmp_path, listing, expected):
    assert architectures(tmp_path, "present", listing) == expected


def test_a_package_has_all_unless_some_are_named(tmp_path):
    assert architectures(tmp_path, "present", "echo 9.0", for_other_machines="ON") == ALL
    assert architectures(tmp_path, "all") == ALL
    assert architectures(tmp_path, "80;90", for_other_machines="ON") == "80;90"


def test_a_mistyped_one_is_refused(tmp_path):
    assert "WARPSIDE_GPUS is 'sm_90'" in architectures(tmp_path, "sm_90")
