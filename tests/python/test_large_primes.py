"""Chains in p257, which has large primes. tests/data/large_primes.gp computed the expected values."""

import json
import math

import pytest

from conftest import ROOT, warpside
from quadratic import finite, negative
from test_chains import Field, check_images, options, server, value_of  # noqa: F401

KNOWN = json.loads((ROOT / "tests/data/large_primes.json").read_text())
P = 0x1E409D8D53CF3BEB65B5F41FB53B25EBEAF37761CD8BA996684150A40FFFFFFFF
IN_THE_MILLIONS = [
    case for case in KNOWN["walks"] if "3726787" in case["degree"] or "6548911" in case["degree"]
]
UP_TO_41843 = [case for case in KNOWN["walks"] if case not in IN_THE_MILLIONS]


@pytest.fixture
def field(options):  # noqa: F811
    return Field("p257", *options)


def test_the_degrees_are_p_plus_one_and_half_of_p_minus_one():
    field = Field("p257")
    assert (value_of(field.even), value_of(field.odd)) == (P + 1, (P - 1) // 2)


def test_walks_equal_plain_velu(field):
    assert len(UP_TO_41843) == 29 + 3
    for case in UP_TO_41843:
        check_images(field, case)


def test_the_whole_even_degree_equals_plain_velu(field):
    check_images(field, IN_THE_MILLIONS[-1])


@pytest.mark.parametrize("case", IN_THE_MILLIONS[:2], ids=lambda case: case["degree"])
def test_a_prime_in_the_millions_equals_plain_velu(case):
    check_images(Field("p257"), case)


def test_both_sides_of_a_b_sidh_exchange_agree():
    field = Field("p257")
    (_, _, alice), (_, _, bob) = field.scalars(field.even, 1), field.scalars(field.odd, 1)
    ((_, from_alice),) = field.run("chain", field.even, [["-", alice, field.odd_basis]])
    ((_, from_bob),) = field.run("chain", field.odd, [["-", bob, field.even_basis]])
    (shared,) = field.run("chain", field.even, [[from_bob, alice]])
    assert field.run("chain", field.odd, [[from_alice, bob]]) == [shared]
    assert field.run("chain", field.odd, [[from_alice, hex(int(bob, 16) - 1)]]) != [shared]


@pytest.mark.parametrize("degree", ["2", "11", "2^3*5^2*163*1181"])
def test_a_smaller_degree_takes_a_multiple_of_the_fixed_basis(field, degree):
    curve = field.data.curve
    basis = field.data.decode(bytes.fromhex(field.even_basis))
    p, q = (finite(curve.multiple(point, (P + 1) // value_of(degree))) for point in basis)
    given = field.text(p[0], q[0], finite(curve.add(p, negative(q)))[0])
    rows = [[scalar, 2 * field.odd_basis] for scalar in field.scalars(degree, 2)]
    fixed = field.run("chain", degree, [["-", *row] for row in rows], "--codomain")
    assert field.run("chain", degree, [[given, *row] for row in rows], "--codomain", "--split-prime") == fixed


def test_the_kernel_maps_to_the_identity_and_the_identity_stays(field):
    case = next(case for case in KNOWN["walks"] if value_of(case["degree"]) == 41843)
    row = ["".join(case["basis"]), "0x0", case["basis"][0] + field.identity + case["basis"][1]]
    ((_, images),) = field.run("chain", case["degree"], [row])
    assert images[: 2 * len(field.identity)] == 2 * field.identity
    assert not images.endswith(field.identity)


def test_a_basis_that_is_bad_at_one_prime_fails_alone(field):
    for case in KNOWN["bad_bases"]:
        degree = case["degree"]
        good = [["-", "0x5"]] if math.log10(int(degree)) < 6 else []
        *results, error = field.run("chain", degree, [*good, ["".join(case["basis"]), "0x5"]], status=1)
        assert case["cause"] in error, degree
        assert results == (field.run("chain", degree, good) if good else [])


@pytest.mark.parametrize(
    ("command", "degree", "cause"),
    [
        ("chain", "2*3", "divides neither"),
        ("chain", "11*31", "divides neither"),
        ("chain", "6548911^2", "divides neither"),
        ("chain", "6548912", "divides neither"),
        ("chain", "4294967297", "divides neither"),
        ("chain", str(P + 2), "divides neither"),
        ("chain", "5" * 1000, "divides neither"),
        ("dual", "5", "duals need"),
        ("compress", "2^32", "no primes but 2 and 3"),
    ],
)
def test_bad_options_are_refused_before_any_line(where, command, degree, cause):
    assert cause in warpside(command, "--field", "p257", "--degree", degree, *where, status=2).errors
