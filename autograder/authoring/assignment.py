"""One assignment as its files now stand. Everything else is derived from them when asked for."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from nbformat import NotebookNode

from autograder.authoring import catalogue, freeze, leaks, master, pairs, release, totals
from autograder.authoring.citations import Citations
from autograder.authoring.derivation import DerivationExercise
from autograder.authoring.edits import StaleEdit
from autograder.authoring.exercise import Exercise
from autograder.authoring.scope import NotebookScope
from autograder.authoring.trial_work import stamped
from autograder.base.cache import Cache
from autograder.base.cells import checked_name
from autograder.base.directory import CourseDirectory
from autograder.base.errors import CourseError
from course.checking.suite import CHECKS_SUFFIX, Suite
from course.updating.files import sha256

_Value = TypeVar("_Value")


class Assignment:
    def __init__(self, course: CourseDirectory, name: str, cache: Cache | None = None) -> None:
        self.course = course
        self.cache = cache
        self.name = name
        self.path = course.notebook(name)
        self.checks_file = self.path.with_name(self.path.stem + CHECKS_SUFFIX)
        # Grading never reads this, so that no mark depends on a lecture.
        self.citations = Citations(course.root / "lectures", course.lectures_url)
        # A build freezes each suite as it looks for slips, and leaves it here.
        self.frozen_public: dict[str, Suite] = {}
        self._frozen_hidden: dict[str, Suite] = {}
        self._get_public: Callable[[], dict[str, Suite]] = self._public

    def remembered(self, entry: str, make: Callable[[], _Value]) -> _Value:
        """What `make` gives, which may depend only on this assignment and the seed."""
        return self.cache.remembered((self.name, entry), make) if self.cache else make()

    @cached_property
    def catalogue(self) -> catalogue.Catalogue:
        return catalogue.load(self.course.solutions, self.name)

    @cached_property
    def saved(self) -> NotebookNode:
        """The source notebook as it is on the disk."""
        return master.read(self.path)

    @cached_property
    def source(self) -> NotebookNode:
        """The source notebook as a build saves it, with the reference's answers."""
        notebook = master.refreshed(self.saved, self.catalogue.everything)
        leaks.refuse_bad_markers(notebook)
        return notebook

    @cached_property
    def master(self) -> NotebookNode:
        """The source notebook, with numbers for the totals in its prose."""
        return self.remembered("master", lambda: totals.filled_in(self.source))

    @cached_property
    def template(self) -> NotebookNode:
        """Stubs in place of answers, but with the instructor's hidden asserts still there."""
        return self.remembered("template", lambda: release.with_hidden_tests(self.master))

    @cached_property
    def release(self) -> NotebookNode:
        return self.remembered("release", lambda: release.for_students(self.template))

    @cached_property
    def handout(self) -> NotebookNode:
        """The release as students get it, with links to the lectures as they now are."""
        return stamped(release.for_students(self.citations.linked(self.template)))

    @cached_property
    def checked(self) -> dict[str, Exercise | DerivationExercise]:
        """All that the notebook checks, in its order."""
        names = filter(None, map(checked_name, self.source.cells))
        return {name: self.catalogue.everything[name] for name in names}

    @cached_property
    def derivations(self) -> dict[str, DerivationExercise]:
        return {name: each for name, each in self.checked.items() if not isinstance(each, Exercise)}

    @cached_property
    def derivation_seed(self) -> str:
        """It chooses the grader's test points, and tells nothing of the course's seed."""
        return sha256(f"derivations {self.course.seed()}".encode())

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """The functions."""
        exercises = {name: e for name, e in self.checked.items() if isinstance(e, Exercise)}
        answers = {name: exercise.reference for name, exercise in exercises.items()}
        scope = NotebookScope(self.source, self.path.parent, answers)
        for exercise in exercises.values():
            exercise.notebook = scope
        return exercises

    @cached_property
    def public(self) -> dict[str, Suite]:
        """Their sections are as the author wrote them."""
        return self._get_public()

    def start_on_public(self) -> None:
        """Have another core make `public`. This forks, so no other thread may be running."""
        if self.cache:
            _ = self.master  # It loads the solutions, once for both processes.
            self._get_public = self.cache.in_background(self._public)

    def _public(self) -> dict[str, Suite]:
        stored = pairs.stored_in(self.checks_file)
        with catalogue.blaming(self.course.solutions):
            try:
                return {
                    name: pairs.with_pairs(
                        each,
                        self.frozen_public.get(name) or freeze.public_suite(each),
                        stored.get(name),
                    )
                    for name, each in self.exercises.items()
                }
            except StaleEdit as stale:
                raise CourseError(
                    f"A mistake of {self.name} is out of date: {stale} `autograder build` lists "
                    "every such mistake, with its file and line."
                ) from stale

    @cached_property
    def hidden(self) -> dict[str, Suite]:
        with catalogue.blaming(self.course.solutions):
            return {name: self.hidden_suite(each) for name, each in self.exercises.items()}

    def hidden_suite(self, exercise: Exercise) -> Suite:
        if exercise.name not in self._frozen_hidden:
            self._frozen_hidden[exercise.name] = freeze.hidden_suite(exercise, self.course.seed())
        return self._frozen_hidden[exercise.name]

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        """What else the instructor put in the source folder. Students get all of it."""
        folder = self.path.parent
        found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
        return {
            path.as_posix(): (folder / path).read_bytes()
            for path in found
            if path.name != self.path.name
            and not path.name.endswith(CHECKS_SUFFIX)
            and not any(part.startswith((".", "__pycache__")) for part in path.parts)
        }

    @cached_property
    def digest(self) -> str:
        """Changes with the tests, the notebook, the data and the seed."""
        return self.remembered("digest", self._digest)

    def _digest(self) -> str:
        code = [file.read_bytes() for file in self.catalogue.files]
        cells = [(cell.source, cell.metadata.get("nbgrader")) for cell in self.source.cells]
        everything = [self.course.seed(), cells, self.data_files, code]
        return sha256(json.dumps(everything, sort_keys=True, default=repr).encode())
