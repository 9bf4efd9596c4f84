"""The tables of kernels/chain/pairing.h and logarithm.h, for the torsion of one prime."""

from chain_fields import WINDOWS, ChainField
from quadratic import Affine, Element, finite, negative

Line = tuple[Element, Element, Element]


def miller_lines(field: ChainField, point: Affine, prime: int) -> list[Line]:
    """For each step, the a, b and c of the monic function with the zeros prime * (T) + (-prime T). It is
    y + ax + c for 2 and x^2 + ax + by + c for 3, but at the last step x + c and y + ax + c."""
    curve, zero = field.curve, Element(field.p, 0)
    lines = []
    for left in range(field.exponents[prime], 0, -1):
        x, y = point
        if prime == 2 and left == 1:
            lines.append((zero, zero, -x))
            break
        tangent = curve.slope(point, point)
        if prime == 2 or left == 1:
            lines.append((-tangent, zero, tangent * x - y))
        else:
            double = finite(curve.add(point, point))
            chord = curve.slope(point, double)
            rest = x + double[0] + curve.a + tangent * chord
            lines.append((rest - x, -tangent - chord, (tangent + chord) * y - x * rest))
        if left > 1:
            point = negative(finite(curve.multiple(point, prime)))
    return lines


def logarithm_rows(field: ChainField, prime: int) -> list[Element]:
    """Entry d of row j is g^(-d prime^(window j - padding)), scaled by F_p to a real part of 1 or 0."""
    window, order = WINDOWS[prime], field.order(prime)
    candidates = (Element(field.p, r, 1) ** ((field.p + 1) // order) for r in range(1, 100))
    base = next(g for g in candidates if (g ** (order // prime)).im).conjugate()
    padding = -field.exponents[prime] % window
    entries = []
    for row in range(-(-field.exponents[prime] // window)):
        stride = 1 if row else prime**padding
        power = base.lift(1)
        for _ in range(prime**window // stride):
            entries += [power * pow(power.re or power.im, -1, field.p)] * stride
            power *= base
        base = power
    return entries
