"""Usage: oprf.py [BITS]. An oblivious pseudorandom function in the manner of OPUS, from Heimberger,
Hennerbichler, Meisingseth, Ramacher and Rechberger, "OPRFs from Isogenies: Designs and Analysis".

A DEMONSTRATION, NOT FOR USE: it assumes that both sides follow the protocol, it is not compatible with the
authors' code, its Python is not constant time, and CSIDH-512 is below NIST level 1.

The function is Naor and Reingold's: F(x) = [k_0 + the sum of the k_i where bit i of x is set]E. The client
learns F(x), while the server does not learn x.
"""

import hashlib
import os
import sys

import numpy as np
from numpy.typing import NDArray

import warpside

SET, BOUND = "csidh-512-2021", 5  # A private key of this set is its exponents, as signed bytes.
engine = warpside.Engine()
Vectors = NDArray[np.int16]  # Sums of keys overflow a byte.


def random_vectors(count: int) -> Vectors:
    return engine.private_keys_from_stream(SET, os.urandom, count).array(np.int8).astype(np.int16)


class Server:
    def __init__(self, bits: int) -> None:
        self.keys = random_vectors(bits + 1)
        self.blinds = random_vectors(bits)  # for one evaluation only

    def offer(self, bit: int, curve: bytes) -> list[bytes]:
        """The curve without and with this bit's key, both blinded."""
        blind = self.blinds[bit]
        return list(engine.act(SET, [blind, blind + self.keys[bit + 1]], curve, bound=2 * BOUND))

    def finish(self, curve: bytes) -> bytes:
        # The bound is the worst case, since one taken from the sum itself would reveal its size.
        return engine.act(SET, self.keys[0] - self.blinds.sum(axis=0), curve, bound=BOUND * len(self.keys))[0]


def evaluate(server: Server, bits: list[int]) -> bytes:
    """The client's side. It blinds each curve afresh, so that the server cannot tell which it chose."""
    blinds = random_vectors(len(bits) + 1)
    (curve,) = engine.act(SET, blinds[0], bound=BOUND)
    for i, bit in enumerate(bits):
        (curve,) = engine.act(SET, blinds[i + 1], server.offer(i, curve)[bit], bound=BOUND)
    return engine.act(SET, -blinds.sum(axis=0), server.finish(curve), bound=BOUND * len(blinds))[0]


def main(count: int) -> None:
    digest = int.from_bytes(hashlib.shake_256(b"a password").digest(count // 8 + 1), "little")
    bits = [digest >> i & 1 for i in range(count)]
    server = Server(count)
    (direct,) = engine.act(SET, np.array([1, *bits]) @ server.keys, bound=BOUND * (count + 1))
    for name, curve in (("oblivious", evaluate(server, bits)), ("direct", direct)):
        print(f"{name}: {hashlib.sha256(curve).hexdigest()}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 128)
