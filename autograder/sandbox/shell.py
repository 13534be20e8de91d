"""Run a notebook's cells as Jupyter would, except that one bad statement spoils no other."""

import __future__

import builtins
import contextlib
import dataclasses
import inspect
import re
import sys
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot  # noqa: F401  (reads its font cache, which the sandbox will hide)
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import course
from autograder.base import limits
from autograder.base.syntax import Mode
from autograder.sandbox.cell import ParsedCell, Statement, parsed
from autograder.sandbox.history import CellRun, History
from autograder.sandbox.obstacles import Obstacle, obstacle_in
from course.checking.calls import CappedText, describe, seed_chance, time_limit
from course.checking.snapshot import ABSENT
from course.time_limit import OutOfTime

# These would make a whole cell one statement.
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture)\b.*")


class _QuietIPython(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def system(self, cmd: str) -> None:
        print("[shell commands are not run during grading]")


class Shell:
    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        self._ipython = _QuietIPython.instance(config=config)
        self._ipython.register_magic_function(lambda *_: None, "line_cell", "timeit")
        self.scope: dict[str, Any] = self._ipython.user_ns
        self.scope.update(exit=sys.exit, quit=sys.exit)
        # The reference's functions, where they stand in for the student's.
        self.lent: dict[str, Any] = {}
        self.history = History(self.scope)
        # Statements that failed for want of a name, which a cell further down may define.
        self._put_off: list[tuple[str, Statement]] = []
        # Jupyter remembers `from __future__ import annotations` for the later cells.
        self._compiler_flags = 0
        # The judge does the checking, and experiments never affect a mark.
        vars(course).update(check=lambda *_: None, summary=lambda: None, ready=lambda *_: False)

    def prepare(self, source: str) -> None:
        """Read one of the lab's own cells and import what it needs, before any worker is forked."""
        for statement in self._parsed(source).statements:
            # A failure here happens again in a worker, where it is reported.
            with contextlib.suppress(Exception):
                code = statement.compiled(self._compiler_flags)
                if statement.is_import:
                    exec(code, {})

    def run(
        self, source: str, mode: str, seconds: float, names: list[str], answers: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Run a cell that holds these `answers`.

        `names` are what the answers need, or in guarded mode what the cell may not rebind.
        """
        printed = CappedText(limits.CELL_OUTPUT_CHARACTERS)
        errors: list[BaseException] = []
        before, bound = dict(self.scope), set[str]()
        seed_chance(0)
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            try:
                with time_limit(seconds, self.scope):
                    bound = self._run_statements(source, Mode(mode), set(names), errors)
            except (OutOfTime, MemoryError) as stop:
                errors.insert(0, stop)
        values = {
            name: value
            for name, value in self.scope.items()
            if name in bound or before.get(name, ABSENT) is not value
        }
        self.history.cells.append(CellRun(values, list(answers), mode == Mode.EXPERIMENT))
        raised = dataclasses.astuple(describe(errors[0], self.scope)) if errors else None
        return {"printed": printed.getvalue(), "raised": raised}

    def _run_statements(
        self, source: str, mode: Mode, names: set[str], errors: list[BaseException]
    ) -> set[str]:
        """Returns the names that were bound."""
        cell, bound = self._parsed(source), set[str]()
        errors += filter(None, [cell.error])
        for statement in cell.statements:
            if statement.is_stub:
                if not statement.bound.isdisjoint([*self.scope, *self.history.missing]):
                    continue
            elif not self._should_run(statement, mode, names):
                kind = {Mode.GUARDED: "", Mode.EXPERIMENT: "experiment"}.get(mode, "unfinished")
                for name in self._changed_by(statement) if kind else ():
                    self._miss(name, Obstacle(kind, name))
                continue
            bound |= self._try(statement, errors)
        while ready := [statement for name, statement in self._put_off if name in self.scope]:
            self._put_off = [each for each in self._put_off if each[0] not in self.scope]
            for statement in ready:
                is_unset = statement.bound.isdisjoint(self.scope)
                if is_unset and self._should_run(statement, mode, names):
                    bound |= self._try(statement, [])
        return bound

    def _parsed(self, source: str) -> ParsedCell:
        return parsed(_WRAPPING_MAGIC.sub(r"\1", source), self._ipython.transform_cell)

    def _try(self, statement: Statement, errors: list[BaseException]) -> set[str]:
        """Returns the names that it bound. If it fails, the history is told why."""
        bound = statement.bound - {"*"}
        try:
            code = statement.compiled(self._compiler_flags)
            self._compiler_flags |= code.co_flags & __future__.annotations.compiler_flag
            if (value := eval(code, self.scope)) is not None:
                print(repr(value))
        except (OutOfTime, MemoryError):
            raise
        except BaseException as error:
            errors.append(error)
            if obstacle := obstacle_in(describe(error, self.scope), self.history.missing):
                for name in self._changed_by(statement):
                    self._miss(name, obstacle)
            lacking = error.name if isinstance(error, NameError) else None
            if bound and lacking and lacking not in self.scope:
                self._put_off.append((lacking, statement))
            bound = set()
        for name in bound:
            self.history.missing.pop(name, None)
        self.scope.update(self.lent)
        return bound

    def _should_run(self, statement: Statement, mode: Mode, names: set[str]) -> bool:
        if mode is Mode.GUARDED:
            return statement.is_definition and statement.bound.isdisjoint([*names, *vars(builtins)])
        is_needed = mode is Mode.NEEDED and not names.isdisjoint(self._changed_by(statement))
        return mode is Mode.WHOLE or is_needed or statement.is_definition

    def _changed_by(self, statement: Statement) -> set[str]:
        """The names whose values it sets or may change. "*" stands for any name."""
        if statement.is_import:
            return statement.bound
        data = (list, dict, set, np.ndarray)
        passed = {n for n in statement.passed if isinstance(self.scope.get(n), data)}
        return passed | {n for n in statement.bound if not inspect.ismodule(self.scope.get(n))}

    def _miss(self, name: str, obstacle: Obstacle) -> None:
        if name not in self.lent:
            self.history.missing[name] = self.history.ever_missing[name] = obstacle
