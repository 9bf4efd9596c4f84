"""Wrong descriptions are refused with their cause, and shipped key spaces never change."""

import hashlib
import json

import pytest

import plain_csidh
from conftest import ROOT
from descriptions import read_catalog, read_field
from fields import DescriptionError

GOOD = {"field": {"primes": [3, 5, 7, 11, 13, 17]}, "bounds": 2, "log2_keys": 13, "security": "none"}
ROUNDS = [[17, [13, 11], 7, 5, 3]]


def read(folder, description, rounds):
    for name, data in (("sets", description), ("plans", {"rounds": rounds})):
        (folder / name).mkdir()
        text = json.dumps(data, indent=1).replace("\n", "\r\n")
        (folder / name / "mine.json").write_text(text, encoding="utf-8-sig")
    return read_catalog(folder)


def test_a_good_description_as_windows_saves_it(tmp_path):
    ((entry, rounds),) = read(tmp_path, GOOD, ROUNDS)
    assert entry.space.field.p == 1021019
    assert rounds[0].to_nested(entry.space.names) == ROUNDS[0]


@pytest.mark.parametrize(
    ("change", "rounds", "cause"),
    [
        ({"field": {"primes": [3, 5, 7, 11, 13]}}, ROUNDS, "is composite"),
        ({"field": {"primes": [3, 5, 9]}}, ROUNDS, "9 is not an odd prime"),
        ({"field": {"primes": [5, 3, 7]}}, ROUNDS, "ascending"),
        ({"field": {"primes": [3, 5, 7, 11, 13, 17], "twos": 5}}, ROUNDS, r"2\^5 .* is composite"),
        ({"field": {"primes": [3, 5, 7], "twos": 1}}, ROUNDS, "from 2 to 4095"),
        ({"field": {"primes": [3, 5, 7], "twos": 10**12}}, ROUNDS, "from 2 to 4095"),
        ({"field": {"primes": [3, 5, 7], "twos": "3"}}, ROUNDS, "from 2 to 4095"),
        ({"field": {"primes": [3, 5, 7], "two": 3}}, ROUNDS, "unknown keys"),
        ({"field": {"primes": [3, 5, 7], "twos": 3}, "derandomized": True}, ROUNDS, "to exceed 4 sqrt"),
        ({"field": "p0"}, ROUNDS, "no field p0"),
        ({"log2_keys": 14}, ROUNDS, r"2\^13.932 keys, below the 2\^14"),
        ({"bounds": [2, 2]}, ROUNDS, "6 groups and 2 bounds"),
        ({"bounds": 128}, ROUNDS, "from 0 to 127"),
        ({"bounds": 2.5}, ROUNDS, "from 0 to 127"),
        ({"bounds": 8, "private_key": "int4"}, ROUNDS, "from 0 to 7"),
        ({"derandomized": True}, ROUNDS, "from 0 to 1"),
        ({"bound": 2}, ROUNDS, "unknown keys"),
        ({"variant": "fast"}, ROUNDS, "must be one of"),
        ({"group_sizes": [2, 3]}, ROUNDS, "must sum to the 6 primes"),
        ({"group_sizes": [3, 3], "variant": "positive"}, ROUNDS, "groups of several primes"),
        ({}, [[17, [13, 11], 7, 3]], r"misses the leaves \[5\]"),
        ({}, [[17, 13, 11, 7, 5, 3, 3]], "a leaf twice"),
        ({}, [[19, 17, 13, 11, 7, 5, 3]], r"\[19\] are not"),
        ({}, [], "from 1 to 128 rounds"),
    ],
)
def test_a_wrong_description(tmp_path, change, rounds, cause):
    with pytest.raises(DescriptionError, match=cause) as refusal:
        read(tmp_path, GOOD | change, rounds)
    assert "mine.json" in str(refusal.value)


def test_a_strategy_that_overflows_the_stack(tmp_path):
    primes = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 97]
    strategy = primes[:2]
    for i in range(2, len(primes), 2):
        strategy = [strategy, *primes[i : i + 2]]
    with pytest.raises(DescriptionError, match="keeps 13 points"):
        read(tmp_path, GOOD | {"field": {"primes": primes}}, [strategy])


@pytest.mark.parametrize("name", ["p512", "p1024"])
def test_the_known_curves_come_from_plain_integers(name):
    """The larger fields take a minute in Python."""
    field = read_field(ROOT / f"params/fields/{name}.json")
    vector = [1] + [0] * (len(field.primes) - 1)
    start = plain_csidh.act(field.p, field.primes, vector)
    assert field.known_curves == (start, plain_csidh.act(field.p, field.primes, [*vector[:-1], -1], start))


# Users hold keys of these sets. A new key space needs a new name.
RELEASED = {
    "csidh-512": "4a629ba822fc2a89",
    "ctidh-511": "31dc783a2591bf82",
    "ctidh-512": "7432e520b7d2fe24",
    "simba-512": "0b82fb241db946a6",
    "simba-512-dummy-free": "a2c784a03cb2083d",
    "simba-512-positive": "95bd6beb27153f50",
    "csidh-1024": "93f593d0d45964c5",
    "ctidh-1024": "b6347bc8d5859f99",
    "ctidh-2048": "0d3feb38909afc03",
    "secsidh-2048": "9c2e285f6dc1d924",
    "secsidh-4096": "9e1876c48c689e77",
    "derandomized-2048": "c4b72946a810751f",
    "derandomized-2048-dummy-free": "3d039d35f1fe2241",
}


def test_released_key_spaces_stay_as_they_are():
    found = {}
    for entry, _ in read_catalog(ROOT / "params"):
        space = entry.space
        facts = [
            space.field.primes,
            [(g.size, g.bound) for g in space.groups],
            space.variant,
            entry.key_format,
        ]
        facts += [space.field.twos] if space.field.twos > 2 else []
        found[entry.name] = hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]
    assert {name: found.get(name) for name in RELEASED} == RELEASED
