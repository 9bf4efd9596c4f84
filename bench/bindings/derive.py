"""Usage: derive.py SET JOBS REPEATS. Prints the seconds of each derive of JOBS secrets, on one thread."""

import sys
import time

import warpside


def main(set: str, jobs: int, repeats: int) -> None:
    with warpside.Engine(threads=1, progress=False) as engine:
        pairs = engine.generate(set, jobs)
        keys, public = list(pairs.private), list(pairs.public)
        peers = public[1:] + public[:1]
        expected = list(engine.derive(set, keys, peers))
        for _ in range(repeats):
            start = time.perf_counter()
            secrets = engine.derive(set, keys, peers)
            seconds = time.perf_counter() - start
            if list(secrets) != expected:
                sys.exit("the secrets differ between calls")
            print(f"{seconds:.9f}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
