"""Private keys from the caller's stream of randomness."""

import ctypes
import threading
from collections.abc import Callable

from . import _library as c
from ._results import Results
from ._values import ParameterSet

Read = Callable[[int], bytes]
# A signal that another thread receives wakes nobody, and Python handles it only between waits.
LONGEST_WAIT = 0.1


def draw_private_keys(details: ParameterSet, read: Read, count: int) -> Results[bytes]:
    keys, statuses = c.room_for(count, details.private_key_bytes), (c.Status * count)()
    failures: list[BaseException] = []
    caller_has_left = False

    def fill(_: object, address: int, size: int) -> bool:
        try:
            while size > 0 and not (failures or caller_has_left):
                part = bytes(memoryview(read(size)))
                if len(part) > size:
                    raise ValueError(f"the stream gave {len(part)} bytes when it was asked for {size}")
                if not part:
                    break
                ctypes.memmove(address, part, len(part))
                address, size = address + len(part), size - len(part)
        except BaseException as error:
            failures.append(error)
        return size == 0

    # If an exception leaves a callback, ctypes drops it and returns an arbitrary value, and so a key could be
    # made of bytes that were never read. No `try` covers a function's entry, but only the main thread gets
    # KeyboardInterrupt.
    arguments = (details.name.encode(), c.ReadStream(fill), None, keys, statuses)
    thread = threading.Thread(target=c.load().warpside_private_keys_from_stream, args=arguments, daemon=True)
    try:
        thread.start()
        while thread.is_alive():
            thread.join(LONGEST_WAIT)
    finally:
        caller_has_left = True
    values = c.take_values(keys, count)
    if failures:
        raise failures[0]
    return Results(
        [status.of_item() if status.code else key for key, status in zip(values, statuses, strict=True)]
    )
