"""The settings of a channel."""

import grpc

from ._target import is_local, listed
from ._tls import Tls, read_credentials

Options = list[tuple[str, int | str]]


def settings(target: str, tls: Tls | None, insecure: bool) -> tuple[grpc.ChannelCredentials | None, Options]:
    options: Options = [
        ("grpc.lb_policy_name", "round_robin"),
        ("grpc.max_receive_message_length", 16 << 20),
        ("grpc.enable_http_proxy", 0),  # A proxy named in the environment would see plaintext keys.
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.max_reconnect_backoff_ms", 2000),
        # A rollout changes every replica's address, and gRPC's default is to keep the old ones for 30 s.
        ("grpc.dns_min_time_between_resolutions_ms", 1000),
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
    elif len(listed(target)) > 1:  # gRPC would look for the whole list in the certificate.
        raise ValueError("a list of addresses has no name for the server's certificate: give server_name=")
    return read_credentials(tls), options
