"""Computes in this process, through the C API."""

import ctypes
import math
import operator
import weakref
from contextlib import closing
from typing import Any, BinaryIO, NoReturn, SupportsIndex, TypeVar

from . import _catalog as catalog
from . import _library as c
from ._errors import CallError
from ._inputs import read_count
from ._methods import BlockingMethods
from ._progress import Progress
from ._results import Results
from ._stream import Read, draw_private_keys
from ._values import Field, ParameterSet
from ._work import ABOUT_CHAINS, Operation, Outcome, Work

R = TypeVar("R")

MILLISECONDS_BETWEEN_CHECKS = 100  # for Ctrl-C, progress and a close by another thread
LONGEST_TIMEOUT = 1e9  # seconds; as nanoseconds it still fits the library's clock


class Handle:
    """Frees a warpside_engine once nothing refers to it. Each call holds a reference, so none can outlive the
    engine, and there is no lock that a fork could leave held."""

    def __init__(self, options: c.EngineOptions) -> None:
        library, status = c.load(), c.Status()
        self.pointer: int = library.warpside_engine_new(options, status)
        if not self.pointer:
            raise status.of_call()
        # At exit, a daemon thread may still be in a call.
        weakref.finalize(self, library.warpside_engine_free, self.pointer).atexit = False


class Engine(BlockingMethods):
    """Has the methods of Client, and computes on threads of its own, without the GIL. It is safe to share
    between threads, whose items it merges into batches. Ctrl-C cancels a method's work. After a fork, the
    child must make an engine of its own."""

    def __init__(
        self,
        *,
        backend: str = "auto",
        threads: int = 0,
        require_gpu: bool = False,
        timeout: float | None = None,
        progress: bool = True,
    ) -> None:
        """`backend` is auto, cuda, avx512, avx2 or portable. With no `threads`, there is one for each CPU.
        `timeout` is in seconds, for a whole method. With `progress`, long work shows a bar in a terminal or a
        notebook.

        Raises OSError if the library is missing, and CallError if it cannot start as asked.
        """
        options = c.EngineOptions(c.c_string(backend), threads, require_gpu)
        if threads < 0 or options.threads != operator.index(threads):
            raise ValueError("the number of threads is negative or too large")
        self._timeout_ms = 0 if timeout is None else max(1, math.ceil(1000 * min(timeout, LONGEST_TIMEOUT)))
        self._shows_progress = progress
        self._handle: Handle | None = Handle(options)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Engine cannot be copied or sent to another process: make one there")

    def close(self) -> None:
        """Cancels the calls of other threads. An engine that is dropped closes itself."""
        self._handle = None

    @property
    def backend(self) -> str:
        """What it computes on, such as "avx512 (2 threads)"."""
        handle = self._open_handle()
        return str(c.load().warpside_engine_backend(handle.pointer), "utf-8")

    def sets(self) -> list[ParameterSet]:
        return catalog.sets()

    def fields(self) -> list[Field]:
        return list(catalog.fields().values())

    def private_keys_from_stream(
        self, set: str, stream: Read | BinaryIO, count: SupportsIndex = 1
    ) -> Results[bytes]:
        """Draws keys, one after another, from a binary file or a function like os.urandom, which is called on
        another thread. In the ctidh sets they equal highctidh's for the same stream, of which they read as
        much as it does."""
        read = stream if callable(stream) else getattr(stream, "read", None)
        if read is None:
            raise TypeError("the stream must be a binary file or a function; for bytes, use io.BytesIO")
        return draw_private_keys(self.parameter_set(set), read, read_count(count))

    def _open_handle(self) -> Handle:
        if (handle := self._handle) is None:
            raise CallError("CANCELLED", "the engine is closed")
        return handle

    def _run(self, work: Work[R]) -> R:
        if "key_name" in work.options:
            raise CallError(
                "PERMISSION_DENIED", "an Engine holds no keys: give the private key, or use a Client"
            )
        details = (
            catalog.fields().get(work.set) if work.operation in ABOUT_CHAINS else catalog.find_set(work.set)
        )
        lists = work.encode(details)
        request = request_for(work, lists, self._timeout_ms)
        sizes = result_sizes(work.operation, details, lists.get("points", []))
        buffers = {name: c.room_for(work.items, size) for name, size in sizes.items()}
        statuses, of_call = (c.Status * work.items)(), (c.Status * 1)()
        results = c.Results(statuses=statuses, call_status=of_call, **buffers)

        code = self._compute(request, results)
        columns = [c.take_values(buffer, work.items) for buffer in buffers.values()]
        if code and of_call[0].code:
            raise of_call[0].of_call()
        if points := lists.get("points"):  # The buffer has room for the item that has most.
            columns[-1] = [images[: len(points[i % len(points)])] for i, images in enumerate(columns[-1])]
        outcomes: list[Outcome] = list(zip(*columns, strict=True)) if columns else [()] * work.items
        for item, status in enumerate(statuses if code else ()):
            if status.code:
                outcomes[item] = status.of_item()
        return work.results(outcomes)

    def _compute(self, request: c.Request, results: c.Results) -> int:
        library, handle = c.load(), self._open_handle()
        calls: list[int | None] = []
        try:
            # A KeyboardInterrupt could come between a plain call and the assignment of its result.
            calls.extend(map(library.warpside_start, [handle.pointer], [request], [results]))
            if calls == [None]:
                raise MemoryError
            if not library.warpside_wait(calls[0], MILLISECONDS_BETWEEN_CHECKS, None):
                self._wait_long(calls[0], request)
        finally:
            code: int = library.warpside_end(calls[0]) if calls else 0
        return code

    def _wait_long(self, call: int | None, request: c.Request) -> None:
        label, done = Operation(request.operation).name.lower(), ctypes.c_size_t()
        with closing(Progress(label, request.items, self._shows_progress)) as progress:
            while not c.load().warpside_wait(call, MILLISECONDS_BETWEEN_CHECKS, done):
                self._open_handle()
                progress.show(done.value)


def request_for(work: Work[R], lists: dict[str, list[bytes]], timeout_ms: int) -> c.Request:
    members: dict[str, Any] = work.options | {name: c.list_of(values) for name, values in lists.items()}
    if "degree" in members:
        members["degree"] = c.c_string(members["degree"])
    if "bounds" in members:
        bounds = members["bounds"]
        members |= {"bounds": (ctypes.c_uint32 * len(bounds))(*bounds), "bound_count": len(bounds)}
    return c.Request(c.c_string(work.set), work.operation, work.items, timeout_ms=timeout_ms, **members)


def result_sizes(
    operation: Operation, details: ParameterSet | Field | None, points: list[bytes]
) -> dict[str, int]:
    """The buffers of warpside_results that the operation writes, in the order of an Outcome."""
    if details is None or operation is Operation.VALIDATE:
        return {}
    if isinstance(details, ParameterSet):
        keys = {"private_keys": details.private_key_bytes} if operation is Operation.GENERATE else {}
        return keys | {"curves": details.public_key_bytes}
    if operation is Operation.COMPRESS:
        return {"curves": details.compressed_bytes}
    if operation is Operation.DECOMPRESS:
        return {"points": 3 * details.element_bytes}
    size = details.element_bytes
    return {"curves": size, "j_invariants": size, "points": max(map(len, points), default=0)}
