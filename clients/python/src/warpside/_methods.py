"""The methods that Engine, Client and AsyncClient share. Each function says what work to do; `blocking` and
`awaitable` make a method of it."""

import functools
import inspect
from collections.abc import Callable, Coroutine, Iterable, Sequence
from typing import Any, Concatenate, ParamSpec, SupportsIndex, TypeVar

from ._errors import ItemError
from ._inputs import (
    COMPRESSED_BASIS,
    CURVE,
    MAX_NARROW_EXPONENT,
    POINTS,
    PRIVATE_KEY,
    SCALAR,
    Value,
    Values,
    Vector,
    Vectors,
    encode_vector,
    fits_bytes_vartime,
    read_bounds,
    read_count,
    read_degree,
    read_name,
    read_values,
    read_vectors,
)
from ._results import KeyPair, KeyPairs, Results, Walk, Walks
from ._values import Field, HeldKey, ParameterSet, named
from ._work import Finish, Operation, Outcome, Work, count_items

P = ParamSpec("P")
R = TypeVar("R")
Degree = str | SupportsIndex


def as_bytes(outcomes: list[Outcome], held_public_keys: Sequence[bytes]) -> Results[bytes]:
    return Results([one if isinstance(one, ItemError) else one[0] for one in outcomes], held_public_keys)


def as_pairs(outcomes: list[Outcome], _: object) -> KeyPairs:
    return KeyPairs([one if isinstance(one, ItemError) else KeyPair(*one) for one in outcomes])


def as_walks(outcomes: list[Outcome], _: object) -> Walks:
    return Walks([one if isinstance(one, ItemError) else Walk(*one) for one in outcomes])


def as_verdicts(outcomes: list[Outcome], _: object) -> list[bool]:
    for outcome in outcomes:
        if isinstance(outcome, ItemError) and not outcome.blames_input:
            raise outcome
    return [not isinstance(outcome, ItemError) for outcome in outcomes]


def on_lists(
    operation: Operation, set: str, finish: Finish[R], lists: dict[str, list[Value]], **options: Any
) -> Work[R]:
    return Work(operation, read_name(set), count_items(lists), finish, lists, options)


def generate(set: str, count: SupportsIndex) -> Work[KeyPairs]:
    """Fresh key pairs."""
    return Work(Operation.GENERATE, read_name(set), read_count(count), as_pairs)


def public_keys(set: str, private: Values) -> Work[Results[bytes]]:
    """The public key of each private key."""
    return on_lists(Operation.PUBLIC_KEYS, set, as_bytes, {"secrets": read_values(private, PRIVATE_KEY)})


def validate(set: str, public: Values) -> Work[list[bool]]:
    """Whether each is a valid public key. A = 0 is, though it is refused as a peer."""
    return on_lists(Operation.VALIDATE, set, as_verdicts, {"curves": read_values(public, CURVE)})


def derive(
    set: str, private: Values | HeldKey, peers: Values, *, shake256: bool = False
) -> Work[Results[bytes]]:
    """Validates every peer. With `shake256`, the secrets are those of highctidh's `dh()`.

    All come from one version of a held key: a rotation in between raises CallError with ABORTED.
    """
    curves = read_values(peers, CURVE)
    if not isinstance(private, HeldKey):
        lists = {"secrets": read_values(private, PRIVATE_KEY), "curves": curves}
        return on_lists(Operation.DERIVE, set, as_bytes, lists, shake256=bool(shake256))
    options = {"shake256": bool(shake256), "key_name": private.name}
    work = on_lists(Operation.DERIVE, set, as_bytes, {"curves": curves}, **options)
    if not set and work.has_integers:
        raise ValueError("name the held key's set to give curves as integers")
    return work


def raw_action(
    operation: Operation, set: str, vectors: list[Vector], curves: Values, is_wide: bool, **options: Any
) -> Work[Results[bytes]]:
    lists = {"secrets": [encode_vector(vector, is_wide) for vector in vectors]}
    if curves is not None:
        lists["curves"] = read_values(curves, CURVE)
    return on_lists(operation, set, as_bytes, lists, wide_exponents=is_wide, **options)


def act(
    set: str, vectors: Vectors, curves: Values = None, *, bound: SupportsIndex | Iterable[SupportsIndex]
) -> Work[Results[bytes]]:
    """Applies secret vectors to the curves, or to A = 0. `bound` is the most that an |exponent| may be: one
    for all primes, or one for each. The time depends on it, so it must not come from secret vectors."""
    bounds = read_bounds(bound)
    is_wide = max(bounds, default=0) > MAX_NARROW_EXPONENT
    return raw_action(Operation.ACT, set, read_vectors(vectors), curves, is_wide, bounds=bounds)


def act_public_vartime(set: str, vectors: Vectors, curves: Values = None) -> Work[Results[bytes]]:
    """As `act`, without a bound or dummy steps. THE TIME REVEALS THE EXPONENTS."""
    rows = read_vectors(vectors)
    return raw_action(Operation.ACT_PUBLIC_VARTIME, set, rows, curves, not all(map(fits_bytes_vartime, rows)))


def twist(set: str, curves: Values) -> Work[Results[bytes]]:
    """Validates the curves, and gives those with the coefficient -A."""
    return on_lists(Operation.TWIST, set, as_bytes, {"curves": read_values(curves, CURVE)})


def walk(
    operation: Operation,
    field: str,
    degree: Degree,
    scalars: Values,
    points: Values,
    bases: Values,
    split_prime: bool,
) -> Work[Walks]:
    lists = {"secrets": read_values(scalars, SCALAR)}
    if points is not None:
        lists["points"] = read_values(points, POINTS)
    if bases is not None:
        lists["curves"] = read_values(bases, POINTS)
    return on_lists(
        operation, field, as_walks, lists, degree=read_degree(degree), split_prime=bool(split_prime)
    )


def chain(
    field: str,
    degree: Degree,
    scalars: Values,
    points: Values = None,
    *,
    bases: Values = None,
    split_prime: bool = False,
) -> Work[Walks]:
    """Walks the isogeny whose kernel is P + [scalar]Q, from the given bases or the field's own, and maps the
    points. THIS IS NO WAY TO AGREE ON A SECRET: the images of a basis give away the scalar."""
    return walk(Operation.CHAIN, field, degree, scalars, points, bases, split_prime)


def dual(
    field: str,
    degree: Degree,
    scalars: Values,
    points: Values,
    *,
    bases: Values = None,
    split_prime: bool = False,
) -> Work[Walks]:
    """The same walk as `chain`, but the points lie on its codomain, and go back through its dual."""
    return walk(Operation.DUAL, field, degree, scalars, points, bases, split_prime)


def compress(field: str, degree: Degree, scalars: Values) -> Work[Results[bytes]]:
    """Walks from the field's basis of that whole degree, and compresses the image of its other basis."""
    lists = {"secrets": read_values(scalars, SCALAR)}
    return on_lists(Operation.COMPRESS, field, as_bytes, lists, degree=read_degree(degree))


def decompress(field: str, degree: Degree, compressed: Values) -> Work[Results[bytes]]:
    """Gives the basis that `compress` took, times a number that is prime to its order."""
    lists = {"curves": read_values(compressed, COMPRESSED_BASIS)}
    return on_lists(Operation.DECOMPRESS, field, as_bytes, lists, degree=read_degree(degree))


def document(method: Callable[..., Any], plan: Callable[..., Any]) -> None:
    """For help(), and for completion in a notebook."""
    functools.update_wrapper(method, plan)
    signature = inspect.signature(plan)
    this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    (result,) = signature.return_annotation.__args__
    method.__dict__["__signature__"] = inspect.Signature(
        [this, *signature.parameters.values()], return_annotation=result
    )


def blocking(plan: Callable[P, Work[R]]) -> Callable[Concatenate["BlockingMethods", P], R]:
    def method(self: "BlockingMethods", /, *arguments: P.args, **options: P.kwargs) -> R:
        return self._run(plan(*arguments, **options))

    document(method, plan)
    return method


def awaitable(plan: Callable[P, Work[R]]) -> Callable[Concatenate["AsyncMethods", P], Coroutine[Any, Any, R]]:
    async def method(self: "AsyncMethods", /, *arguments: P.args, **options: P.kwargs) -> R:
        return await self._run(plan(*arguments, **options))

    document(method, plan)
    return method


class BlockingMethods:
    generate = blocking(generate)
    public_keys = blocking(public_keys)
    validate = blocking(validate)
    derive = blocking(derive)
    act = blocking(act)
    act_public_vartime = blocking(act_public_vartime)
    twist = blocking(twist)
    chain = blocking(chain)
    dual = blocking(dual)
    compress = blocking(compress)
    decompress = blocking(decompress)

    def _run(self, work: Work[R]) -> R:
        raise NotImplementedError

    def sets(self) -> list[ParameterSet]:
        raise NotImplementedError

    def fields(self) -> list[Field]:
        raise NotImplementedError

    def parameter_set(self, name: str) -> ParameterSet:
        return named(self.sets(), name, "parameter set")

    def field(self, name: str) -> Field:
        return named(self.fields(), name, "field")


class AsyncMethods:
    generate = awaitable(generate)
    public_keys = awaitable(public_keys)
    validate = awaitable(validate)
    derive = awaitable(derive)
    act = awaitable(act)
    act_public_vartime = awaitable(act_public_vartime)
    twist = awaitable(twist)
    chain = awaitable(chain)
    dual = awaitable(dual)
    compress = awaitable(compress)
    decompress = awaitable(decompress)

    async def _run(self, work: Work[R]) -> R:
        raise NotImplementedError

    async def sets(self) -> list[ParameterSet]:
        raise NotImplementedError

    async def fields(self) -> list[Field]:
        raise NotImplementedError

    async def parameter_set(self, name: str) -> ParameterSet:
        return named(await self.sets(), name, "parameter set")

    async def field(self, name: str) -> Field:
        return named(await self.fields(), name, "field")
