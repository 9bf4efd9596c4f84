"""Isogeny chains through the command. tests/data/chains.gp computed the expected values."""

import json
import os
import random
from pathlib import Path

import pytest

from conftest import ROOT, serving, untuned, warpside
from large_fields import read_tower
from quadratic import Curve, Element, negative

KNOWN = json.loads((ROOT / "tests/data/chains.json").read_text())
FIELDS = {path.stem: read_tower(path) for path in sorted((ROOT / "params/towers").glob("*.json"))}
COMPRESSED_BYTES = {"p434": 196, "p503": 224, "p610": 273, "p751": 331}  # the paper's
IN_PACKS = ["--threads", 1]
# What each needs of the CPU, and its options.
KERNELS = {
    "portable": (set(), ["--backend", "portable"]),
    "avx2": ({"avx2", "fma"}, ["--backend", "avx2", *IN_PACKS]),
    "avx512": ({"avx512ifma"}, ["--backend", "avx512", *IN_PACKS]),
    "avx512-lone": ({"avx512ifma"}, ["--backend", "avx512", "--max-batch", 1]),
}


class Field:
    def __init__(self, name, *options, under=()):
        self.name, self.data, self.options, self.under = name, FIELDS[name], options, under
        bases = [line.split()[1:] for line in warpside("fields", "--bases").lines if line.startswith(name)]
        if not bases:
            pytest.skip("this build leaves the field out")
        (self.even, self.even_basis), (self.odd, self.odd_basis) = bases
        self.identity = "ff" * 2 * self.data.size

    def run(self, command, degree, rows, *options, status=0):
        """Gives each line's values. Copies keep a short input from the kernels for thin packs."""
        rows = list(rows)
        copies = 4 if IN_PACKS[0] in self.options and len(rows) < 8 else 1
        stdin = "".join((" ".join(map(str, row)) + "\n") * copies for row in rows)
        arguments = [command, "--field", self.name, "--degree", degree, *self.options, *options]
        lines = warpside(*arguments, stdin=stdin, status=status, under=self.under).lines
        assert all(lines[copy::copies] == lines[::copies] for copy in range(copies))
        return [line if line.startswith("error") else line.split() for line in lines[::copies]]

    def elements(self, text):
        data, size = bytes.fromhex(text), self.data.size
        parts = [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]
        return [Element(self.data.p, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]

    def text(self, *elements):
        return "".join(n.to_bytes(self.data.size, "little").hex() for x in elements for n in (x.re, x.im))

    def scalars(self, degree, count):
        """Random ones, after the least and the greatest."""
        generator, n = random.Random(self.name + degree), value_of(degree)
        return [hex(s) for s in [0, n - 1] + [generator.randrange(n) for _ in range(count)]]


def value_of(degree):
    return eval(degree.replace("^", "**"))


@pytest.fixture(scope="module")
def server():
    """Every field, but only one set: a sanitized server takes over a minute to test the large ones."""
    fields = [line.split()[0] for line in warpside("fields").lines[1:]]
    with serving(sets=",".join(["ctidh-512", *fields])) as started:
        yield started


@pytest.fixture(params=[*KERNELS, "server"])
def options(request):
    if request.param == "server":
        return ["--server", request.getfixturevalue("server").address]
    needs, options = KERNELS[request.param]
    if missing := needs - set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip(f"this CPU lacks {missing}")
    return options


# test_large_primes.py has the others.
@pytest.fixture(params=[name for name, data in FIELDS.items() if not data.large_primes])
def field(request, options):
    return Field(request.param, *options)


def check_images(field, case, *options):
    basis, degree = "".join(case["basis"]), case["degree"]
    start = [basis, case["scalar"]]
    ((a, j, images),) = field.run("chain", degree, [start + case["points"]], "--codomain", *options)
    assert j == case["j_invariant"], degree
    (a,) = field.elements(a)
    invariants = [(x * 3 + a) * (a * a - 3) * -3 / (a * (a * a * 2 - 9)) for x in field.elements(images)]
    assert [field.text(x) for x in invariants] == case["invariants"], degree
    return images


def check_walk(field, case, *options):
    start, degree = ["".join(case["basis"]), case["scalar"]], case["degree"]
    images = check_images(field, case, *options)
    multiples = "".join(case["multiples"]) or 2 * field.identity
    assert field.run("dual", degree, [[*start, images]], *options) == [[multiples]], degree


@pytest.mark.parametrize("form", [[], ["--split-prime"]])
def test_walks_equal_paris_and_their_duals_multiply_by_the_degree(field, form):
    cases = [case for case in KNOWN["walks"] if case["field"] == field.name]
    assert len(cases) >= 2
    for case in cases:
        check_walk(field, case, *form)


def test_split_prime_changes_no_byte(field):
    """Only a degree with several odd primes has its steps in another order."""
    for case in (case for case in KNOWN["walks"] if case["field"] == field.name):
        basis, degree = "".join(case["basis"]), case["degree"]
        rows = [[basis, scalar, *case["points"]] for scalar in field.scalars(degree, 1)]
        together = field.run("chain", degree, rows, "--codomain")
        assert field.run("chain", degree, rows, "--codomain", "--split-prime") == together, degree
        back = [[*row[:2], images] for row, (_, _, images) in zip(rows, together, strict=True)]
        assert field.run("dual", degree, back, "--split-prime") == field.run("dual", degree, back), degree


def public_exchanges(name):
    path = Path(os.environ.get("WARPSIDE_SIDH_VECTORS", ""))
    if not path.is_file():
        pytest.skip("WARPSIDE_SIDH_VECTORS does not name the known answers of PQCrypto-SIDH")
    return json.loads(path.read_text())[name]


def check_public_exchanges(field):
    data = public_exchanges(field.name)
    assert (field.even_basis, field.odd_basis) == (data["basis2"], data["basis3"])
    cases = data["exchanges"]
    for degree, mine, other in ((field.even, "2", "3"), (field.odd, "3", "2")):
        first = [["-", case["secret" + mine], data["basis" + other]] for case in cases]
        second = [[case["public" + other], case["secret" + mine]] for case in cases]
        results = [row[-1] for row in field.run("chain", degree, first + second)]
        assert results == [case[name] for name in ("public" + mine, "j_invariant") for case in cases]


@pytest.mark.parametrize("field", COMPRESSED_BYTES, indirect=True)
def test_the_known_answers_of_sidh(field):
    check_public_exchanges(field)


def images_of_the_other_basis(field, degree, scalars):
    other = field.odd_basis if degree == field.even else field.even_basis
    return [images for _, images in field.run("chain", degree, [["-", s, other] for s in scalars])]


def test_exchanges_agree_in_either_form(field):
    evens, odds = field.scalars(field.even, 7), field.scalars(field.odd, 7)
    shared = field.run(
        "chain", field.even, zip(images_of_the_other_basis(field, field.odd, odds), evens, strict=True)
    )
    rows = list(zip(images_of_the_other_basis(field, field.even, evens), odds, strict=True))
    assert field.run("chain", field.odd, rows) == shared
    assert field.run("chain", field.odd, rows, "--split-prime") == shared
    assert len({j for (j,) in shared}) == len(shared)


@pytest.mark.parametrize("field", ["p436"], indirect=True)
def test_a_smaller_degree_takes_a_multiple_of_the_fixed_basis(field):
    data, degree = field.data, "2^7*3^2*5*7"
    curve, basis = data.curve, [None, None]
    for prime, power in ((2, 128), (3, 9), (5, 5), (7, 7)):
        parts = [curve.multiple(point, data.order(prime) // power) for point in data.bases[prime]]
        basis = [curve.add(*pair) for pair in zip(basis, parts, strict=True)]
    scalars = field.scalars(degree, 6)
    given = field.text(*data.abscissas(basis))
    assert field.run("chain", degree, [["-", s] for s in scalars]) == field.run(
        "chain", degree, [[given, s] for s in scalars]
    )


def test_the_kernel_maps_to_the_identity_and_the_identity_stays(field):
    for degree, basis in ((field.even, field.even_basis), (field.odd, field.odd_basis)):
        p = basis[: len(field.identity)]
        assert field.run("chain", degree, [["-", "0x0", p, field.identity]])[0][1] == 2 * field.identity
        assert field.run("dual", degree, [["-", "0x1", field.identity]]) == [[field.identity]]


def check_compression(field, count):
    for degree, other in ((field.even, field.odd), (field.odd, field.even)):
        scalars = field.scalars(degree, count)
        compressed = field.run("compress", degree, [[s] for s in scalars])
        assert all(abs(len(text) / 2 - COMPRESSED_BYTES[field.name]) <= 2 for (text,) in compressed)
        bases = [basis for (basis,) in field.run("decompress", degree, compressed)]
        bases += images_of_the_other_basis(field, degree, scalars)
        ends = field.run("chain", other, zip(bases, 2 * field.scalars(other, count), strict=True))
        assert ends[: len(scalars)] == ends[len(scalars) :]


@pytest.mark.parametrize("field", COMPRESSED_BYTES, indirect=True)
def test_a_decompressed_basis_leads_to_the_same_j_invariant(field):
    check_compression(field, 18)


@pytest.mark.parametrize("field", ["p434"], indirect=True)
def test_compressed_bases_stay_readable_and_alike_on_every_back_end(field):
    for case in json.loads((ROOT / "tests/data/compressed.json").read_text()):
        assert field.run("compress", case["degree"], [[case["scalar"]]]) == [[case["compressed"]]]
        assert field.run("decompress", case["degree"], [[case["compressed"]]]) == [[case["basis"]]]


@pytest.mark.parametrize("field", ["p436"], indirect=True)
def test_a_bad_basis_fails_alone(field):
    for case in KNOWN["bad_bases"]:
        good = ["-", "0x5"]
        rows = [good, ["".join(case["basis"]), "0x5"], good]
        before, error, after = field.run("chain", case["degree"], rows, status=1)
        assert case["cause"] in error
        assert [before, after] == 2 * field.run("chain", case["degree"], [good])


@pytest.mark.parametrize("field", ["p434"], indirect=True)
def test_a_bad_line_fails_alone_and_is_not_quoted(field):
    case = KNOWN["walks"][0]
    basis, scalar, point = "".join(case["basis"]), case["scalar"], case["points"][0]
    p = Element(0, field.data.p)
    singular = Curve(Element(p.re, 2))
    u, v = (singular.point(Element(p.re, x)) for x in (4, 9))
    causes = {
        (basis,): "the scalar is missing",
        (basis, scalar[2:]): "0x",
        (basis, hex(value_of(field.even))): "not below the degree",
        (basis[:220], basis[220:], scalar): "one value or three, and the line has 2",
        (basis[:218], basis[218:440], basis[440:], scalar): "differ in length",
        (basis[:-2], scalar): "329 bytes, not 330",
        (field.text(p) + basis[220:], scalar): "point 1 of the basis is not below p",
        (basis[:440] + field.identity, scalar): "point 3 of the basis is not below p",
        (basis, scalar, point, field.text(Element(0, 1, p.re))): "point 2 is not below p",
        (basis, scalar, point[2:]): "the points have 109 bytes",
        (basis, scalar, point * 7): "from 0 to 6",
        (field.text(u[0], v[0], singular.add(u, negative(v))[0]), scalar): "singular",
        ("00" * 330, scalar): "wrong order",
        (field.odd_basis, scalar): "wrong order",
    }
    results = field.run(
        "chain", field.even, [row for bad in causes for row in (bad, (basis, scalar))], status=1
    )
    assert results[1::2] == [[case["j_invariant"]]] * len(causes)
    for error, cause in zip(results[::2], causes.values(), strict=True):
        assert cause in error
        assert scalar[4:20] not in error


def test_a_basis_may_be_three_values():
    case, field = KNOWN["walks"][0], Field("p434")
    rows = [[*case["basis"], case["scalar"], *points] for points in ([], case["points"])]
    alone, with_points = field.run("chain", case["degree"], rows)
    assert alone == [case["j_invariant"]]
    assert [with_points] == field.run("chain", case["degree"], [["".join(case["basis"]), *rows[1][3:]]])


@pytest.mark.parametrize("field", ["p434"], indirect=True)
def test_a_corrupt_compressed_basis_fails_alone(field):
    for degree in (field.even, field.odd):
        ((good,),) = field.run("compress", degree, [["0x123456789"]])
        two = field.text(Element(field.data.p, 2))
        causes = {
            good[2:]: "193 bytes, not 194",
            good + "00" * 3: "a compressed key of SIKE",
            field.identity + good[220:]: "its curve is not below p",
            two + good[220:]: "singular",
            f"{int(good[:2], 16) ^ 1:02x}" + good[2:]: "wrong order",
            good[:220] + "00" + good[222:]: "counters",
            good[:224] + "00" * 82: "no inverse",
            good[:224] + "fe" + "ff" * 81: "too large",
        }
        results = field.run("decompress", degree, [[text] for text in (*causes, good)], status=1)
        assert results[-1:] == field.run("decompress", degree, [[good]])
        for error, cause in zip(results, causes.values(), strict=False):
            assert cause in error


@pytest.mark.parametrize(
    ("command", "name", "degree", "cause"),
    [
        ("chain", "ctidh-512", "2", "unknown field"),
        ("chain", "p434", "2^217", "does not divide"),
        ("chain", "p434", "2^216*2", "does not divide"),
        ("chain", "p434", "5", "does not divide"),
        ("chain", "p434", "1", "not a product"),
        ("chain", "p434", "2**216", "not a product"),
        ("chain", "p434", "2^65538", "not a product"),
        ("compress", "p434", "2^215", "needs a walk of degree 2^216 or 3^137"),
    ],
)
def test_bad_options_are_refused_before_any_line(where, command, name, degree, cause):
    assert cause in warpside(command, "--field", name, "--degree", degree, *where, status=2).errors


def test_only_fields_of_2_and_3_compress(where):
    arguments = ["compress", "--field", "p436", "--degree", Field("p436").even, *where]
    assert "no primes but 2 and 3" in warpside(*arguments, status=2).errors


def test_no_key_exchange_is_offered(where):
    assert "unknown" in warpside("keygen", "--params", "p434", *where, status=2).errors
    assert "p434" not in " ".join(warpside("params", *where).lines)


@pytest.mark.parametrize("multiplier", ["integer", "fp64"])
@pytest.mark.parametrize("name", ["p434", "p436"])
def test_on_a_simulated_gpu(cudasim, multiplier, name):
    options = ["--backend", "cuda", "--gpu-multiplier", multiplier, "--gpu-block", 64, "--gpu-slice-ms", 20]
    field = Field(name, *options, under=cudasim)
    if name == "p436":
        check_walk(field, next(case for case in KNOWN["walks"] if case["degree"] == "2^5*3^2*5*7^2"))
    else:
        check_compression(field, 0)
        check_public_exchanges(field)


def test_the_chains_of_a_failed_gpu_run_again_on_another(cudasim):
    case = KNOWN["walks"][0]
    arguments = ["chain", "--field", case["field"], "--degree", case["degree"], "--backend", "cuda"]
    arguments += untuned("fp64")
    line = f"{''.join(case['basis'])} {case['scalar']}\n"
    faults = {"CUDASIM_DEVICES": "2", "CUDASIM_FAIL": "launch:1"}
    assert warpside(*arguments, stdin=3 * line, under=cudasim, env=faults).lines == 3 * [case["j_invariant"]]
    faults["CUDASIM_DEVICES"] = "1"
    assert "CUDA failed" in warpside(*arguments, stdin=line, under=cudasim, env=faults, status=1).lines[0]


@pytest.mark.parametrize("field", ["p434"], indirect=True)
def test_whatever_decompresses_is_a_basis(field):
    """Half of these counters name points of the twist."""
    ((good,),) = field.run("compress", field.even, [["0x123456789"]])
    rows = [[f"{good[:222]}{counter:02x}{good[224:]}"] for counter in range(100)]
    bases = [row for row in field.run("decompress", field.even, rows, status=1) if isinstance(row, list)]
    assert len(field.run("chain", field.odd, [[basis, "0x1"] for (basis,) in bases])) > 10


@pytest.mark.parametrize("field", ["p434"], indirect=True)
def test_a_difference_of_order_2_is_refused(field):
    """On the curve A = 0, both of these abscissas have order 3."""
    three = Element(field.data.p, 3)
    x = (three.lift(2) / three.root() - 1).root()
    (error,) = field.run("chain", "3", [[field.text(x, -x, x * 0), "0x1"]], status=1)
    assert "wrong order" in error
