"""The values of a device's self-test, in plain integers and affine coordinates."""

import itertools

from fields import Field


def multiples(a: int, x: int, count: int, p: int) -> list[int]:
    """The abscissas of the first multiples of a point of y^2 = x^3 + ax^2 + x, none of order 1 or 2."""
    found = [x, (x * x - 1) ** 2 * pow(4 * x * (x * x + a * x + 1), -1, p) % p]
    while len(found) < count:
        found.append((found[-1] * x - 1) ** 2 * pow((found[-1] - x) ** 2 * found[-2], -1, p) % p)
    return found[:count]


def ladder(a: int, x: int, n: int, p: int) -> tuple[int, int]:
    low, high = (1, 0), (x, 1)
    for bit in f"{n:b}":
        (u, v), (s, t) = low, high
        total = ((u * s - v * t) ** 2 % p, x * (u * t - v * s) ** 2 % p)
        u, v = high if bit == "1" else low
        twice = ((u * u - v * v) ** 2 % p, 4 * u * v * (u * u + a * u * v + v * v) % p)
        low, high = (total, twice) if bit == "1" else (twice, total)
    return low


def step(a: int, degree: int, sign: int, p: int) -> int:
    """The codomain for a kernel on the curve, or on its twist, by Costello and Hisil's formula."""
    for x in itertools.count(2):
        if pow(x * (x * x + a * x + 1), p // 2, p) == sign % p:
            top, bottom = ladder(a, x, (p + 1) // degree, p)
            if bottom != 0:
                break
    product, total = 1, 0
    for k in multiples(a, top * pow(bottom, -1, p) % p, degree // 2, p):
        product, total = product * k % p, total + pow(k, -1, p) - k
    return (6 * total + a) * product**2 % p


def curves(field: Field) -> tuple[int, int]:
    """A curve, and its image under one step of the smallest prime and one back of the largest."""
    start = step(0, field.primes[0], 1, field.p)
    return start, step(step(start, field.primes[0], 1, field.p), field.primes[-1], -1, field.p)
