"""Usage: wallet_scan.py [PAYMENTS]. A wallet finds its own among 10,000 payments, with one key and one call.

Each payment shows a one-time public key of its sender, and a tag: a hash of the secret which that key shares
with the receiver's. Only the receiver can recompute the tag, and so must try every payment.
"""

import hashlib
import os
import sys

import warpside

SET = "ctidh-512"


def tag_of(secret: bytes) -> bytes:
    return hashlib.shake_256(b"payment tag" + secret).digest(16)


def make_ledger(engine: warpside.Engine, address: bytes, count: int) -> list[tuple[bytes, bytes]]:
    """Three payments go to the address, and one has junk for a key. The tags of the rest look random."""
    senders = engine.generate(SET, count)
    ledger = [(key, os.urandom(16)) for key in senders.public]
    for index in (0, count // 2, count - 1):
        (secret,) = engine.derive(SET, senders[index].private, address)
        ledger[index] = (senders[index].public, tag_of(secret))
    ledger[1] = (b"junk", os.urandom(16))
    return ledger


def main(count: int) -> None:
    with warpside.Engine() as engine:
        (wallet,) = engine.generate(SET, 1)
        ledger = make_ledger(engine, wallet.public, count)
        secrets = engine.derive(SET, wallet.private, [key for key, _ in ledger])
    ours = [i for i, (_, tag) in enumerate(ledger) if (secret := secrets.get(i)) and tag_of(secret) == tag]
    print(f"scanned {count} payments; ours: {ours}; invalid: {list(secrets.errors)}")


if __name__ == "__main__":
    main(max(4, int(sys.argv[1])) if len(sys.argv) > 1 else 10_000)
