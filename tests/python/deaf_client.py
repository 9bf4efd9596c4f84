"""A client that reads no answers, or never finishes its calls, which no library will do."""

import socket
import struct

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, SETTINGS, WINDOW_UPDATE = 0, 1, 4, 8
END_STREAM, END_HEADERS = 1, 4
LONGEST_FRAME = 16384


def frame(kind, flags, stream, payload):
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def connect(address):
    if address.startswith("unix:"):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(address.removeprefix("unix:"))
        return connection
    host, _, port = address.rpartition(":")
    return socket.create_connection((host, int(port)))


def open_connection(address):
    connection = connect(address)
    connection.settimeout(60)
    connection.sendall(PREFACE + frame(SETTINGS, 0, 0, b""))
    return connection


def call(number, method, message, is_whole=True):
    """The frames of a connection's call of this number, which counts from zero."""
    fields = {
        ":method": "POST",
        ":scheme": "http",
        ":path": f"/warpside.v1.Warpside/{method}",
        ":authority": "localhost",
        "content-type": "application/grpc",
        "te": "trailers",
    }
    headers = "".join(f"\0{len(name):c}{name}{len(value):c}{value}" for name, value in fields.items())
    body = struct.pack(">BI", 0, len(message)) + message
    stream = 2 * number + 1
    frames = [frame(DATA, 0, stream, body[i : i + LONGEST_FRAME]) for i in range(0, len(body), LONGEST_FRAME)]
    frames = [*frames, frame(DATA, END_STREAM, stream, b"")] if is_whole else frames[:-1]
    return frame(HEADERS, END_HEADERS, stream, headers.encode()) + b"".join(frames)


def send_half_calls(address, count):
    """Of 48 KiB each, as fast as flow control allows. Returns whether the server cut it off."""
    with open_connection(address) as connection, connection.makefile("rb") as incoming:
        window, size = 65535, 3 * LONGEST_FRAME
        try:
            for number in range(count):
                while window < size:
                    if len(head := incoming.read(9)) < 9:
                        return True
                    payload = incoming.read(int.from_bytes(head[:3], "big"))
                    if head[3] == WINDOW_UPDATE and not any(head[5:]):
                        window += int.from_bytes(payload, "big")
                connection.sendall(call(number, "ValidatePublicKeys", bytes(size), is_whole=False))
                window -= size
        except ConnectionError:
            return True
    return False
