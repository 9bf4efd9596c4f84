"""Finds a plan for a set, and its bounds if it has none yet, and writes them into the set's file."""

import argparse
import json
import shutil
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bounds import bound_problems
from costs import COUNT, TIME, Costs, KernelCosts, Measure, paper_costs
from descriptions import KeySpace, ParameterSet, check_plan, plan_path, read_plan, read_set
from drawing import draw_plan
from fields import DescriptionError, require
from rounds import most_batches, plan_rounds, search_round
from simulation import predict
from strategy import Strategy

Model = Callable[[KeySpace, Measure], Costs]
LARGEST_BOUND_TRIED = 40


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)


def choose_bounds(entry: ParameterSet, model: Model, options: argparse.Namespace) -> KeySpace:
    costs = model(entry.space, TIME)
    show_progress("bounds: the first round")
    first = search_round(
        costs, np.ones(len(entry.space.groups)), most_batches(costs), options.tries, options.seed
    )
    problems = bound_problems(
        costs, first, entry.declared_log2_keys, min(entry.largest_bound, LARGEST_BOUND_TRIED)
    )

    def cost(space: KeySpace) -> float:
        trial = model(space, TIME)
        label = f"bounds: candidate {spaces.index(space) + 1} of {len(spaces)}"
        plan = plan_rounds(
            trial,
            options.lanes,
            options.tries // 10,
            options.seed,
            lambda at: show_progress(f"{label}, {at}"),
        )
        return predict(trial, plan, options.lanes, options.seed).cost

    spaces = list(dict.fromkeys(entry.space.with_bounds(problem.solve()) for problem in problems))
    return min(spaces, key=cost)


def as_json(data: dict[str, Any], indent: str = "") -> str:
    """Lists are wrapped, with a new line for each round."""
    inner = indent + "  "

    def value(key: str) -> str:
        item = data[key]
        if isinstance(item, dict):
            return as_json(item, inner)
        if not isinstance(item, list):
            return json.dumps(item)
        rows = map(json.dumps, item) if key == "rounds" else [json.dumps(item)[1:-1]]
        first = inner + "  "
        rest = first + " " * (key == "rounds")
        lines = (textwrap.fill(row, 108, initial_indent=first, subsequent_indent=rest) for row in rows)
        return "[\n" + ",\n".join(lines) + f"\n{inner}]"

    return "{\n" + ",\n".join(f'{inner}"{key}": {value(key)}' for key in data) + f"\n{indent}}}"


def write_json(path: Path, data: dict[str, Any]) -> None:
    """In one step, since the file may hold the only copy of a key space."""
    path = path.resolve()
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(as_json(data) + "\n")
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def save(path: Path, entry: ParameterSet, space: KeySpace, plan: dict[str, object]) -> None:
    additions: dict[str, object] = (
        {} if entry.has_bounds else {"bounds": [group.bound for group in space.groups]}
    )
    if plan_path(path) == path:
        additions["plan"] = plan
    else:
        write_json(plan_path(path), plan)
    if additions:
        write_json(path, json.loads(path.read_text(encoding="utf-8-sig")) | additions)


def report(
    space: KeySpace, plan: list[Strategy], model: Model, options: argparse.Namespace
) -> dict[str, object]:
    count = predict(model(space, COUNT), plan, options.lanes, options.seed, batches=24)
    flat = sum(not any(strategy.depths) for strategy in plan)
    return {
        "log2_keys": round(space.log2_keys, 3),
        "lanes": options.lanes,
        "predicted_multiplications_and_squarings": round(count.cost),
        "expected_rounds": round(count.rounds, 1),
        "rounds_that_are_multiplication_based": f"{flat} of {len(plan)}",
    }


def run(options: argparse.Namespace) -> None:
    entry = read_set(options.set)
    space = entry.space
    require(
        not options.paper or len(space.groups) == len(space.field.primes), "the paper's model has no groups"
    )
    model: Model = paper_costs if options.paper else KernelCosts(space, options.kernel_costs)

    if options.keep:
        plan = read_plan(options.set, space)
    else:
        if options.paper or not entry.has_bounds:
            space = choose_bounds(entry, model, options)
        plan = plan_rounds(model(space, TIME), options.lanes, options.tries, options.seed, show_progress)
        check_plan(space, plan)
    summary = report(space, plan, model, options)
    show_progress("")

    if not options.keep and not options.paper:
        rounds = [strategy.to_nested(space.names) for strategy in plan]
        save(
            options.set,
            entry,
            space,
            {"seed": options.seed, "tries": options.tries, **summary, "rounds": rounds},
        )
    if options.svg:
        options.svg.write_text(draw_plan(plan, space.names))
    print(json.dumps({"set": entry.name, **summary}, indent=2))


def main(kernel_costs: Path = Path(__file__).parents[2] / "build/bin/kernel_costs") -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a file as for `warpside --params-file`")
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same plan (default: 1)")
    parser.add_argument("--tries", type=int, default=100, help="random starts for each round (default: 100)")
    parser.add_argument("--lanes", type=int, default=8, choices=(1, 8, 32), help="jobs in step (default: 8)")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="draw the strategies")
    parser.add_argument("--keep", action="store_true", help="report on the present plan, and search for none")
    parser.add_argument(
        "--paper", action="store_true", help="choose bounds and a plan under the paper's costs; save neither"
    )
    parser.add_argument("--kernel-costs", type=Path, default=kernel_costs, metavar="PROGRAM")
    try:
        run(parser.parse_args())
    except (DescriptionError, OSError) as error:
        show_progress("")
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
