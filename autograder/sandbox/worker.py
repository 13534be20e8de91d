"""A worker's loop: do each step that the judge sends, and reply with plain data."""

import dataclasses
from json import JSONEncoder
from pickle import load
from typing import Any

from autograder.base.syntax import Mode
from autograder.sandbox.shell import Shell
from course.checking import working
from course.checking.calls import call_all, repeatable_chance
from course.checking.repair.search import search
from course.checking.suite import Suite

# A reply is a tree, so there are no cycles to look for.
_as_json = JSONEncoder(check_circular=False, separators=(",", ":")).encode


class _Steps:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._history = shell, shell.history
        self._chosen: dict[str, int] = {}
        self.cell, self.checkpoint = shell.run, shell.history.checkpoint

    def survey(self, exercises: list[str]) -> dict[str, Any]:
        """What each view of each answer uses, and the names that could not be set."""
        views = {
            name: [
                [sorted(view.used.library_names), sorted(view.used.exercises), view.stale]
                for view in self._history.views(name, exercises)
            ]
            for name in exercises
        }
        return {"views": views, "missing": self._history.ever_missing}

    def choose(self, views: dict[str, int]) -> None:
        """Which view of each answer to call from now on, where it is not the first."""
        self._chosen = views

    def call(
        self, name: str, calls: list[Any], seconds: float, exercises: list[str], watched: dict
    ) -> Any:
        snapshot = self._history.snapshot(name, exercises, self._chosen)
        with snapshot.restored():
            return call_all(snapshot.names[name], calls, seconds, self._shell.scope, watched)

    def repair(self, suite: dict[str, Any], exercises: list[str]) -> Any:
        """Look for small edits that help an answer. `suite` is the public one."""
        snapshot = self._history.snapshot(name := suite["name"], exercises, {})
        with snapshot.restored():
            fn = snapshot.names[name]
            return search(Suite.from_plain(suite), fn, self._shell.scope, exercises)

    def test(self, name: str, source: str, seconds: float) -> dict[str, Any]:
        """Run one of the instructor's own test cells, with the names that stood at its place."""
        with self._history.at_check(name).restored():
            return self._shell.run(source, Mode.WHOLE, seconds, [])

    def mark(self, exercise: dict[str, Any], text: str, seconds: float, seed: str) -> Any:
        """Mark a derivation. The judge asks this only of a worker that has run no cell."""
        verdict = working.judge(exercise, working.Working(text), seconds=seconds, seed=seed)
        return dataclasses.asdict(verdict)

    def lend(self, sources: list[str], names: list[str]) -> None:
        """Stand the reference's functions in for the student's, whatever the cells define."""
        private: dict[str, Any] = {}
        for source in sources:
            exec(source, private)
        self._shell.lent = {name: private[name] for name in names}


def serve(shell: Shell, steps: int, replies: int) -> None:
    actions = _Steps(shell)
    with open(steps, "rb") as incoming, open(replies, "wb") as outgoing, repeatable_chance():
        # The first line tells the judge that the worker is confined, and no cell has run.
        outgoing.write(b"null\n")
        outgoing.flush()
        while incoming.peek(1):
            action, arguments = load(incoming)
            outgoing.write(_as_json(getattr(actions, action)(*arguments)).encode() + b"\n")
            outgoing.flush()
