"""How to reach a server, and when to try again."""

import ipaddress
import random
import time
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import grpc

from ._values import CallError

Options = list[tuple[str, int | str]]

# gRPC cancels a call that reaches a server just as it stops (grpc/grpc#41785).
SERVER_IS_GONE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)


@dataclass(frozen=True)
class Tls:
    """Paths of PEM files, which are read once. The server's certificate must name the target's host, or
    `server_name` if that is given."""

    cert: str | PathLike[str]
    key: str | PathLike[str]
    ca: str | PathLike[str]
    server_name: str | None = None


def is_local(target: str) -> bool:
    def is_loopback(address: str) -> bool:
        host = address.rpartition(":")[0].strip("[]")
        try:
            return host == "localhost" or ipaddress.ip_address(host).is_loopback
        except ValueError:
            return False

    addresses = target[5:].split(",") if target.startswith(("ipv4:", "ipv6:")) else [target]
    return target.startswith("unix:") or all(map(is_loopback, addresses))


def settings(target: str, tls: Tls | None, insecure: bool) -> tuple[grpc.ChannelCredentials | None, Options]:
    options: Options = [
        ("grpc.lb_policy_name", "round_robin"),
        ("grpc.max_receive_message_length", 9 << 20),
        ("grpc.enable_http_proxy", 0),  # A proxy named in the environment would see plaintext keys.
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.max_reconnect_backoff_ms", 2000),
        # These find a replica that has vanished without closing its connection.
        ("grpc.keepalive_time_ms", 20_000),
        ("grpc.keepalive_timeout_ms", 10_000),
        ("grpc.http2.max_pings_without_data", 0),
    ]
    if tls is None:
        if not (insecure or is_local(target)):
            raise ValueError(
                f"{target!r} is not local, and calls carry secrets: give tls=, or insecure_no_tls=True"
            )
        return None, options
    if tls.server_name:
        options.append(("grpc.ssl_target_name_override", tls.server_name))
    ca, key, cert = (Path(path).read_bytes() for path in (tls.ca, tls.key, tls.cert))
    return grpc.ssl_channel_credentials(ca, key, cert), options


class Attempts:
    """Of one request. Sending it twice is always safe: the server keeps nothing of a call."""

    def __init__(self, deadline: float | None, patience: float) -> None:
        self._deadline, self._patience = deadline, patience
        self._longest_pause = 0.01
        self._unavailable_since: float | None = None

    def timeout(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def pause_after(self, code: grpc.StatusCode, message: str | None) -> float:
        """Raises CallError unless another attempt could succeed."""
        now = time.monotonic()
        self._longest_pause = min(2 * self._longest_pause, 2.0)
        pause = random.uniform(0.5, 1) * self._longest_pause
        if code == grpc.StatusCode.RESOURCE_EXHAUSTED:
            self._unavailable_since, is_worthwhile = None, True
        else:
            self._unavailable_since = self._unavailable_since or now
            is_worthwhile = code in SERVER_IS_GONE and now - self._unavailable_since < self._patience
        if not is_worthwhile or (self._deadline is not None and now + pause >= self._deadline):
            raise CallError(code, message or "")
        return pause
