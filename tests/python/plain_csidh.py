"""The group action in plain integers, with points that have a y. It shares no formula with the kernels."""

import math
import random


def is_prime(n):
    return all(pow(base, n - 1, n) == 1 for base in (2, 11, 13) if base < n)


def odd_primes(below):
    return [n for n in range(3, below, 2) if all(n % d for d in range(3, math.isqrt(n) + 1, 2))]


class Curve:
    """y^2 = x^3 + ax^2 + x. The identity is None."""

    def __init__(self, a, p):
        self.a, self.p = a % p, p

    def add(self, left, right):
        if left is None or right is None:
            return left or right
        (x1, y1), (x2, y2), p = left, right, self.p
        if x1 == x2 and (y1 + y2) % p == 0:
            return None
        rise, run = (3 * x1 * x1 + 2 * self.a * x1 + 1, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p) % p
        x3 = (slope * slope - self.a - x1 - x2) % p
        return x3, (slope * (x1 - x3) - y1) % p

    def times(self, n, point):
        total = None
        for bit in f"{n:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def step(self, degree):
        """The coefficient of the codomain of the isogeny whose kernel lies on this curve."""
        p, generator, kernel = self.p, random.Random(0), None
        while kernel is None:
            x = generator.randrange(p)
            square = (x * x + self.a * x + 1) * x % p
            if (y := pow(square, (p + 1) // 4, p)) ** 2 % p == square:
                kernel = self.times((p + 1) // degree, (x, y))
        product, total, point = 1, 0, kernel
        for _ in range(degree // 2):
            product, total = product * point[0] % p, total + pow(point[0], -1, p) - point[0]
            point = self.add(point, kernel)
        return (6 * total + self.a) * product**2 % p


def act(p, primes, exponents, a=0):
    """A negative step is a positive one on the twist, whose coefficient is -a."""
    for degree, exponent in zip(primes, exponents, strict=True):
        sign = -1 if exponent < 0 else 1
        for _ in range(abs(exponent)):
            a = sign * Curve(sign * a, p).step(degree) % p
    return a
