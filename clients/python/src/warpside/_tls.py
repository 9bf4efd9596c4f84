"""The files of mutual TLS, and what can be wrong with them."""

import re
import ssl
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import NoReturn

import grpc

CERTIFICATE = re.compile(rb"-----BEGIN (\w+ )?CERTIFICATE-----")
PRIVATE_KEY = re.compile(rb"-----BEGIN (\w+ )?PRIVATE KEY-----")


@dataclass(frozen=True)
class Tls:
    """Paths of PEM files, which are read when a client is made. The server's certificate must name the
    target's host, or `server_name` if that is given."""

    cert: str | PathLike[str]
    key: str | PathLike[str]
    ca: str | PathLike[str]
    server_name: str | None = None


def read_pem(tls: Tls, part: str, header: re.Pattern[bytes], kind: str) -> bytes:
    path = fspath(getattr(tls, part))
    if "-----BEGIN" in str(path):  # The error of opening it would quote it.
        raise ValueError(f"the {part} of Tls must be the path of a file, not its content")
    content = Path(path).read_bytes()
    if not header.search(content):
        raise ValueError(f"the {part} file {path} holds no {kind} in PEM form: the order is cert, key, ca")
    return content


def read_credentials(tls: Tls) -> grpc.ChannelCredentials:
    cert = read_pem(tls, "cert", CERTIFICATE, "certificate")
    key = read_pem(tls, "key", PRIVATE_KEY, "private key")
    return grpc.ssl_channel_credentials(read_pem(tls, "ca", CERTIFICATE, "certificate"), key, cert)


def lenient_context() -> ssl.SSLContext:
    """It carries no calls, and must find no fault with certificates that gRPC accepts."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.set_alpn_protocols(["h2"])
    return context


def checked_context(tls: Tls) -> ssl.SSLContext | None:
    """Raises ValueError for bad files, which gRPC would take for a server that is away. None if one is a
    pipe, which cannot be read a second time."""

    def refuse_password() -> NoReturn:
        raise ValueError(f"the key file {tls.key} is encrypted, which gRPC does not support")

    if not all(Path(path).is_file() for path in (tls.cert, tls.key, tls.ca)):
        return None
    context = lenient_context()
    for part, path, store in (("cert", tls.cert, lenient_context()), ("ca", tls.ca, context)):
        try:
            store.load_verify_locations(path)
        except ssl.SSLError:
            raise ValueError(f"the {part} file {path} is damaged") from None
    try:
        context.load_cert_chain(tls.cert, tls.key, refuse_password)
    except ssl.SSLError as error:
        # OpenSSL gives the last reason for a key of another algorithm.
        if error.reason in ("KEY_VALUES_MISMATCH", "KEY_TYPE_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise ValueError(f"the key file {tls.key} is not the key of the cert file {tls.cert}") from None
        raise ValueError(f"the key file {tls.key} is damaged") from None
    return context
