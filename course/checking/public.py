"""`check`, `ready` and `summary`: the student's side, which needs no reference and no network."""

import dataclasses
import functools
import inspect
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from course.checking import diagnose, kernel_state, names, packed, portability, working
from course.checking.calls import Function, Outcome, Scope, call_all, repeatable_chance
from course.checking.plain import Given, decode, live
from course.checking.snapshot import Snapshot, changed
from course.checking.suite import CHECKS_SUFFIX, FORMAT, Suite
from course.checking.verdict import Status, Verdict, address

Lab = dict[str, Any]

# Remembered now, because a notebook may change its directory later.
_NOTEBOOK_FOLDER = Path.cwd()
_ASSIGNMENTS = Path(__file__).parents[2] / "assignments"
_OTHER_LAB = (
    "If this notebook has been moved, put it back beside its own file that ends in "
    f"`{CHECKS_SUFFIX}`."
)
_OPTIONAL = "This exercise is optional, and carries no points."
_PRINTS = (
    "It prints. Remove the `print` when you no longer need it: an experiment may call this "
    "function thousands of times, so experiments wait until then."
)
_EXCUSED = (
    "The grader does not charge twice for one fault: it judges this answer with a right version "
    "of the earlier one."
)
_NOT_FROM_EARLIER_ANSWERS = ("stale", "shadowed-name", "raise-left-in")

# Each answer as it stood when its last check passed. The grader judges it in that state.
_as_checked: dict[str, Snapshot] = {}


class _CannotCheck(Exception):
    pass


def check(fn: Function | working.Working) -> None:
    """Try your answer on the public cases, and say what is wrong with it. This never raises."""
    verdict = _verdict_on(fn, sys._getframe(1).f_globals, _check)
    if verdict.working:
        from course.derive.working.display import as_text, typeset

        _show(as_text(verdict.working), typeset(verdict.working), "text/markdown")
    _show(verdict.text(), verdict.html())
    if not verdict.passed and not verdict.note.endswith(_OPTIONAL):
        # Any line on stderr makes nbgrader's Validate count the cell as failed.
        print(f"{verdict.exercise} does not pass yet.", file=sys.stderr)


def ready(*answers: Function | working.Working) -> bool:
    """Whether the answers that an experiment needs pass their checks. If not, it says which."""
    scope = sys._getframe(1).f_globals
    verdicts = [_verdict_on(fn, scope, _judge_as_it_runs) for fn in answers]
    waiting = [f"{v.exercise} ({v.status})" for v in verdicts if not v.passed]
    if waiting:
        print(f"This cell is waiting for {', '.join(waiting)}. Run it again when that passes.")
    elif waiting := [verdict.exercise for verdict in verdicts if _PRINTS in verdict.note]:
        print(
            f"This cell is waiting for you to remove the `print` from {', '.join(waiting)}. "
            "Here it could print so many lines that the page freezes."
        )
    for verdict in verdicts:
        if not verdict.passed and (clash := _clash(verdict.exercise, scope)):
            print(clash)
    return not waiting


def summary() -> None:
    """Run every check of this assignment, and add up the points."""
    scope = sys._getframe(1).f_globals
    try:
        lab = max(_labs(scope), key=lambda lab: len(lab.keys() & scope.keys()))
        if not lab.keys() & scope.keys():
            raise _CannotCheck(f"No answer has been run yet. {_OTHER_LAB}")
    except _CannotCheck as problem:
        print(problem, file=sys.stderr)
        return
    verdicts = [_judge_as_graded(name, lab, scope) for name in lab]
    required = [name for name in lab if lab[name]["points"]]
    passed = [v.exercise for v in verdicts if v.passed and v.exercise in required]
    total = (
        f"{len(passed)} of {len(required)} checks pass, worth "
        f"{sum(lab[name]['points'] for name in passed):g} of the "
        f"{sum(suite['points'] for suite in lab.values()):g} points that have a check. "
        "The grader tries more cases of the same kinds."
    )
    if blocked := [v.exercise for v in verdicts if _EXCUSED in v.note and v.exercise in required]:
        total += (
            f" Another {sum(lab[name]['points'] for name in blocked):g} points "
            f"({', '.join(blocked)}) cannot be checked here, and Validate counts them as failed, "
            "until the earlier answers pass. The grader gives them if that code itself is right."
        )
    brief = [
        Verdict(
            v.exercise + " (optional)" * (v.exercise not in required),
            v.status,
            v.message,
            note=v.note * v.passed,
        )
        for v in verdicts
    ]
    _show(
        "\n".join([*(verdict.text() for verdict in brief), total]),
        "".join(verdict.html() for verdict in brief) + f"<p style='margin-top:8px'>{total}</p>",
    )


def judge(suite: Suite, fn: Function, scope: Scope, exercises: list[str]) -> Verdict:
    """The verdict on `fn`, which lives in `scope`, run in this process."""
    used = names.uses(suite.name, fn, scope, exercises)
    if refused := diagnose.forbidden(suite, used.library_names):
        return refused
    if why := kernel_state.stale(suite.name, fn, scope, exercises):
        return Verdict(suite.name, Status.ERROR, why, "stale")
    with repeatable_chance():
        plain = call_all(fn, suite.calls, suite.seconds, scope, suite.watched, even_asleep=True)
    outcomes = [Outcome.from_plain(each) for each in plain]
    verdict = diagnose.diagnose(suite, outcomes, show_prints=True)
    if verdict.passed:
        return _with_note(verdict, _PRINTS * any(outcome.printed for outcome in outcomes))
    if verdict.status is Status.ERROR and (why := kernel_state.shadowed(used.global_names, scope)):
        return Verdict(suite.name, Status.ERROR, why, "shadowed-name")
    return diagnose.with_shuffling(suite, verdict, used.library_names)


def _given(name: str, /, **bound: Any) -> Function:
    """A function that a check passes to your answer, so that you can repeat its call."""
    suites = (suite for lab in _labs(sys._getframe(1).f_globals) for suite in lab.values())
    for case in (case for suite in suites for case in decode(suite.get("cases", []))):
        for value in case["inputs"].values():
            if isinstance(value, Given) and value.name == name:
                return live(dataclasses.replace(value, bound=bound))
    raise ValueError(f"No check of this lab passes in a function called {name!r}.")


def _verdict_on(fn: Any, caller: Scope, how: Callable[[str, Any, Lab, Scope], Verdict]) -> Verdict:
    own_name = str(getattr(fn, "__name__", "check"))
    candidates = [own_name, *(name for name, value in caller.items() if value is fn)]
    try:
        if not (callable(fn) or isinstance(fn, working.Working)):
            raise _CannotCheck("give it the function itself, as in `check(sigmoid)`, not a result.")
        for lab in _labs(caller):
            for name in candidates:
                if name in lab:
                    return how(name, fn, lab, getattr(inspect.unwrap(fn), "__globals__", caller))
        raise _CannotCheck(
            f"no exercise has that name. Keep the name that the stub has. {_OTHER_LAB}"
        )
    except _CannotCheck as problem:
        return Verdict(own_name, Status.ERROR, str(problem))


def _check(name: str, fn: Any, lab: Lab, scope: Scope) -> Verdict:
    is_derivation = working.is_derivation(lab[name])
    verdict = (_judge_as_it_runs if is_derivation else _check_function)(name, fn, lab, scope)
    links, url = (decode(lab[name].get(key)) for key in ("links", "lectures_url"))
    link = address((links or {}).get(verdict.section, ""), url or "")
    verdict = dataclasses.replace(verdict, link=link)
    return _with_note(verdict, "" if lab[name]["points"] else _OPTIONAL)


def _check_function(name: str, fn: Any, lab: Lab, scope: Scope) -> Verdict:
    """The verdict on the answer as it is now, which is remembered if it passes."""
    began = time.process_time()
    verdict, clash = _judge(name, fn, lab, scope), _clash(name, scope)
    _as_checked.pop(name, None)
    if verdict.is_open and not verdict.note:
        from course.checking.repair import message, search

        suite = Suite.from_plain(lab[name])
        found = search.search(suite, fn, scope, list(lab), time.process_time() - began)
        verdict = message.with_repair(verdict, found)
    if not verdict.passed:
        return _with_note(verdict, clash)
    used = names.uses(name, fn, scope, list(lab))
    _as_checked[name] = Snapshot.of(name, fn, scope, used).calling(_earlier(name, used, lab, scope))
    return _with_note(verdict, portability.warning(used, scope))


def _judge_as_graded(name: str, lab: Lab, scope: Scope) -> Verdict:
    if working.is_derivation(lab[name]):
        return working.judge(lab[name], scope.get(name))
    verdict = _judge(name, scope.get(name), lab, scope)
    if not verdict.passed and (clash := _clash(name, scope)):
        with _as_checked[name].restored():
            verdict = _with_note(_judge_as_it_runs(name, scope[name], lab, scope), clash)
    if not verdict.passed:
        return verdict
    used = names.uses(name, scope[name], scope, list(lab))
    return _with_note(verdict, portability.warning(used, scope))


def _judge_as_it_runs(name: str, fn: Any, lab: Lab, scope: Scope) -> Verdict:
    if working.is_derivation(lab[name]):
        return working.judge(lab[name], fn)
    if not callable(fn):
        return diagnose.not_written(name)
    return judge(Suite.from_plain(lab[name]), fn, scope, list(lab))


def _judge(name: str, fn: Any, lab: Lab, scope: Scope) -> Verdict:
    """A failure is traced to an earlier answer, or to a clash with one's helpers, if it can be."""
    verdict = _judge_as_it_runs(name, fn, lab, scope)
    if verdict.status not in (Status.WRONG, Status.ERROR, Status.TOO_SLOW):
        return verdict
    if verdict.mistake in _NOT_FROM_EARLIER_ANSWERS:
        return verdict
    order = list(lab)
    used = names.uses(name, fn, scope, order)
    checked = _earlier(name, used, lab, scope)
    if clashes := " ".join(filter(None, (_clash(each, scope) for each in checked))):
        with Snapshot.of(name, fn, scope, used).calling(checked).restored():
            verdict = _with_note(_judge_as_it_runs(name, fn, lab, scope), clashes)
        if verdict.passed:
            return verdict
    for earlier in sorted(used.exercises.intersection(order[: order.index(name)])):
        if not _judge_as_graded(earlier, lab, scope).passed:
            message = f"it calls `{earlier}`, which does not pass yet. Fix that first."
            return Verdict(name, verdict.status, message, note=_EXCUSED)
    return verdict


def _earlier(name: str, used: names.Uses, lab: Lab, scope: Scope) -> dict[str, Snapshot]:
    """The earlier answers that it calls, as they stood when their checks passed."""
    above = list(lab)[: list(lab).index(name)]
    return {e: _as_checked[e] for e in above if e in used.exercises and _is_checked(e, scope)}


def _is_checked(name: str, scope: Scope) -> bool:
    """Whether the function that now has this name is the one whose check passed."""
    snapshot = _as_checked.get(name)
    return snapshot is not None and snapshot.names[name] is scope.get(name)


def _clash(name: str, scope: Scope) -> str:
    """What has changed under an answer since its check passed, or "" if nothing has."""
    if not _is_checked(name, scope):
        return ""
    snapshot = _as_checked[name]
    rebound = snapshot.rebound(scope)
    # An earlier answer that was written again is no clash: the grader sees only the new one.
    if any(each in _exercises(scope) and not snapshot.still_calls(each) for each in rebound):
        return ""
    helpers = [each for each in rebound if each not in _exercises(scope)]
    if not rebound and not changed(snapshot.contents):
        return ""
    what = " and ".join(f"`{each}`" for each in helpers) or "something that it uses"
    return (
        f"`{name}` passed its check, and then a cell changed {what}. If you edited that yourself, "
        "run the check again. If two cells use one name, it costs no points, but experiments "
        "will fail until you give yours another name."
    )


def _exercises(scope: Scope) -> set[str]:
    return {name for lab in _labs(scope) for name in lab}


def _with_note(verdict: Verdict, note: str) -> Verdict:
    return dataclasses.replace(verdict, note=f"{verdict.note} {note}".strip())


def _labs(scope: Scope) -> Iterator[Lab]:
    """The checks in the notebook, or those beside it, and then a clone's in case it was moved.

    Each is read only when it is asked for, since a check needs just one.
    """
    if packed.VARIABLE in scope:
        yield _unpacked(str(scope[packed.VARIABLE]))
        return
    # macOS leaves a hidden `._` file beside each file that it copies.
    pattern = f"[!.]*{CHECKS_SUFFIX}"
    files = [*Path.cwd().glob(pattern), *_NOTEBOOK_FOLDER.glob(pattern)]
    labs = [_read(file, file.stat().st_mtime_ns) for file in files]
    yield from labs
    if any(2 * len(lab.keys() & scope.keys()) > len(lab) for lab in labs):
        return
    others = sorted(_ASSIGNMENTS.glob(f"*/{pattern}"))
    if not (files or others):
        raise _CannotCheck(
            f"the file ending in `{CHECKS_SUFFIX}` that came with this notebook is missing. "
            "Put it in the same folder as the notebook."
        )
    yield from (_read(file, file.stat().st_mtime_ns) for file in others)


@functools.lru_cache(maxsize=16)
def _read(file: Path, modified: int) -> Lab:
    return _lab(f"`{file.name}`", file.read_bytes)


@functools.lru_cache(maxsize=1)
def _unpacked(text: str) -> Lab:
    return _lab("the notebook's set-up cell", lambda: packed.unpack(text))


def _lab(place: str, read: Callable[[], bytes]) -> Lab:
    try:
        checks = json.loads(read())
        if checks["format"] > FORMAT:
            raise _CannotCheck(f"{place} needs a newer version of the `course` package.")
        return dict(checks["exercises"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _CannotCheck(f"{place} is damaged. Download it again.") from error


def _show(text: str, markup: str, kind: str = "text/html") -> None:
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        ipython.display.display({"text/plain": text, kind: markup}, raw=True)
    else:
        print(text)


check.given = _given  # type: ignore[attr-defined]
kernel_state.follow_cells({"check": check, "ready": ready, "summary": summary})
