"""The machine code that ptxas made."""

import re
from functools import cache

import pytest

from conftest import BUILD
from gpu_model import warps_per_sm
from sass import Kernels, executed, in_pipe, loops, opcodes

# BRA.DIV, before a warp's collective instructions, asks only whether its lanes are together. Before sm_90, a
# long loop ends in a call.
JUMP = r"\b(BRX|JMX)\b|\bBRA(?!\.DIV)\S* +!?U?P|@!?U?P\d +(BRA(?!\.DIV)|JMP|RET|EXIT|CALL)"
# Whatever depends on a predicate or on a computed target.
BRANCH = rf"{JUMP}|@!?U?P\d +(LD|ST)"
ARCHITECTURES = [80, 86, 90, 100, 120]
PRODUCTS = (
    r"^In(Memory|Registers)<.*::(multiply|square|product_of|square_of)$|outlined_(product|square)<"
    r"|::(karatsuba<.*>|(clear|take)_lowest_tile|add_tile)$"
)
COMPLEX_PRODUCTS = r">::(set_product|set_square|product|real_part|multiply_onto)$"
SUMS = r"^InMemory<.*::(add|subtract|reduce|canonicalize)$|::add_for_product$|\bblend<"
# In registers, sums and selections are inline. These hold many, and have no branch of their own.
FORMULAS = r"::from_montgomery$|\b(assign_unless_collapsed|times_two|elligator)<"
# The most instructions that multiply, in a product and in a square, and the most instructions of a product.
BUDGETS = {
    ("integer", 512): (210, 155, 730),
    ("integer", 1024): (610, 450, 2100),
    ("integer", 2048): (1800, 1300, 6900),
    ("fp64", 512): (606, 471, 1225),
    ("fp64", 1024): (2112, 1707, 5050),
    ("fp64", 2048): (7524, 6309, 18300),
}

pytestmark = pytest.mark.usefixtures("cuda_object")
every_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)


@cache
def kernels(architecture=90, of_chains=False):
    found = Kernels(BUILD, of_chains)
    if architecture not in found.architectures:
        pytest.skip(f"this build has no code for sm_{architecture}")
    return found.for_architecture(architecture)


@cache
def branches_in_ptx(of_chains):
    return Kernels(BUILD, of_chains).branches_in_ptx()


def count(pattern, lines):
    return sum(bool(re.search(pattern, line)) for line in lines)


def test_there_is_a_kernel_for_each_budget_of_registers():
    assert [(kernel.bits, warps_per_sm(kernel)) for kernel in kernels()] == [
        (512, 8),
        (512, 12),
        (1024, 8),
        (2048, 8),
        (4096, 8),
    ]
    assert all(kernel.has("fp64") and kernel.has("integer") == (kernel.bits < 4096) for kernel in kernels())


@pytest.mark.parametrize(("multiplier", "bits"), BUDGETS)
def test_products_and_squares_keep_to_their_budgets(multiplier, bits):
    in_product, in_square, most = BUDGETS[multiplier, bits]
    for kernel in (kernel for kernel in kernels() if kernel.bits == bits):
        product, square = (executed(kernel, multiplier, name) for name in ("multiply", "square"))
        assert 0.95 * in_product < in_pipe(product, multiplier) <= in_product
        assert 0.95 * in_square < in_pipe(square, multiplier) <= in_square
        assert square.total() < 0.85 * product.total() <= 0.85 * most
        assert product["IMMA.16832.U8.U8"] == (bits**2 // 8192 if multiplier == "integer" else 0)


def test_chains_reduce_with_one_row_of_multiplies():
    for kernel in (kernel for kernel in kernels(of_chains=True) if kernel.has("integer")):
        limbs = 2 * (kernel.bits // 64 + 1)
        wide = in_pipe(opcodes(kernel.multiplier("integer", "multiply")), "integer")
        assert 0 < wide <= 3 * (limbs // 2) ** 2 + limbs + 2


@pytest.mark.parametrize("of_chains", [False, True])
def test_no_multiplier_spills(of_chains):
    """With 168 registers, it may put away a few of its caller's."""
    for kernel in kernels(of_chains=of_chains):
        products = kernel.matching(PRODUCTS)
        assert len(products) >= 2
        for function in products:
            assert count("Spill", function.lines) <= (0 if kernel.registers > 168 else 8), function.name


def check_primitives(kernel):
    for function in kernel.matching(PRODUCTS):
        most = 0 if kernel.bits < 1024 else 1
        assert count(BRANCH, function.lines) == len(loops(function.lines)) <= most, function.name
    sums = kernel.matching(f"{SUMS}|{FORMULAS}")
    assert len(sums) >= 3
    for function in sums:
        assert count(BRANCH, function.lines) == 0, function.name


@every_architecture
def test_primitives_branch_only_to_loop_over_rows(architecture):
    for kernel in kernels(architecture):
        check_primitives(kernel)


@pytest.mark.parametrize("architecture", [80, 90, 100, 120])
def test_so_do_those_of_chains(architecture):
    assert kernels(architecture, of_chains=True)
    for kernel in kernels(architecture, of_chains=True):
        check_primitives(kernel)
        products = kernel.matching(COMPLEX_PRODUCTS)
        assert len(products) >= 2
        assert [function.name for function in products if count(BRANCH, function.lines)] == []


@every_architecture
def test_ptxas_adds_no_branch_where_elements_are_in_registers(architecture):
    """The simulator checks the branches of the PTX. These functions select among secrets between them."""
    for kernel in (kernel for kernel in kernels(architecture) if kernel.bits == 512):
        functions = kernel.matching(
            r"\b(multiply|velu|codomain|isogeny|map_if|is_square|take_first_test)<|::(push_child|take|record)$"
            r"|^SqrtVelu<.*::(apply|find_relation_of_centre|multiply_around_centre)$"
        )
        assert len(functions) >= 24
        for function in functions:
            assert count(JUMP, function.lines) <= branches_in_ptx(False)[function.symbol], function.name


def test_the_patterns_do_find_branches_and_spills():
    lines = kernels()[-2].function(r"SqrtVelu<.*Integer<.*>::apply$")
    assert count(BRANCH, lines) >= count(JUMP, lines) > 0
    assert count("Spill", lines) > 0
