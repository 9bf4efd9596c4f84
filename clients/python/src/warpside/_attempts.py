"""When to try again."""

import random
import time

import grpc

from ._diagnosis import Diagnosis
from ._errors import CallError

# gRPC cancels a call that reaches a server just as it stops (grpc/grpc#41785).
SERVER_IS_GONE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
# How long a request that is out of patience may still wait to learn the cause.
SECONDS_FOR_A_DIAGNOSIS = 3


class Attempts:
    """Of one request. Sending it twice is always safe: the server keeps nothing of a call."""

    def __init__(self, deadline: float | None, patience: float, diagnosis: Diagnosis) -> None:
        self._deadline, self._patience, self._diagnosis = deadline, patience, diagnosis
        self._longest_pause = 0.01
        self._unavailable_since: float | None = None

    def timeout(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def pause_after(self, code: grpc.StatusCode, message: str | None) -> float:
        """Raises CallError unless another attempt could succeed."""
        self._longest_pause = min(2 * self._longest_pause, 2.0)
        pause = random.uniform(0.5, 1) * self._longest_pause
        if code == grpc.StatusCode.RESOURCE_EXHAUSTED:
            self._unavailable_since, is_worthwhile = None, True
        else:
            is_worthwhile = code in SERVER_IS_GONE and self._may_return(code, message or "")
        if not is_worthwhile or (self._deadline is not None and time.monotonic() + pause >= self._deadline):
            raise CallError(code, message or "")
        return pause

    def _may_return(self, code: grpc.StatusCode, message: str) -> bool:
        """Raises CallError for a fault of TLS."""
        now, is_first = time.monotonic(), self._unavailable_since is None
        since = self._unavailable_since = self._unavailable_since or now
        patience_left = since + self._patience - now
        # A single failure is usual when a replica stops, and is not worth a check.
        if code == grpc.StatusCode.UNAVAILABLE and not (is_first and patience_left > 0):
            if fault := self._diagnosis.fault(since, message):
                raise CallError(code, fault)
            if fault is None:
                patience_left += SECONDS_FOR_A_DIAGNOSIS
        return patience_left > 0
