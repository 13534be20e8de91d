"""Derivations whose every line is printed from the formula that is checked.

SymPy is imported when it is first needed, so showing a marked working does without it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from course.derive.errors import NotationError, StepError, Undecided
from course.derive.working.guide import guide

if TYPE_CHECKING:
    from course.derive.derivation import Derivation, Mistake, in_class
    from course.derive.notation import Notation

__all__ = [
    "Derivation",
    "Mistake",
    "Notation",
    "NotationError",
    "StepError",
    "Undecided",
    "guide",
    "in_class",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"course.derive has no {name!r}. It has {', '.join(__all__)}.")
    module = "notation" if name == "Notation" else "derivation"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return __all__
