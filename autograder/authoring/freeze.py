"""Run an exercise's generator, reference and mistakes, and keep only the data."""

import builtins
import dataclasses
import functools
import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from autograder.authoring.exercise import NAMES, CaseSubset, Exercise, WrongAnswer
from autograder.authoring.scope import global_names
from autograder.authoring.sources import Code, Function, FunctionSource
from autograder.base.errors import CourseError, nearest
from course.checking.calls import Outcome, call_all, repeatable_chance, seed_chance
from course.checking.diagnose import diagnose
from course.checking.plain import GIVEN_SCOPE, Between, Given, OneOf, Seeded, decode, encode
from course.checking.suite import Case, KnownMistake, Suite, call_with
from course.checking.verdict import Verdict

_PUBLIC_SEED = "public"


def public_suite(exercise: Exercise) -> Suite:
    suite = public_cases(exercise)
    mistakes = [known_mistake(exercise, each, suite) for each in exercise.mistakes]
    return with_mistakes(suite, mistakes)


def public_cases(exercise: Exercise) -> Suite:
    return _suite(exercise, _PUBLIC_SEED, rounds=1)


def with_mistakes(suite: Suite, mistakes: list[KnownMistake]) -> Suite:
    return dataclasses.replace(suite, mistakes=mistakes)


def hidden_suite(exercise: Exercise, seed: str) -> Suite:
    return _suite(exercise, f"hidden {seed}", exercise.hidden_rounds)


def try_answer(exercise: Exercise, code: Code, suite: Suite) -> Verdict:
    """The verdict on one of the author's own answers, run in this process."""
    return diagnose(suite, _outcomes(exercise, code, suite))


def _suite(exercise: Exercise, seed: str, rounds: int) -> Suite:
    # Hashed, so that one exercise's cases tell nothing of the seed or of another's.
    digest = hashlib.sha256(f"{seed} {exercise.name}".encode()).digest()
    rng = np.random.default_rng(int.from_bytes(digest))
    surveys = [exercise.survey] if callable(exercise.survey) else exercise.survey
    suite = Suite(
        exercise.name,
        exercise.parameters,
        exercise.section,
        exercise.points,
        tuple(exercise.forbids),
        tuple(exercise.returns),
        exercise.seconds * rounds,
        exercise.tolerance,
        _travelling(exercise.view, rng),
        cases=[],
        mistakes=[],
        unit=exercise.unit,
        backwards=exercise.backwards,
        updates=tuple(exercise.updates),
        watch=_travelling(exercise.watch, rng),
        observe=_travelling(exercise.observe, rng),
        survey=[_travelling(each, rng) for each in surveys],
        advice=dict(exercise.advice),
    )
    drawn = (case for _ in range(rounds) for case in exercise.cases(rng))
    distinct: dict[str, tuple[dict[str, Any], list[str]]] = {}
    with np.errstate(all="ignore"), repeatable_chance():
        seed_chance(0)
        for case in drawn:
            plain = encode(_inputs(exercise, case, rng))
            _, names = distinct.setdefault(repr(plain), (decode(plain), []))
            names += case.get(NAMES, ())
        cases = [
            Case(
                inputs,
                _expected(exercise, suite, inputs),
                _names(exercise, inputs, names),
                call_with(exercise.entry_names, inputs) if exercise.entry_names else {},
            )
            for inputs, names in distinct.values()
        ]
    if not cases:
        raise CourseError(f"{exercise.name} has no cases: its generator must yield at least one.")
    return dataclasses.replace(suite, cases=cases)


def _inputs(exercise: Exercise, case: Any, rng: np.random.Generator) -> dict[str, Any]:
    if not isinstance(case, dict) or not case.keys() >= set(exercise.parameters):
        wanted = ", ".join(exercise.parameters)
        raise CourseError(f"Each case of {exercise.name} must be a dict with the keys: {wanted}.")
    return {name: _travelling(value, rng) for name, value in case.items() if name != NAMES}


def _names(exercise: Exercise, inputs: dict[str, Any], own: list[str]) -> tuple[str, ...]:
    by_rule = call_with(exercise.case_names, inputs) if exercise.case_names else {}
    return tuple(dict.fromkeys([*own, *(name for name, holds in by_rule.items() if holds)]))


def _expected(exercise: Exercise, suite: Suite, inputs: dict[str, Any]) -> Any:
    if exercise.expect:
        return decode(encode(call_with(exercise.expect, inputs)))
    result = decode(encode(call_with(exercise.reference, inputs)))
    try:
        return suite.seen(result, inputs)
    except Exception as error:
        raise CourseError(f"The view of {suite.name} fails on the reference: {error!r}") from error


def _travelling(value: Any, rng: np.random.Generator) -> Any:
    """Generators and functions become stand-ins that can be written down."""
    if isinstance(value, np.random.Generator):
        return Seeded(int(rng.integers(10**6)))
    if isinstance(value, functools.partial):
        if value.args:
            raise CourseError(f"Bind the arguments of {value.func.__name__} by keyword.")
        bound = {name: _travelling(item, rng) for name, item in value.keywords.items()}
        return Given(value.func.__name__, _standalone_source(value.func), bound)
    return Given(value.__name__, _standalone_source(value), {}) if callable(value) else value


@functools.lru_cache(maxsize=256)
def _standalone_source(function: Function) -> str:
    source = str(FunctionSource.of(function))
    if outside := global_names(source) - {*GIVEN_SCOPE, *vars(builtins), function.__name__}:
        raise CourseError(
            f"{function.__name__} goes to students as source, so it may use only its arguments, "
            f"np, shaped and what it imports itself. It uses {', '.join(sorted(outside))}."
        )
    return source


def known_mistake(exercise: Exercise, mistake: WrongAnswer, suite: Suite) -> KnownMistake:
    """The mistake's signs on each of the suite's cases."""
    signs: list[dict[str, Any] | None]
    if isinstance(symptom := mistake.symptom, CaseSubset):
        signs = _signs_on_subset(symptom, mistake.code, suite)
    elif symptom:
        if isinstance(symptom, Mapping):
            _require_cases(symptom, suite)
        signs = [_symptom_on(case, symptom) for case in suite.cases]
    else:
        examined = map(suite.examine, suite.cases, _outcomes(exercise, mistake.code, suite))
        signs = [{part.label: part.got for part in parts if not part.right} for parts in examined]
    signs = decode(encode(signs))
    return KnownMistake(mistake.name, mistake.hint, mistake.section, signs, not symptom)


def _symptom_on(case: Case, symptom: Any) -> Any:
    if isinstance(symptom, Mapping):
        symptom = next((signs for name, signs in symptom.items() if name in case.names), None)
    return call_with(symptom, case.inputs) if callable(symptom) else symptom


def _signs_on_subset(subset: CaseSubset, edits: Any, suite: Suite) -> list[dict[str, Any] | None]:
    _require_cases(subset.names, suite)
    signs: list[dict[str, Any] | None] = [None] * len(suite.cases)
    chosen = [k for k, case in enumerate(suite.cases) if set(subset.names) <= set(case.names)]
    few = dataclasses.replace(suite, cases=[suite.cases[k] for k in chosen])
    runs = [_outcomes(subset.exercise, {**style, **edits}, few) for style in ({}, *subset.styles)]

    def near(value: Any) -> Any:
        return Between(value - subset.slack, value + subset.slack) if subset.slack else value

    for k, *outcomes in zip(chosen, *runs):
        versions = [suite.examine(suite.cases[k], outcome) for outcome in outcomes]
        right = [all(part.right for part in version) for version in versions]
        if not any(right):
            signs[k] = {
                alike[0].label: OneOf([near(part.got) for part in alike])
                for alike in zip(*versions)
            }
        elif all(right) and not subset.slack:
            signs[k] = {}
    return signs


def _require_cases(names: Iterable[str], suite: Suite) -> None:
    known = {name for case in suite.cases for name in case.names}
    for name in names:
        if name not in known:
            hint = f" The nearest is {nearest(name, known)!r}." if known else ""
            raise CourseError(f"no public case of {suite.name} has the name {name!r}.{hint}")


def _outcomes(exercise: Exercise, code: Code, suite: Suite) -> list[Outcome]:
    answer = exercise.function(code)
    with repeatable_chance():
        plain = call_all(answer, suite.calls, suite.seconds, answer.__globals__, suite.watched)
    return [*map(Outcome.from_plain, plain)]
