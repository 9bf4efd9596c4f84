"""Sends requests side by side for a caller that blocks, and cancels them if that caller is interrupted."""

import _thread
import heapq
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import grpc

from ._attempts import Attempts

# A signal that another thread receives wakes nobody, and Python handles it only between waits.
LONGEST_WAIT = 0.1


class Calls:
    """`start` takes a request and a timeout. A request keeps its place among the `concurrency` while it waits
    to be sent again, so that a busy server is not offered more."""

    def __init__(
        self,
        start: Callable[[Any, float | None], "grpc.Future[Any]"],
        requests: Sequence[Any],
        new_attempts: Callable[[], Attempts],
        concurrency: int,
    ) -> None:
        self._start, self._requests, self._concurrency = start, requests, concurrency
        self._attempts = [new_attempts() for _ in requests]
        self._in_flight: dict[int, grpc.Future[Any]] = {}
        self._ended: queue.SimpleQueue[int | None] = queue.SimpleQueue()  # None once the caller has left
        self._outcome: queue.SimpleQueue[list[Any] | BaseException] = queue.SimpleQueue()

    def responses(self) -> list[Any]:
        """In order. Signal handlers run on the main thread, which therefore only waits: a KeyboardInterrupt
        inside gRPC, even in its blocking form, can lose a call or leave the channel's lock held."""
        try:
            if threading.current_thread() is threading.main_thread():
                _thread.start_new_thread(self._run, ())  # Thread.start takes locks, and is no safer.
            else:
                self._run()
            while True:
                with suppress(queue.Empty):
                    outcome = self._outcome.get(timeout=LONGEST_WAIT)
                    break
        finally:
            self._ended.put(None)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _run(self) -> None:
        try:
            self._outcome.put(self._send())
        except BaseException as error:
            self._outcome.put(error)
        finally:
            for call in self._in_flight.values():
                call.cancel()

    def _report(self, index: int, _: object) -> None:
        self._ended.put(index)

    def _send(self) -> list[Any]:
        count = len(self._requests)
        responses: dict[int, Any] = {}
        due = [(0.0, index) for index in range(min(self._concurrency, count))]  # a heap of times and requests
        while len(responses) < count:
            now = time.monotonic()
            while due and due[0][0] <= now:
                _, index = heapq.heappop(due)
                self._in_flight[index] = self._start(self._requests[index], self._attempts[index].timeout())
                self._in_flight[index].add_done_callback(partial(self._report, index))
            try:
                ended = self._ended.get(timeout=due[0][0] - now if due else None)
            except queue.Empty:
                continue
            if ended is None:
                return []
            call = self._in_flight.pop(ended)
            if isinstance(error := call.exception(), grpc.RpcError):
                pause = self._attempts[ended].pause_after(error.code(), error.details())
                heapq.heappush(due, (time.monotonic() + pause, ended))
            else:
                if (following := self._concurrency + len(responses)) < count:
                    heapq.heappush(due, (0.0, following))
                responses[ended] = call.result()
        return [responses[index] for index in range(count)]
