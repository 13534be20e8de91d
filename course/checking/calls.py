"""Call a student's function on cases, and record what happened as plain data."""

import ast
import contextlib
import dataclasses
import io
import linecache
import marshal
import random
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np
from numpy.random import bit_generator

from course.checking import operands
from course.checking.compare import Tolerance, agrees
from course.checking.loops.watch import LoopWatch, share_of_first
from course.checking.names import unread_parameters
from course.checking.plain import Given, Seeded, decode, encode, live
from course.checking.statements import tree_of
from course.checking.watching import Recorder
from course.time_limit import OutOfTime, cpu_limit

Function = Callable[..., Any]
Scope = dict[str, Any]

_ROUNDING = Tolerance(relative=1e-13, absolute=1e-13)
_MOST_PRINTED = 600
_LONGEST_MESSAGE = 300

# The context of a stub's `raise` that was left in beside the student's code.
CODE_ABOVE, CODE_BELOW = "code above", "code below"


@dataclass(frozen=True)
class Raised:
    """`context` says what the failing operation was given, or else is CODE_ABOVE or CODE_BELOW.

    `unpacked` is the name of the list that the operation unpacks, if it does that.
    """

    kind: str
    message: str = ""
    function: str = ""
    line_number: int = 0
    line: str = ""
    context: str = ""
    unpacked: str = ""


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    raised: Raised | None = None
    changed: tuple[int, ...] = ()
    printed: str = ""
    # Only where an argument is a random generator:
    follows_rng: bool | None = None
    follows_global: bool = False
    # The positions of the parameters that its code never reads.
    unread: tuple[int, ...] = ()
    # For each watched function, as `Recorder` has them.
    calls: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Outcome":
        """Whatever the sandbox sent comes out with these types, or raises."""
        raised = None
        if plain.get("raised"):
            kind, message, function, number, *rest = plain["raised"]
            texts = _clip(kind), _clip(message), _clip(function)
            raised = Raised(*texts, int(number), *map(_clip, rest))
        return cls(
            decode(plain.get("value")),
            raised,
            tuple(int(index) for index in plain.get("changed", ())),
            str(plain.get("printed", ""))[: 2 * _MOST_PRINTED],
            bool(plain["follows_rng"]) if "follows_rng" in plain else None,
            bool(plain.get("follows_global")),
            tuple(int(index) for index in plain.get("unread", ())),
            {str(name): list(decode(made)) for name, made in plain.get("calls", {}).items()},
        )


class CappedText(io.TextIOBase):
    """Keeps the start of what is written to it, and says if there was more."""

    def __init__(self, limit: int) -> None:
        self._limit, self._kept = limit, ""

    def write(self, text: str) -> int:
        if len(self._kept) <= self._limit:
            self._kept += text[: self._limit + 1]
        return len(text)

    def clear(self) -> None:
        self._kept = ""

    def getvalue(self) -> str:
        if len(self._kept) <= self._limit:
            return self._kept
        return f"{self._kept[: self._limit]}\n[output cut at {self._limit:,} characters]\n"


def call_all(
    fn: Function,
    calls: list[list[Any]],
    seconds: float,
    scope: Scope,
    watched: Mapping[str, int | None] | None = None,
    even_asleep: bool = False,
) -> list[Any]:
    """One plain outcome for each list of encoded arguments; `scope` is the notebook's globals.

    Running out of time or memory, or an interrupt, ends the list early. `watched` is a suite's.
    Call it inside `repeatable_chance`.
    """
    outcomes: list[Any] = []
    caller, unread = _Caller(fn, scope, watched or {}), {"unread": unread_parameters(fn)}
    try:
        with quiet(caller.printed), time_limit(seconds, scope, even_asleep) as watch:
            seed_chance(0)
            watch.share = lambda: share_of_first(calls, seconds)
            for arguments in calls:
                outcomes.append(caller.call_and_probe(arguments) | unread)
                watch.share = None
    except (OutOfTime, KeyboardInterrupt, MemoryError) as stop:
        outcomes[len(calls) - 1 :] = []
        raised = {"raised": dataclasses.astuple(describe(stop, scope))}
        outcomes.append(raised | caller.prints() | unread)
    return outcomes


@contextlib.contextmanager
def time_limit(seconds: float, scope: Scope, even_asleep: bool = False) -> Iterator[LoopWatch]:
    """For a student's code, which is stopped sooner if it is in a loop with no way out."""
    with contextlib.closing(LoopWatch(scope)) as watch, cpu_limit(seconds, watch, even_asleep):
        yield watch


def describe(error: BaseException, scope: Scope, with_operands: bool = False) -> Raised:
    """The error, at the innermost line that the student wrote."""
    kind, message = type(error).__name__, _clip(error)
    entry, own = error.__traceback__, None
    while entry:
        own = entry if entry.tb_frame.f_globals is scope else own
        entry = entry.tb_next
    if own is None:
        return Raised(kind, message)
    frame, number = own.tb_frame, own.tb_lineno or 0
    line = _clip(linecache.getline(frame.f_code.co_filename, number).strip())
    if isinstance(error, NotImplementedError):
        context, unpacked = _code_beside(frame, number), ""
    else:
        context, unpacked = operands.described(own) if with_operands else ("", "")
    return Raised(kind, message, frame.f_code.co_name, number, line, _clip(context), unpacked)


def _code_beside(frame: FrameType, number: int) -> str:
    """Where a function that raises on line `number` has statements of the student's."""
    for node in ast.walk(tree_of("".join(linecache.getlines(frame.f_code.co_filename)))):
        if isinstance(node, ast.FunctionDef) and number in [s.lineno for s in node.body]:
            body = node.body[ast.get_docstring(node) is not None :]
            if body[-1].lineno > number:
                return CODE_BELOW
            return CODE_ABOVE if body[0].lineno < number else ""
    return ""


@dataclass
class _Caller:
    """Keeps what the latest call printed, which outlives a call that is stopped."""

    fn: Function
    scope: Scope
    watched: Mapping[str, int | None]
    printed: CappedText = field(default_factory=lambda: CappedText(_MOST_PRINTED))

    def prints(self) -> dict[str, str]:
        return {"printed": self.printed.getvalue()}

    def call_and_probe(self, encoded: list[Any]) -> dict[str, Any]:
        rngs = [isinstance(argument, dict) and Seeded.__name__ in argument for argument in encoded]
        if not any(rngs):
            return self._call(encoded)

        def after_seed(global_seed: int, arguments: list[Any]) -> dict[str, Any]:
            seed_chance(global_seed)
            return self._call(arguments)

        outcome = after_seed(0, encoded)
        if "value" in outcome:
            reseeded = [
                encode(Seeded(decode(argument).seed + 1)) if is_rng else argument
                for argument, is_rng in zip(encoded, rngs)
            ]
            outcome["follows_rng"] = _is_other(after_seed(0, reseeded), outcome)
            outcome["follows_global"] = _is_other(after_seed(1, encoded), outcome)
        return outcome

    def _call(self, encoded: list[Any]) -> dict[str, Any]:
        decoded = decode(encoded)
        arguments, recorder = [*map(live, decoded)], Recorder()
        for name, place in self.watched.items():
            if place is not None:
                arguments[place] = recorder.watched(name, arguments[place])
        earlier = [name for name, place in self.watched.items() if place is None]
        outcome: dict[str, Any] = {}
        self.printed.clear()
        try:
            with recorder.watching(earlier, self.scope) if earlier else contextlib.nullcontext():
                outcome["value"] = encode(self.fn(*arguments))
        except (OutOfTime, KeyboardInterrupt, MemoryError):
            raise
        except BaseException as error:
            outcome["raised"] = dataclasses.astuple(describe(error, self.scope, True))
        outcome["changed"] = [
            index
            for index, argument in enumerate(decoded)
            if not isinstance(argument, Given) and _differs(encode(argument), encoded[index])
        ]
        return outcome | self.prints() | {"calls": recorder.calls}


def _is_other(again: dict[str, Any], first: dict[str, Any]) -> bool:
    """Compared as bytes, because NaN differs from itself. Version 2 ignores what is shared."""
    return marshal.dumps(again.get("value"), 2) != marshal.dumps(first["value"], 2)


def _differs(after: Any, before: Any) -> bool:
    """An entry that was changed and put back, to within rounding, has not changed."""
    return after != before and not agrees(decode(after), decode(before), _ROUNDING)


def seed_chance(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


@contextlib.contextmanager
def repeatable_chance() -> Iterator[None]:
    """Make unseeded generators follow `seed_chance`, and put the notebook's own state back."""
    states = random.getstate(), np.random.get_state()
    entropy, seed = bit_generator.randbits, random.Random.seed  # type: ignore[attr-defined]
    bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    random.Random.seed = lambda self, a=None, version=2: seed(  # type: ignore[method-assign]
        self, random.getrandbits(64) if a is None else a, version
    )
    try:
        yield
    finally:
        bit_generator.randbits, random.Random.seed = entropy, seed  # type: ignore[attr-defined, method-assign]
        random.setstate(states[0])
        np.random.set_state(states[1])


@contextlib.contextmanager
def quiet(printed: CappedText) -> Iterator[None]:
    """Send all output to `printed`, and give no warnings."""
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield


def _clip(text: Any) -> str:
    return str(text)[:_LONGEST_MESSAGE]
