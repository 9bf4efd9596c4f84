"""Tells a fault of TLS, which waiting will not mend, from a server that is away or full.

gRPC cannot: it reports only its last address's error, and says "Socket closed" alike for a refused
certificate, for plaintext sent to TLS and for a server with too many connections. So this opens connections
of its own, which carry no calls, and sees how far they get.
"""

import math
import socket
import ssl
import threading
import time
from contextlib import suppress
from typing import Any

from ._target import resolve, server_name
from ._tls import Tls, checked_context, lenient_context

SECONDS_FOR_A_STEP = 2
SECONDS_BETWEEN_CHECKS = 1
HTTP2_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])  # empty SETTINGS
NAME_MISMATCHES = (62, 64)  # OpenSSL's X509_V_ERR_HOSTNAME_MISMATCH and X509_V_ERR_IP_ADDRESS_MISMATCH
OUT_OF_DATE = (9, 10)  # X509_V_ERR_CERT_NOT_YET_VALID and X509_V_ERR_CERT_HAS_EXPIRED


def fault_without_tls(connection: socket.socket) -> str:
    context = lenient_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with context.wrap_socket(connection):
        return "the server demands TLS, and the client has none: give tls="


def fault_with_tls(connection: socket.socket, tls: Tls, context: ssl.SSLContext, name: str) -> str:
    refused = (
        f"the server does not accept the client certificate {tls.cert}: "
        "it must be in date, fit for clients, and from an authority in the server's --tls-ca"
    )
    try:
        secured = context.wrap_socket(connection, server_hostname=name)
    except ssl.SSLCertVerificationError as error:
        if error.verify_code in NAME_MISMATCHES:
            return f"the server's certificate does not name {name!r}: mend the target, or give server_name="
        if error.verify_code in OUT_OF_DATE:
            return f"the server's certificate is out of date: {error.verify_message}"
        return f"the ca file {tls.ca} does not vouch for the server's certificate: {error.verify_message}"
    except ssl.SSLError as error:
        # The second is what newer releases of OpenSSL make of bytes that are no TLS record.
        if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
            return "the server does not speak TLS at this address, and the client was given tls="
        raise
    # In TLS 1.3 the server judges the client after the client's handshake has ended, and gRPC then closes
    # without an alert. A server that is full closes before that.
    with secured:
        try:
            secured.sendall(HTTP2_GREETING)
            return "" if secured.recv(1) else refused
        except (ssl.SSLError, ConnectionError):
            return refused


class Diagnosis:
    """Of one client's target. It checks on a thread of its own, so that no caller has to block."""

    def __init__(self, target: str, tls: Tls | None) -> None:
        self._target, self._tls = target, tls
        self._context = checked_context(tls) if tls else None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        self._latest = (-math.inf, "")  # when the last finished check began, and what it found

    def fault(self, since: float, failure: str) -> str | None:
        """Empty if there is none, and None until a check that began after `since` has ended."""
        with self._lock:
            began, fault = self._latest
            is_due = began < since or time.monotonic() - began > SECONDS_BETWEEN_CHECKS
            if is_due and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._check, args=(failure,), daemon=True)
                self._thread.start()
        return fault if began >= since else None

    def _check(self, failure: str) -> None:
        began, fault = time.monotonic(), ""
        with suppress(OSError, ValueError):
            # Families are judged apart, since a server often listens on only one of its name's two.
            for family, addresses in resolve(self._target, failure).items():
                fault = fault or self._fault_of_all(family, addresses)
        self._latest = began, fault

    def _fault_of_all(self, family: socket.AddressFamily, addresses: list[Any]) -> str:
        """A replica that is only away may return and serve. Each is tried twice, because one that dies just
        after a handshake looks as if it had refused the client."""
        fault = ""
        for address in addresses * 2:
            if not (fault := self._fault_at(family, address)):
                break
        return fault

    def _fault_at(self, family: socket.AddressFamily, address: Any) -> str:
        with suppress(OSError), socket.socket(family) as connection:
            connection.settimeout(SECONDS_FOR_A_STEP)
            connection.connect(address)
            if self._tls is None:
                return fault_without_tls(connection)
            if self._context:
                name = server_name(self._tls.server_name or self._target)
                return fault_with_tls(connection, self._tls, self._context, name)
        return ""
