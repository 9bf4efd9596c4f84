"""Real exchanges on the integer multiplier of a simulated GPU. These take minutes each."""

import pytest

from conftest import VECTORS, derive_lines, serving, untuned, warpside

ON_GPU = ["--backend", "cuda", *untuned("integer")]


@pytest.mark.parametrize("name", ["ctidh-512", "ctidh-1024", "ctidh-2048"])
@pytest.mark.parametrize("through_grpc", [False, True])
def test_derive_gives_the_right_bytes(cudasim, name, through_grpc):
    cases = VECTORS[name]["exchanges"]

    def derive(*options, under=()):
        return warpside(
            "derive", "--params", name, *options, stdin=derive_lines(cases), under=under, seconds=3000
        )

    if through_grpc:
        with serving(*ON_GPU, sets=name, under=cudasim) as server:
            done = derive("--server", server.address)
    else:
        done = derive(*ON_GPU, under=cudasim)
    assert done.lines == [case["shared"] for case in cases]
