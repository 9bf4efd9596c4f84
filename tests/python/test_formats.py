"""Keys, curves and vectors as other programs write them. tests/data/cases comes from a Python oracle."""

import base64
import io
import json
import math
import re

import numpy as np
import pytest

from conftest import ROOT, VECTORS, nibbles, warpside

SET = ["--params", "csidh-512"]
CASE = VECTORS["csidh-512"]["exchanges"][0]
PRIMES = json.loads((ROOT / "params/fields/p512.json").read_text())["primes"]
P = 4 * math.prod(PRIMES) - 1


def case(name):
    return (ROOT / "tests/data/cases" / name).read_text().strip()


def coefficient(curve):
    return int.from_bytes(bytes.fromhex(curve), "little") * pow(2, -512, P) % P


def forms_of(a):
    montgomery = (a << 512) % P
    return {
        "little-endian": a.to_bytes(64, "little").hex(),
        "big-endian": f"{a:0128x}",
        "montgomery": montgomery.to_bytes(64, "little").hex(),
        "reversed": f"{montgomery:0128X}",
        "integers": str(a),
    }


def convert(kind, *options, lines, name="csidh-512", status=0):
    arguments = ["convert", "--params", name, "--kind", kind, *options]
    return warpside(*arguments, stdin="\n".join(lines), status=status).lines


def test_curves_of_sibc_and_secrets_of_csidh_p512_util():
    plain = [case("plain-curve.in")]
    assert convert("curve", "--from", "little-endian", lines=plain) == [case("plain-curve.expected")]
    secret = warpside("derive", *SET, stdin=case("reversed-secret.in")).lines
    assert convert("curve", "--to", "reversed", lines=secret) == [case("reversed-secret.expected")]


@pytest.mark.parametrize(("name", "own"), [("csidh-512", "montgomery"), ("csidh-512-2021", "little-endian")])
def test_every_form_of_a_curve(name, own):
    curves = [forms_of(a) for a in (0, 6, P - 1, coefficient(CASE["public"]))]
    for form in curves[0]:
        ours, theirs = ([curve[key] for curve in curves] for key in (own, form))
        assert convert("curve", "--to", form, lines=ours, name=name) == theirs
        assert convert("curve", "--from", form, lines=theirs, name=name) == ours


@pytest.mark.parametrize("to", ["hex", "little-endian"])
def test_a_big_endian_curve_has_all_its_digits_or_0x(to):
    lines = ["0x6", "06", f"{P:0128x}", hex(1 << 512), "0x"]
    six, *errors = convert("curve", "--from", "big-endian", "--to", to, lines=lines, status=1)
    assert six == forms_of(6)["montgomery" if to == "hex" else to]
    for error, cause in zip(errors, ["needs 64", "not below p", "65 bytes", "hex digits"], strict=True):
        assert cause in error


def test_keys_move_to_another_set_on_their_prime():
    new = ["--to-params", "csidh-512-2021"]
    key = bytes(e % 256 for e in nibbles(CASE["private"])).hex()
    peer, shared = (forms_of(coefficient(CASE[name]))["little-endian"] for name in ("peer", "shared"))
    assert convert("private-key", *new, lines=[CASE["private"]]) == [key]
    assert convert("curve", *new, lines=[CASE["peer"]]) == [peer]
    assert warpside("derive", "--params", "csidh-512-2021", stdin=f"{key} {peer}").lines == [shared]
    lines = [key, "06" + "00" * 73]
    back = convert("private-key", "--to-params", "csidh-512", lines=lines, name="ctidh-512", status=1)
    assert back[1] == "error: an exponent is outside its allowed range"
    # 257 has the low byte of an exponent that is allowed.
    assert "outside" in convert("private-key", "--to", "hex", lines=["257" + " 0" * 73], status=1)[0]


@pytest.mark.parametrize(("name", "own"), [("csidh-512", "montgomery"), ("csidh-512-2021", "little-endian")])
def test_a_refused_curve_gets_the_command_that_converts_it(where, name, own):
    forms = forms_of(coefficient(CASE["public"]))
    good = forms[own]
    others = [forms[form] for form in forms if form not in (own, "integers")]
    stdin = "\n".join(["zz", good, forms_of(1)[own], *others])
    lines = warpside("validate", "--params", name, *where, stdin=stdin, status=1).lines
    assert lines[1:3] == ["valid", "invalid: the curve is ordinary, not supersingular"]
    for line, curve in zip(lines[3:], others, strict=True):
        command = re.fullmatch(r"invalid: the curve is .*`warpside (.*)` reads", line)[1]
        assert warpside(*command.split(), stdin=curve).lines == [good]


def test_every_command_that_takes_curves_gives_that_advice(where):
    plain, key = case("plain-curve.in"), CASE["private"]
    for arguments, line in [
        (["derive"], f"{key} {plain}"),
        (["derive", "--peer", plain], key),
        (["act", "--bound", 1], "0 " * 74 + plain),
        (["twist"], plain),
    ]:
        lines = warpside(*arguments, *SET, *where, stdin=f"{line}\n" * 2, status=1).lines
        assert [bool(re.match(r"error: the curve .*--from little-endian", s)) for s in lines] == [True] * 2


def saved(vector, **options):
    text = io.StringIO()
    np.savetxt(text, vector, **options)
    return text.getvalue().rstrip("\n")


def test_exponents_as_numpy_saves_them(where):
    vector = np.array([nibbles(CASE["private"])])
    texts = [saved(vector), saved(vector, fmt="%d"), saved(vector, fmt="%4.1f", delimiter="\t")]
    texts += [saved(vector, delimiter=","), np.array2string(vector[0] * 1.0, max_line_width=1000)]
    stdin = "".join(f"{text}\r\n{text} {CASE['peer']}\n{text}\t{'0' * 128}\n" for text in texts)
    lines = warpside("act", *SET, "--bound", 5, *where, stdin=stdin).lines
    assert lines == [CASE["public"], CASE["shared"], CASE["public"]] * len(texts)


def test_a_bad_vector_fails_alone_with_its_cause(where):
    causes = {
        "0 " * 73 + "0" * 128: "has 73 exponents",
        "0 " * 75 + CASE["peer"]: "has 75 exponents",
        "0 " * 4096: "has 4096 exponents",
        "5.000000000000000000e+00": "one exponent, and needs all 74",
        "1 2.500000000000000000e+00": "exponent 2 is not an integer",
        "1 2 3,4": "exponent 3 is not an integer",
        "1 -32768": "exponent 2 is not an integer",
        "256" + " 0" * 73: "outside its allowed range",
        "0 " * 74 + "0" * 126: "the curve has 63 bytes",
    }
    for line, cause in causes.items():
        assert cause in warpside("act", *SET, "--bound", 1, *where, stdin=line, status=1).lines[0]


def test_exponents_above_127(where):
    stdin, expected = case("exponent-above-127.in"), [case("exponent-above-127.expected")]
    assert warpside("act-public-vartime", *SET, *where, stdin=stdin).lines == expected
    assert warpside("act", *SET, "--bound", "130,128" + ",0" * 72, *where, stdin=stdin).lines == expected
    assert "outside" in warpside("act", *SET, "--bound", 129, *where, stdin=stdin, status=1).lines[0]
    assert warpside("act", *SET, "--bound", 32767, *where).lines == []


def test_twist(where):
    coefficients = [0, 6, coefficient(CASE["public"])]
    for name, form in [("csidh-512", "montgomery"), ("csidh-512-2021", "little-endian")]:
        stdin = "\n".join(forms_of(a)[form] for a in coefficients)
        lines = warpside("twist", "--params", name, *where, stdin=stdin).lines
        assert lines == [forms_of(-a % P)[form] for a in coefficients]


def test_the_details_of_a_set(where):
    sets = {entry["name"]: entry for entry in json.loads(warpside("params", "--json", *where).lines[0])}
    ours = json.loads(warpside("params", "--params", "ctidh-511", "--json", *where).lines[0])
    described = json.loads((ROOT / "params/sets/ctidh-511.json").read_text())
    assert ours == sets["ctidh-511"]
    assert (int(ours["p"]), ours["odd_primes"]) == (P, PRIMES)
    assert (ours["group_sizes"], ours["group_bounds"]) == (described["group_sizes"], described["bounds"])
    for name, encodings in {"csidh-512": (4, False), "csidh-512-2021": (8, True)}.items():
        assert (sets[name]["exponent_bits"], sets[name]["has_plain_curves"]) == encodings

    rows = dict(re.split(r"  +", line) for line in warpside("params", *SET, *where).lines)
    assert (int(rows["p"]), rows["odd primes"]) == (P, ",".join(map(str, PRIMES)))
    assert (rows["group bounds"], rows["curve"]) == (
        ",".join("5" * 74),
        "64 bytes, little-endian: A * 2^512 mod p",
    )


def pem(kind, data):
    body = re.sub("(.{64})", r"\1\n", base64.b64encode(data).decode()).strip()
    return f"-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n"


def import_pem(folder, name, text, status=0, form="pem"):
    options = ["--params", name, "--format", form, "--key-file", folder / "k", "--allow", "anonymous"]
    return warpside("import-key", *options, stdin=text, status=status)


# The order of the parts is that of `first` and `second` in hpqc's nike/hybrid.
@pytest.mark.parametrize(
    ("scheme", "name", "parts"),
    [
        ("CTIDH511", "ctidh-511", ["key"]),
        ("CTIDH512", "ctidh-512", ["key"]),
        ("CTIDH1024", "ctidh-1024", ["key"]),
        ("CTIDH2048", "ctidh-2048", ["key"]),
        ("CSIDH-512-NOBS", "csidh-512", ["key"]),
        ("CTIDH511-X25519", "ctidh-511", ["key", "x25519"]),
        ("CTIDH512-X25519", "ctidh-512", ["key", "x25519"]),
        ("CTIDH512-X448", "ctidh-512", ["x448", "key"]),
        ("CTIDH1024-X25519", "ctidh-1024", ["x25519", "key"]),
        ("CTIDH1024-X448", "ctidh-1024", ["key", "x448"]),
        ("CTIDH2048-X448", "ctidh-2048", ["key", "x448"]),
        ("NOBS_CSIDH-X25519", "csidh-512", ["x25519", "key"]),
    ],
)
def test_importing_hpqcs_files(scheme, name, parts, tmp_path):
    known = VECTORS[name]["exchanges"][0]
    values = {"key": bytes.fromhex(known["private"]), "x25519": b"\x77" * 32, "x448": b"\x77" * 56}
    text = pem(f"{scheme} PRIVATE KEY", b"".join(values[part] for part in parts))
    assert import_pem(tmp_path, name, text).lines == [known["public"]]
    assert f"\nprivate {known['private']}\n" in (tmp_path / "k").read_text()


KEY = bytes.fromhex(CASE["private"])
PRIVATE = pem("NOBS_CSIDH-X25519 PRIVATE KEY", bytes(32) + KEY)
PUBLIC = pem("NOBS_CSIDH-X25519 PUBLIC KEY", bytes(96))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PRIVATE.replace("\n", "\r\n"),
        PRIVATE.replace("\n", "\r").strip(),
        "\n" + PRIVATE.replace("\n", " \n\n\t"),
        PRIVATE.replace("\n", " "),
        f"The replica's keys:\n{PUBLIC}{PRIVATE}Keep them safe.",
    ],
    ids=range(5),
)
def test_pem_files_as_people_save_them(text, tmp_path):
    assert import_pem(tmp_path, "csidh-512", text).lines == [CASE["public"]]


def test_a_bad_pem_file_writes_nothing_and_is_not_quoted(tmp_path):
    secret = base64.b64encode(KEY).decode()
    causes = {
        secret: "no BEGIN line",
        PRIVATE[:100]: "cut short",
        PRIVATE.replace("KEY-----", "KEY", 1): "closing hyphens",
        PRIVATE.replace("END NOBS", "END "): "differ in type",
        PRIVATE.replace("AAAA", "AA*A", 1): "not standard base64",
        PRIVATE * 2: "more than one private key",
        PUBLIC: "a public key",
        pem("CERTIFICATE", KEY): "no private key",
        pem(f"{secret} PRIVATE KEY", KEY): "another type",
        pem("CTIDH1024-X25519 PRIVATE KEY", bytes(162)): "of ctidh-1024, not of csidh-512",
        pem("NOBS_CSIDH-X25519 PRIVATE KEY", KEY): "37 bytes, and its type needs 69",
        pem("CSIDH-512-NOBS PRIVATE KEY", b"\x77" * 37): "key space",
    }
    for text, cause in causes.items():
        errors = import_pem(tmp_path, "csidh-512", text, status=2).errors
        assert cause in errors
        assert secret[:8].lower() not in errors.lower()
    assert "--format pem" in import_pem(tmp_path, "csidh-512", PRIVATE, status=2, form="base64").errors
    assert list(tmp_path.iterdir()) == []
