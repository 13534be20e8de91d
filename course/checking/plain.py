"""Values as JSON, for the checks file and for crossing from the sandbox. Decoding runs no code."""

import __future__

import binascii
import dataclasses
import functools
import itertools
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

MOST_ENTRIES = 1_000_000
_LONGEST_FREE_AXIS = 2_000
_NUMERIC_KINDS = "biufc"
_AS_THEY_ARE = frozenset({type(None), bool, float, str})


@dataclass(frozen=True)
class Between:
    """Expects any number in [low, high]; with arrays as bounds, entry by entry."""

    low: Any
    high: Any


@dataclass(frozen=True)
class OneOf:
    """Expects any one of the options."""

    options: Sequence[Any]


@dataclass(frozen=True)
class Seeded:
    """Stands for a random generator that is passed as an argument."""

    seed: int


@dataclass(frozen=True)
class Given:
    """Stands for a function that travels as source, with some of its arguments bound."""

    name: str
    source: str
    bound: dict[str, Any]


@dataclass(frozen=True)
class Opaque:
    """Stands for a result that is not plain data. It equals nothing that a task asks for."""

    kind: str


_MARKERS = {marker.__name__: marker for marker in (Between, OneOf, Seeded, Given, Opaque)}


def encode(value: Any) -> Any:
    # The commonest types come first, because a test against an abstract class is slow.
    kind = type(value)
    if kind in _AS_THEY_ARE or (kind is int and abs(value) < 2**63):
        return value
    if kind is np.ndarray:
        return _encode_array(value)
    if kind in (np.float64, np.int64):
        return encode(value.item())
    if isinstance(value, tuple):
        return {"tuple": [*map(encode, value)]}
    if isinstance(value, list | range):
        return [*map(encode, value[:MOST_ENTRIES])]
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return encode(float(value) if value.dtype.kind == "f" else value.item())
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**63 else encode(Opaque("huge integer"))
    if isinstance(value, numbers.Real):
        return float(value)
    if kind in _MARKERS.values():
        fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return {kind.__name__: [encode(field) for field in fields]}
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, Iterator):
        return encode([*itertools.islice(value, MOST_ENTRIES)])
    if hasattr(value, "toarray"):
        return _encode_array(value.toarray())
    if hasattr(value, "__array__") or isinstance(value, complex):
        return _encode_array(np.asarray(value))
    return encode(Opaque(kind.__name__))


def _encode_array(array: np.ndarray) -> Any:
    if array.size > MOST_ENTRIES:
        return encode(Opaque(f"array of shape {array.shape}"))
    if array.dtype.kind not in _NUMERIC_KINDS:
        return encode(array.tolist())
    # Python has no number for a long double, and its bytes differ from one machine to another.
    if array.dtype.char in "gG":
        array = array.astype(float if array.dtype.kind == "f" else complex)
    entries = binascii.b2a_base64(array.tobytes(), newline=False).decode()
    return {"array": [array.dtype.str, list(array.shape), entries]}


def decode(plain: Any) -> Any:
    """A fresh copy of what was encoded."""
    if isinstance(plain, list):
        return [*map(decode, plain)]
    if not isinstance(plain, dict):
        return plain
    [(tag, parts)] = plain.items()
    if tag == "array":
        dtype, shape, entries = parts
        if np.dtype(dtype).kind not in _NUMERIC_KINDS or max(shape, default=0) > MOST_ENTRIES:
            raise ValueError("not a numeric array")
        return np.frombuffer(binascii.a2b_base64(entries), dtype).reshape(shape).copy()
    if tag == "tuple":
        return tuple(decode(parts))
    if tag == "dict":
        return dict(decode(parts))
    return _MARKERS[tag](*decode(parts))


def live(argument: Any) -> Any:
    """The generator or function that an argument of a case stands for. Never use it on a result."""
    if isinstance(argument, Seeded):
        return np.random.default_rng(argument.seed)
    if isinstance(argument, Given):
        bound = {name: live(value) for name, value in argument.bound.items()}
        return functools.partial(_compiled(argument.name, argument.source), **bound)
    return argument


@functools.cache
def _compiled(name: str, source: str) -> Callable[..., Any]:
    scope: dict[str, Any] = dict(GIVEN_SCOPE)
    flags = __future__.annotations.compiler_flag
    exec(compile(source, f"<{name}>", "exec", flags, optimize=0), scope)
    return scope[name]


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as an array of real numbers, or None if it is not one."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.dtype.kind == "c" and np.all(
        abs(array.imag) <= 1e-12 * abs(array.real).max(initial=1)
    ):
        array = array.real
    return array.astype(float) if array.dtype.kind in "biuf" else None


def shaped(value: Any, shape: tuple[int | None, ...], name: str) -> np.ndarray:
    """For a view: `value` as real numbers of `shape`, in which None is an axis of any length.

    Axes of length 1 may be missing or spare. Anything else tells the student what `name` should be.
    """
    array = as_numbers(value)
    if array is None and isinstance(value, np.ndarray):
        raise AssertionError(f"{name} holds complex numbers, and should hold real numbers only")
    if array is None:
        raise AssertionError(f"{name} should hold real numbers only, in rows of equal length")
    if None not in shape and array.squeeze().shape == tuple(n for n in shape if n != 1):
        array = array.reshape(shape)  # type: ignore[arg-type]
    while array.ndim > len(shape) and 1 in array.shape:
        array = array.squeeze(array.shape.index(1))
    if array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape)):
        wanted = str(shape).replace("None", "any")
        raise AssertionError(f"{name} has shape {np.shape(value)}, expected {wanted}")
    if any(n is None and m > _LONGEST_FREE_AXIS for n, m in zip(shape, array.shape)):
        raise AssertionError(f"{name} has shape {array.shape}: keep it to {_LONGEST_FREE_AXIS}")
    return array


# All that a function which travels as source can use, apart from what it imports itself.
GIVEN_SCOPE = {"np": np, "shaped": shaped}
