"""A bar for long work, where a person may be watching."""

import sys
import time
import warnings
from typing import Any

SECONDS_BEFORE_A_BAR = 1.0


def is_watched() -> bool:
    """A notebook's standard error is no terminal."""
    if "ipykernel" in sys.modules:
        return True
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # There is none, or it is closed.
        return False


class Progress:
    def __init__(self, label: str, items: int, is_wanted: bool) -> None:
        self._label, self._items, self._is_wanted = label, items, is_wanted
        self._start = time.monotonic()
        self._bar: Any = None

    def show(self, done: int) -> None:
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._is_wanted and time.monotonic() - self._start >= SECONDS_BEFORE_A_BAR and is_watched():
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Without ipywidgets it warns, and then draws text.
                from tqdm.auto import tqdm
            self._bar = tqdm(desc=self._label, total=self._items, initial=done, unit="item", leave=False)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
