"""F_p^2 = F_p(i), and affine points of Montgomery curves over it. Nothing here takes constant time."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Element:
    p: int
    re: int
    im: int = 0

    def lift(self, other: "Element | int") -> "Element":
        return Element(self.p, other % self.p) if isinstance(other, int) else other

    def __add__(self, other: "Element | int") -> "Element":
        b = self.lift(other)
        return Element(self.p, (self.re + b.re) % self.p, (self.im + b.im) % self.p)

    def __mul__(self, other: "Element | int") -> "Element":
        b = self.lift(other)
        return Element(
            self.p, (self.re * b.re - self.im * b.im) % self.p, (self.re * b.im + self.im * b.re) % self.p
        )

    def __neg__(self) -> "Element":
        return self * -1

    def __sub__(self, other: "Element | int") -> "Element":
        return self + -other

    def __truediv__(self, other: "Element") -> "Element":
        return self * other.conjugate() * pow(other.re**2 + other.im**2, -1, self.p)

    def __pow__(self, n: int) -> "Element":
        power = self.lift(1)
        for bit in f"{n:b}":
            power = power * power * (self if bit == "1" else 1)
        return power

    def __bool__(self) -> bool:
        return bool(self.re or self.im)

    def conjugate(self) -> "Element":
        return Element(self.p, self.re, -self.im % self.p)

    def root(self) -> "Element | None":
        """Its real part squared is half the sum of this one's real part and a root of its norm."""
        p = self.p
        modulus = pow(self.re**2 + self.im**2, (p + 1) // 4, p)
        for sign in (1, -1):
            square = (self.re + sign * modulus) * (p + 1) // 2 % p
            re = pow(square, (p + 1) // 4, p)
            root = (
                Element(p, re, self.im * pow(2 * re, -1, p) % p)
                if re
                else Element(p, 0, pow(-self.re, (p + 1) // 4, p))
            )
            if root * root == self:
                return root
        return None


Affine = tuple[Element, Element]
Point = Affine | None  # None is the identity.


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + ax^2 + x"""

    a: Element

    def point(self, x: Element) -> Point:
        y = (x * (x * (x + self.a) + 1)).root()
        return None if y is None else (x, y)

    def slope(self, p: Affine, q: Affine) -> Element:
        (x, y), (u, v) = p, q
        return (x * (x * 3 + self.a * 2) + 1) / (y * 2) if p == q else (v - y) / (u - x)

    def add(self, p: Point, q: Point) -> Point:
        if p is None or q is None:
            return p or q
        if p == negative(q):
            return None
        slope = self.slope(p, q)
        x = slope * slope - self.a - p[0] - q[0]
        return x, slope * (p[0] - x) - p[1]

    def multiple(self, p: Point, n: int) -> Point:
        total = None
        for bit in f"{n:b}":
            total = self.add(self.add(total, total), p if bit == "1" else None)
        return total

    def j_invariant_after(self, kernel: Affine) -> Element:
        """Of the quotient by the group of a point of small order, by Velu's formulas."""
        a, t, w = self.a, self.a * 0, self.a * 0
        point: Point = kernel
        while point is not None:
            x, y = point
            derivative = x * (x * 3 + a * 2) + 1
            t, w = t + derivative, w + y * y * 2 + x * derivative
            point = self.add(point, kernel)
        a4, a6 = -t * 5 + 1, -a * t * 4 - w * 7
        discriminant = a * a * (a4 * a4 - a * a6 * 4) + a4 * (a * a6 * 18 - a4 * a4 * 4) - a6 * a6 * 27
        return (a * a - a4 * 3) ** 3 * 256 / discriminant


def negative(p: Affine) -> Affine:
    return p[0], -p[1]


def finite(p: Point) -> Affine:
    if p is None:
        raise ValueError("a point is not on the curve, or its order is too small")
    return p
