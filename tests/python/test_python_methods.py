"""The methods that Engine and the two clients share, and the forms of input that they take."""

import array
import ctypes
import inspect
import json
import math
import pickle

import grpc
import highctidh
import numpy as np
import pytest

from client_forms import FORMS, caller, new_engine
from conftest import CASES, ROOT, VECTORS, column, nibbles
from test_chains import value_of
from warpside import AsyncClient, CallError, Client, Engine, ItemError, Results

SET = "ctidh-511"
KEYS, PUBLIC, PEERS, SHARED = (column(CASES[:2], name) for name in ("private", "public", "peer", "shared"))
EXPONENTS = np.frombuffer(b"".join(KEYS), np.int8).reshape(2, 74)
BOUNDS = abs(EXPONENTS).max(axis=0)
PRIMES = [n for n in range(3, 374) if all(n % d for d in range(2, n))] + [587]
P = 4 * math.prod(PRIMES) - 1
# The vector (130, -128, 0, ...) on A = 0 in csidh-512, by an independent implementation in Python.
WIDE, WIDE_CURVE = (
    [130, -128] + [0] * 72,
    bytes.fromhex(
        "8b41d622b3e5d0d6235e8a086f3c2cf13e23b5cf012a6ce93b50bc59a3a2a483"
        "3e9d100f3a21530a640071cfbd4d45a56f2bfee29d78a5154f65321faa5de304"
    ),
)
WALK = json.loads((ROOT / "tests/data/chains.json").read_text())["walks"][0]
BASIS, POINTS = ([bytes.fromhex(x) for x in WALK[name]] for name in ("basis", "points"))
SCALAR = int(WALK["scalar"], 16)


def coefficient(curve):
    return int.from_bytes(curve, "little") * pow(2, -512, P) % P


def codes(results):
    return {index: error.code for index, error in results.errors.items()}


@pytest.fixture(scope="module")
def engine():
    with new_engine(threads=1) as started:
        yield started


@pytest.fixture(params=["engine", *FORMS])
def call(request, engine):
    if request.param == "engine":
        return lambda method, *arguments, **options: getattr(engine, method)(*arguments, **options)
    return caller(request.param, request.getfixturevalue("server").address)


def test_keys_and_secrets(call):
    assert list(call("public_keys", SET, KEYS)) == PUBLIC
    assert list(call("derive", SET, KEYS, PEERS)) == SHARED
    assert call("validate", SET, [PEERS[0], b"1" * 64, b"", -1]) == [True, False, False, False]
    assert len(call("derive", SET, KEYS[0], [])) == 0
    pairs = call("generate", SET, np.int64(2))
    assert list(call("public_keys", SET, pairs.private)) == [pair.public for pair in pairs]
    assert pairs[0] != pairs[1]


def test_highctidhs_objects_are_keys(call):
    ctidh = highctidh.ctidh(511)
    key, peer = ctidh.private_key_from_bytes(KEYS[0]), ctidh.public_key.frombytes(PEERS[0], validate=False)
    assert list(call("derive", SET, key, [peer])) == list(call("derive", SET, [key], peer)) == SHARED[:1]
    assert list(call("act_public_vartime", SET, key, peer)) == SHARED[:1]


@pytest.mark.parametrize("dtype", ["i1", "<i2", ">i2", "i4", ">i8"])
def test_vectors_and_keys_may_be_arrays_of_any_signed_type(engine, dtype):
    vectors = np.asfortranarray(EXPONENTS.astype(dtype))
    assert list(engine.act(SET, vectors, PEERS, bound=BOUNDS)) == SHARED
    assert list(engine.act_public_vartime(SET, list(vectors))) == PUBLIC
    assert list(engine.public_keys(SET, vectors)) == PUBLIC
    assert list(engine.public_keys(SET, vectors[1])) == PUBLIC[1:]


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_an_unsigned_exponent_never_wraps_round(engine, dtype):
    vectors = np.zeros((2, 74), dtype)
    vectors[0, 0] = np.iinfo(dtype).max
    results = engine.act(SET, vectors, PEERS[0], bound=np.int64(1))
    assert (codes(results), results[1]) == ({0: "OUTSIDE_KEY_SPACE"}, PEERS[0])


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        tuple,
        iter,
        np.asarray,
        np.ndarray.tobytes,
        lambda vector: vector.astype(object),
        lambda vector: array.array("l", vector.tolist()),
        lambda vector: (ctypes.c_int16 * 74)(*vector.tolist()),
    ],
)
def test_one_flat_vector_is_one_item(engine, form):
    assert list(engine.act_public_vartime(SET, form(EXPONENTS[0]))) == PUBLIC[:1]


@pytest.mark.parametrize(
    "form",
    [
        lambda curves: map(bytearray, curves),
        lambda curves: [memoryview(curve) for curve in curves],
        lambda curves: [array.array("B", curve) for curve in curves],
        lambda curves: memoryview(b"".join(curves)).cast("B", (2, 64)),
        lambda curves: np.array([list(curve) for curve in curves]),
        lambda curves: np.array(curves),  # Strings, of which NumPy would drop the trailing zeros.
        lambda curves: np.array(curves, "V64"),
        lambda curves: [coefficient(curve) for curve in curves],
        lambda curves: np.array([coefficient(curve) for curve in curves]),
    ],
)
def test_curves_may_be_buffers_or_integers(engine, form):
    curves = [PEERS[0], bytes(64)]
    assert list(engine.act(SET, [0] * 74, form(curves), bound=0)) == curves


def test_an_integer_is_the_coefficient_in_either_encoding(call):
    assert list(call("derive", SET, KEYS[0], coefficient(PEERS[0]))) == SHARED[:1]
    plain = call("act_public_vartime", "csidh-512-2021", EXPONENTS[0], coefficient(PEERS[0]))
    assert int.from_bytes(plain[0], "little") == coefficient(SHARED[0])
    assert call("validate", SET, np.array([0, 2])) == [True, False]
    assert call("parameter_set", SET).curve_to_integer(PEERS[0]) == coefficient(PEERS[0])


def test_exponents_above_a_byte(call):
    bounds = np.abs(WIDE)
    assert list(call("act", "csidh-512", np.array(WIDE, "int16"), bound=bounds)) == [WIDE_CURVE]
    results = call(
        "act_public_vartime", "csidh-512", [WIDE, [10**6] * 74, [-32768] * 74, [10**6], [0] * 10**4]
    )
    assert results[0] == WIDE_CURVE
    assert codes(results) == {
        1: "OUTSIDE_KEY_SPACE",
        2: "OUTSIDE_KEY_SPACE",
        3: "WRONG_LENGTH",
        4: "WRONG_LENGTH",
    }


def test_a_key_of_half_bytes_acts_as_its_exponents(engine):
    case = VECTORS["csidh-512"]["exchanges"][0]
    assert engine.act("csidh-512", nibbles(case["private"]), bound=np.uint8(5))[0].hex() == case["public"]


def test_the_twist_has_the_opposite_coefficient(call):
    results = call("twist", SET, [PEERS[0], 0, 2])
    assert (coefficient(results[0]), results[1]) == (P - coefficient(PEERS[0]), bytes(64))
    assert codes(results) == {2: "SINGULAR_CURVE"}


def test_the_details_of_sets_and_fields(call, engine):
    details = call("parameter_set", SET)
    described = json.loads((ROOT / f"params/sets/{SET}.json").read_text())
    assert (details.p, details.primes, list(details.odd_primes)) == (P, 74, PRIMES)
    assert list(details.group_sizes) == described["group_sizes"]
    assert list(details.group_bounds) == described["bounds"]
    assert (details.has_plain_curves, call("parameter_set", "csidh-512-2021").has_plain_curves) == (
        False,
        True,
    )
    field = call("field", "p434")
    assert (field.even_degree, field.odd_degree, field.element_bytes) == ("2^216", "3^137", 110)
    assert (call("sets"), call("fields")) == (engine.sets(), engine.fields())


def test_a_degree_with_large_primes_may_be_an_integer(call):
    case = json.loads((ROOT / "tests/data/large_primes.json").read_text())["walks"][-2]
    degree = value_of(case["degree"])
    walks = call(
        "chain", "p257", degree, int(case["scalar"], 16), bases=bytes.fromhex("".join(case["basis"]))
    )
    assert walks.j_invariant[0].hex() == case["j_invariant"]


def test_a_chain_equals_paris_and_its_dual_multiplies_by_the_degree(call):
    walks = call("chain", "p434", 2**216, SCALAR, [POINTS, POINTS[0], b""], bases=[BASIS])
    assert [j.hex() for j in walks.j_invariant] == [WALK["j_invariant"]] * 3
    assert [len(points) for points in walks.points] == [220, 110, 0]
    scalar = SCALAR.to_bytes(27, "little")
    back = call("dual", "p434", WALK["degree"], scalar, walks.points[:2], bases=b"".join(BASIS))
    assert [points.hex() for points in back.points] == ["".join(WALK["multiples"]), WALK["multiples"][0]]


def test_compression(call):
    case = json.loads((ROOT / "tests/data/compressed.json").read_text())[0]
    compressed = call("compress", "p434", case["degree"], np.array([int(case["scalar"], 16), -1]))
    bases = call("decompress", "p434", case["degree"], compressed)
    assert (compressed[0].hex(), bases[0].hex()) == (case["compressed"], case["basis"])
    assert codes(bases) == {1: "OUTSIDE_KEY_SPACE"}


BAD_ITEMS = {
    "ORDINARY_CURVE": [(KEYS[0], 1)],
    "SINGULAR_CURVE": [(KEYS[0], P - 2)],
    "BASE_CURVE_AS_PEER": [(KEYS[0], 0)],
    "NON_CANONICAL_CURVE": [(KEYS[0], peer) for peer in (-6, P, 1 << 9999, b"\xff" * 64, np.full(64, 256))],
    "WRONG_LENGTH": [(KEYS[0], b""), (KEYS[0][1:], PEERS[0]), (KEYS[0], bytes(10 << 20))],
    "OUTSIDE_KEY_SPACE": [(b"\x7f" * 74, PEERS[0]), (np.full(74, 256), PEERS[0])],
    "ZERO_PRIVATE_KEY": [(bytes(74), PEERS[0])],
}


def test_a_bad_item_fails_alone_and_alike_in_every_form(call, engine):
    expected = [code for code, items in BAD_ITEMS.items() for _ in items]
    keys, peers = zip(
        *[item for items in BAD_ITEMS.values() for item in items], (KEYS[0], PEERS[0]), strict=True
    )
    results = call("derive", SET, keys, peers)
    assert (codes(results), results[-1]) == (dict(enumerate(expected)), SHARED[0])
    assert repr(results.errors) == repr(engine.derive(SET, keys, peers).errors)
    assert codes(call("derive", SET, KEYS, -1)) == dict.fromkeys([0, 1], "NON_CANONICAL_CURVE")


def test_a_bad_chain_fails_alone(call):
    basis = b"".join(BASIS)
    items = [
        (2**216, b"", basis, "OUTSIDE_KEY_SPACE"),
        (2**9999, b"", basis, "OUTSIDE_KEY_SPACE"),
        (SCALAR, POINTS[0] * 7, basis, "WRONG_LENGTH"),
        (SCALAR, POINTS[0] * 999, basis, "WRONG_LENGTH"),
        (SCALAR, b"\xfe" * 110, basis, "NON_CANONICAL_ELEMENT"),
        (SCALAR, b"", bytes(330), "WRONG_ORDER"),
        (SCALAR, POINTS[0], basis, None),
    ]
    scalars, points, bases, expected = zip(*items, strict=True)
    walks = call("chain", "p434", "2^216", scalars, points, bases=bases)
    assert codes(walks) == dict(enumerate(expected[:-1]))
    assert (walks[-1].j_invariant.hex(), len(walks[-1].points)) == (WALK["j_invariant"], 110)


@pytest.mark.parametrize(
    ("arguments", "options", "code", "cause"),
    [
        (("generate", "sike", 0), {}, "NOT_FOUND", "unknown parameter set"),
        (("twist", SET + "\0", 6), {}, "NOT_FOUND", "unknown parameter set"),
        (("parameter_set", "p434"), {}, "NOT_FOUND", "the sets are .*ctidh-511"),
        (("chain", SET, "2", 1), {}, "NOT_FOUND", "unknown field"),
        (("chain", "p434", 2**217, 1), {}, "INVALID_ARGUMENT", "does not divide"),
        (("chain", "p434", 0, 1), {}, "INVALID_ARGUMENT", "does not divide"),
        (("chain", "p434", "2\0^9", 1), {}, "INVALID_ARGUMENT", "not a product"),
        (("compress", "p434", "2^9", 1), {}, "INVALID_ARGUMENT", "compress"),
        (("act", SET, [0] * 74), {"bound": 1 << 32}, "INVALID_ARGUMENT", "32767"),
        (("act", SET, [0] * 74), {"bound": -1}, "INVALID_ARGUMENT", "32767"),
        (("act", SET, [0] * 74), {"bound": [1, 1]}, "INVALID_ARGUMENT", "bound"),
        (("act", SET, [0] * 74), {"bound": []}, "INVALID_ARGUMENT", "bound"),
    ],
)
def test_a_bad_call_fails_alike_in_every_form(call, arguments, options, code, cause):
    with pytest.raises(CallError, match=cause) as failure:
        call(*arguments, **options)
    assert pickle.loads(pickle.dumps(failure.value)).code == grpc.StatusCode[code]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("validate", SET, [CASES[0]["peer"]]), "bytes.fromhex"),
        (("validate", SET, None), "not NoneType"),
        (("public_keys", SET, 74), "not int"),
        (("validate", 511, PEERS), "named by a str"),
        (("act_public_vartime", SET, np.zeros(74)), "integer type"),
        (("act_public_vartime", SET, [[0.5] * 74]), "integer"),
        (("act_public_vartime", SET, "1,2"), "vectors must be integers"),
        (("act_public_vartime", SET, np.zeros((2, 2, 74), int)), "vectors must be integers"),
    ],
)
def test_a_wrong_type_is_named(engine, arguments, cause):
    with pytest.raises(TypeError, match=cause):
        getattr(engine, arguments[0])(*arguments[1:])


def test_results_make_one_array(engine):
    results = Results([b"\x01\xff", ItemError("WRONG_LENGTH", ""), b"\x02\x00"])
    assert results[::2].array().tolist() == np.asarray(results[::2]).tolist() == [[1, 255], [2, 0]]
    assert results.array("int8", masked=True).tolist() == [[1, -1], [None, None], [2, 0]]
    assert results[:0].array().size == 0
    for read in (Results.array, np.asarray, lambda results: list(results[1:])):
        with pytest.raises(ItemError):
            read(results)
    assert engine.validate(SET, engine.twist(SET, [0, 2]).array(masked=True).data) == [True, False]
    with pytest.raises(TypeError, match="choose one"):
        engine.generate(SET, 1).array()


def test_help_shows_each_methods_own_arguments():
    for kind in (Engine, Client, AsyncClient):
        assert list(inspect.signature(kind.act).parameters) == ["self", "set", "vectors", "curves", "bound"]
        assert "THE TIME REVEALS" in kind.act_public_vartime.__doc__
    assert inspect.iscoroutinefunction(AsyncClient.derive)
