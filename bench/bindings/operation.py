"""Usage: operation.py SET OPERATION BOUND. Reads the command's lines, and prints the seconds of one call."""

import sys
import time
from collections.abc import Callable
from functools import partial

import warpside


def call_for(
    engine: warpside.Engine, set: str, operation: str, bound: int, lines: list[str]
) -> Callable[[], object]:
    columns = list(zip(*map(str.split, lines), strict=True))
    if operation == "keygen":
        return partial(engine.generate, set, len(lines))
    if operation.startswith("act"):
        vectors = [list(map(int, vector.split(","))) for vector in columns[0]]
        curves = list(map(bytes.fromhex, columns[1]))
        if operation == "act":
            return partial(engine.act, set, vectors, curves, bound=bound)
        return partial(engine.act_public_vartime, set, vectors, curves)
    method = getattr(engine, "public_keys" if operation == "pubkey" else operation)
    return partial(method, set, *(list(map(bytes.fromhex, column)) for column in columns))


def main(set: str, operation: str, bound: int) -> None:
    with warpside.Engine(progress=False) as engine:
        call = call_for(engine, set, operation, bound, sys.stdin.read().splitlines())
        start = time.perf_counter()
        call()
        print(f"{time.perf_counter() - start:.9f}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
