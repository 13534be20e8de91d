"""What an answer did on its cases, and what a way of explaining that gives back."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from course.checking import fingerprints, wording
from course.checking.calls import Outcome
from course.checking.compare import Part, aligned
from course.checking.plain import as_numbers
from course.checking.suite import MALFORMED, RAISED, Case, Suite

# The evidence in one number that no two faults would share by chance.
CONVINCING = 10
# The most characters in a call that a student can work by hand.
_SMALL = 600


@dataclass(frozen=True, eq=False)
class Trial:
    """One case, what the answer did with it, and how each part of that was judged."""

    suite: Suite
    case: Case
    outcome: Outcome

    @cached_property
    def parts(self) -> list[Part]:
        """In the order in which they are computed."""
        parts = self.suite.examine(self.case, self.outcome)
        return parts[::-1] if self.suite.backwards else parts

    @cached_property
    def wrong(self) -> list[Part]:
        return [part for part in self.parts if not part.right]

    @property
    def has_nan(self) -> bool:
        return any(has_nan(part.got) for part in self.wrong)

    @property
    def is_comparable(self) -> bool:
        return not any(part.name in (RAISED, MALFORMED) for part in self.parts)

    @property
    def kind_of_failure(self) -> tuple[str, bool, bool]:
        """Failures of different kinds may well have different causes."""
        raised = self.outcome.raised
        return raised.kind if raised else "", self.is_comparable, self.has_nan

    @cached_property
    def fingerprint(self) -> tuple[float, float]:
        return fingerprints.fingerprint(self.parts[::-1] if self.suite.backwards else self.parts)

    @cached_property
    def unchanged(self) -> list[Part]:
        """What the parts would be if an answer that updates its arguments gave them back."""
        old = tuple(self.case.inputs[name] for name in self.suite.updates)
        return self.suite.examine(self.case, Outcome(old if len(old) > 1 else old[0]))

    @property
    def call(self) -> str:
        written = self.suite.written_calls
        if id(self.case) not in written:
            written[id(self.case)] = wording.call(self.suite, self.case)
        return written[id(self.case)]

    @property
    def is_small(self) -> bool:
        return len(self.call) <= _SMALL

    def evidence(self, parts: list[Part]) -> float:
        """Roughly, in bits, how unlikely another fault is to give the same wrong parts."""
        if not self.is_comparable:
            return 2 * len(parts)
        return max(1, sum(map(_evidence_in, self._new_numbers(parts)))) if parts else 0

    def unusual_numbers(self, parts: list[Part]) -> set[float]:
        unusual = (each for each in self._new_numbers(parts) if _evidence_in(each) == CONVINCING)
        return {round(each, 9) for each in unusual}

    def _new_numbers(self, parts: list[Part]) -> set[float]:
        return {n for part in parts for n in self._wrong_numbers(part).tolist()[:20]} - self._given

    def _wrong_numbers(self, part: Part) -> np.ndarray:
        got, expected = as_numbers(part.got), as_numbers(part.expected)
        if got is None or isinstance(part.got, bool):
            return np.empty(0)
        if expected is not None and (beside := aligned(got, expected)) is not None:
            got = beside[~self.suite.tolerance.close(beside, expected)]
        return got[np.isfinite(got)]

    @cached_property
    def _given(self) -> set[float]:
        """Many faults give 0, or give an input back."""
        return {0.0, *numbers_in([self.case.inputs[name] for name in self.suite.parameters])}


@dataclass(frozen=True)
class Finding:
    """`mistake` is empty where we can say only what differs. `shown_by` are the telling trials.

    `quotes` says that the message holds numbers or text that the answer chose. `faults` is how many
    different ones it names. `is_open` says that a look into the code may show more.
    """

    mistake: str
    message: str
    shown_by: list[Trial]
    section: str = ""
    quotes: bool = False
    faults: int = 1
    is_open: bool = False


def smallest(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: len(trial.call))


def scoped(message: str, case: str = "this input") -> str:
    """`message`, said of `case` alone, unless it says itself on which cases it holds.

    Only its words can tell: the observers in labs that students have saved give plain text.
    """
    has_scope = message.startswith("on ") or "this input" in message or " cases" in message
    return message.replace("this input", case) if has_scope else f"on {case} {message}"


def is_set_apart(matched: list[Trial], missed: list[Trial]) -> bool:
    """Whether a second fault can account for the trials that a cause misses.

    They must be few, and all of one kind that it never matches, such as "X holds integers".
    Otherwise the match may be an accident, as when the largest error is also the last.
    """
    missed = [trial for trial in missed if trial.is_comparable and not trial.has_nan]
    kinds = {name for trial in matched for name in trial.case.names}
    own = [set(trial.case.names) - kinds for trial in missed]
    return not missed or (len(matched) >= 2 * len(missed) and bool(set.intersection(*own)))


def is_convincing(evidence: list[float], chances: int) -> bool:
    """One match of unusual numbers, or matches of ordinary ones on most of the `chances`."""
    return max(evidence, default=0) >= CONVINCING or is_usual(evidence, chances)


def is_usual(evidence: list[float], chances: int) -> bool:
    return sum(evidence) >= 6 and 3 * len(evidence) >= 2 * chances


def has_nan(value: Any) -> bool:
    array = as_numbers(value)
    return array is not None and not np.isfinite(array).all()


@lru_cache(maxsize=4096)
def _evidence_in(value: float) -> float:
    nearest = Fraction(value).limit_denominator(64)
    if abs(nearest - value) > 1e-9 or abs(value) > 100:
        # A bound, or a simple share of one, has few digits at any scale.
        return 4 if abs(float(f"{value:.3g}") - value) <= 1e-9 * abs(value) else CONVINCING
    return 1.5 if nearest.denominator == 1 else 4


def numbers_in(value: Any) -> list[float]:
    if isinstance(value, list | tuple):
        return [number for member in value for number in numbers_in(member)]
    array = as_numbers(value)
    return [] if array is None else array.ravel().tolist()
