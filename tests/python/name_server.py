"""A DNS server on loopback, in the message format of RFC 1035."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager

HEADER_BYTES = 12
TYPE_A, CLASS_INTERNET = 1, 1
AUTHORITATIVE_ANSWER = 0x8580
NAME_OF_THE_QUESTION = 0xC000 | HEADER_BYTES


def answer(query, addresses):
    end_of_name = query.index(0, HEADER_BYTES) + 1
    (kind,) = struct.unpack_from("!H", query, end_of_name)
    records = [
        struct.pack("!HHHIH", NAME_OF_THE_QUESTION, TYPE_A, CLASS_INTERNET, 0, 4) + socket.inet_aton(address)
        for address in (addresses if kind == TYPE_A else [])
    ]
    header = query[:2] + struct.pack("!5H", AUTHORITATIVE_ANSWER, 1, len(records), 0, 0)
    return header + query[HEADER_BYTES : end_of_name + 4] + b"".join(records)


@contextmanager
def name_server(addresses):
    """Yields its HOST:PORT. Every name has the IPv4 addresses that the list holds at the time."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            query, channel = self.request
            channel.sendto(answer(query, addresses), self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
