"""The machine code that ptxas made. The budgets are a little above today's counts."""

import re
from functools import cache

import pytest

from conftest import BUILD
from gpu_model import warps_per_sm
from sass import Kernels, executed, in_pipe, loops, opcodes

# Whatever depends on a predicate or on a computed target. Before sm_90, a long loop ends in a call.
BRANCH = re.compile(r"\b(BRX|JMX)\b|\bBRA\S* +!?U?P|@!?U?P\d +(BRA|JMP|RET|EXIT|LD|ST|CALL)")
ARCHITECTURES = [80, 86, 89, 90, 100, 120]
PRODUCTS = r"::(multiply|square|karatsuba<.*>|montgomery_by_tiles|add_tile)$"
COMPLEX_PRODUCTS = r">::(set_product|set_square|product|real_part|multiply_onto)$"
SUMS = r"(>::(add|add_for_product|subtract|subtract_if_at_least<.>)|ptx::blend<.*>)$"
# The instructions of a product, and those of them that multiply.
BUDGETS = {
    ("integer", 512): (690, 512),
    ("integer", 1024): (3000, 2048),
    ("integer", 2048): (19500, 8192),
    ("fp64", 512): (1225, 606),
    ("fp64", 1024): (5050, 2112),
    ("fp64", 2048): (18300, 7524),
}

pytestmark = pytest.mark.usefixtures("cuda_object")
every_kernel = pytest.mark.parametrize(("multiplier", "bits"), BUDGETS)


@cache
def kernels(multiplier, architecture=90, of_chains=False):
    found = Kernels(BUILD, multiplier, of_chains)
    if architecture not in found.architectures:
        pytest.skip(f"this build has no code for sm_{architecture}")
    return found.for_architecture(architecture)


def matching(kernel, pattern):
    return {name: lines for name, lines in kernel.functions.items() if re.search(pattern, name)}


def count(pattern, lines):
    return sum(bool(re.search(pattern, line)) for line in lines)


@every_kernel
def test_products_and_squares_keep_to_their_budgets(multiplier, bits):
    product, square = (
        executed(kernels(multiplier)[bits], multiplier, bits, n) for n in ("multiply", "square")
    )
    most, multiplies = BUDGETS[multiplier, bits]
    assert in_pipe(product, multiplier) == multiplies
    assert product.total() <= most
    assert 0.7 * multiplies < in_pipe(square, multiplier) <= 0.85 * multiplies
    assert square.total() <= 0.85 * product.total()


@every_kernel
def test_no_multiplier_spills(multiplier, bits):
    kernel = kernels(multiplier)[bits]
    bodies = list(matching(kernel, PRODUCTS).values())
    assert len(bodies) >= 2
    if multiplier == "fp64":
        bodies += loops(kernel.primitive("dot"))
    assert sum(count("Spill", lines) for lines in bodies) == 0


@every_kernel
def test_registers_leave_room_for_warps(multiplier, bits):
    assert warps_per_sm(kernels(multiplier)[bits]) >= (12 if bits == 512 else 8)


def check_branches(kernel, bits):
    for name, lines in matching(kernel, PRODUCTS).items():
        assert count(BRANCH, lines) == len(loops(lines)) <= (0 if bits <= 512 else 4), name
    sums = matching(kernel, SUMS)
    assert len(sums) >= 3
    for name, lines in sums.items():
        assert opcodes(lines).total() > 16
        assert count(BRANCH, lines) == 0, name


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@every_kernel
def test_primitives_branch_only_to_loop_over_rows(multiplier, bits, architecture):
    check_branches(kernels(multiplier, architecture)[bits], bits)


@pytest.mark.parametrize("architecture", [80, 90, 100, 120])
@pytest.mark.parametrize("multiplier", ["integer", "fp64"])
def test_so_do_those_of_chains(multiplier, architecture):
    by_bits = kernels(multiplier, architecture, of_chains=True)
    assert by_bits
    for bits, kernel in by_bits.items():
        check_branches(kernel, bits)
        products = matching(kernel, COMPLEX_PRODUCTS)
        assert len(products) >= 2
        assert [name for name, lines in products.items() if count(BRANCH, lines)] == []


def test_the_patterns_do_find_branches_and_spills():
    lines = kernels("integer")[2048].function(r"SqrtVelu<.*>::apply$")
    assert count(BRANCH, lines) > 0
    assert count("Spill", lines) > 0
