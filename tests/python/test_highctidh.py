"""Fresh keys exchanged with the highctidh package, in both directions."""

import highctidh
import pytest

from conftest import warpside


@pytest.mark.parametrize("size", [511, 512, 1024, 2048])
def test_exchange(size):
    options = ["--params", f"ctidh-{size}"]
    peer = highctidh.ctidh(size)
    their_private = peer.generate_secret_key()
    their_public = bytes(peer.derive_public_key(their_private)).hex()
    our_private, our_public = warpside("keygen", *options).lines[0].split()

    # Each side with its own key, then each with the other's.
    secret = bytes(peer.blind(their_private, peer.public_key_from_hex(our_public))).hex()
    stdin = f"{our_private} {their_public}\n{bytes(their_private).hex()} {our_public}\n"
    assert warpside("derive", *options, stdin=stdin).lines == [secret] * 2
    hashed = peer.dh(peer.private_key_from_hex(our_private), peer.public_key_from_hex(their_public)).hex()
    assert warpside("derive", *options, "--shake256", stdin=stdin).lines == [hashed] * 2
