"""What a gRPC target names."""

import ipaddress
import re
import socket
from typing import Any
from urllib.parse import unquote, urlsplit

# For each address family, the arguments of `connect`.
Addresses = dict[socket.AddressFamily, list[Any]]

DNS_PREFIX = re.compile(r"^dns:(//(?P<server>[^/]*)/|/)?")
DEFAULT_PORT = 443  # gRPC's


def listed(target: str) -> list[str]:
    return target[5:].split(",") if target.startswith(("ipv4:", "ipv6:")) else [target]


def is_local(target: str) -> bool:
    def is_loopback(address: str) -> bool:
        host = address.rpartition(":")[0].strip("[]")
        try:
            return host == "localhost" or ipaddress.ip_address(host).is_loopback
        except ValueError:
            return False

    return target.startswith("unix:") or all(map(is_loopback, listed(target)))


def host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit("//" + DNS_PREFIX.sub("", address))
    return parts.hostname or "", parts.port or DEFAULT_PORT


def server_name(target: str) -> str:
    """The one that gRPC looks for in the server's certificate."""
    return "localhost" if target.startswith("unix:") else host_and_port(listed(target)[0])[0]


def resolve(target: str, failure: str) -> Addresses:
    """`failure` is what gRPC said of its last connection. Raises OSError or ValueError."""
    if target.startswith("unix:"):
        return {socket.AF_UNIX: [unquote(urlsplit(target).path)]}
    places = [host_and_port(address) for address in listed(target)]
    if (prefix := DNS_PREFIX.match(target)) and prefix["server"]:
        # Only gRPC can ask the target's own DNS server, and the system's may know another host by that name.
        tried = re.search(rf"last error: \w+: ipv[46]:(\S+:{places[0][1]}):", failure)
        places = [host_and_port(unquote(tried[1]))] if tried else []
    addresses: Addresses = {}
    for host, port in places:
        for family, *_, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
            addresses.setdefault(family, []).append(address)
    return addresses
