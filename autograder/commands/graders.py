"""Choose where to grade. Its imports are late, so that the warm process starts ahead of them."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from autograder.base.cache import IMPORTS, Cache
from autograder.base.directory import CourseDirectory
from autograder.base.errors import CourseError
from autograder.sandbox.launcher import Sandbox

if TYPE_CHECKING:
    from autograder.authoring.assignment import Assignment
    from autograder.workflows.grade import Graders


@contextlib.contextmanager
def graders(
    course: CourseDirectory,
    jobs: int | None = None,
    scheduler: str | None = None,
    confined: bool = True,
    ahead: tuple[Cache, str, Callable[[], "Assignment"]] | None = None,
) -> Iterator["Graders"]:
    """For an early start, `ahead` has the cache, an assignment's name, and what loads it."""
    if scheduler:
        try:
            from autograder.grading.cluster import ClusterGraders
        except ModuleNotFoundError as error:
            message = "`--scheduler` needs Dask. Install it with `pip install distributed`."
            raise CourseError(message) from error
        with ClusterGraders(scheduler, jobs, confined) as cluster:
            yield cluster
        return
    with Sandbox(confined, course.secrets()) as sandbox:
        if ahead:
            _start_early(sandbox, *ahead)
        from autograder.workflows.grade import LocalGraders

        with LocalGraders(sandbox, jobs) as local:
            yield local


def _start_early(
    sandbox: Sandbox, cache: Cache, name: str, load: Callable[[], "Assignment"]
) -> None:
    """Give the other cores their work, before this one imports the gradebook."""
    try:
        sandbox.preload(cache[name, IMPORTS])
    except KeyError:
        from autograder.grading.kit import imports_of

        assignment = load()
        sandbox.preload(imports_of(assignment))
        assignment.start_on_public()
