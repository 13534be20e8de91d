"""`autograder build`."""

from autograder.authoring.assignment import Assignment
from autograder.base.cache import Cache
from autograder.base.directory import CourseDirectory
from autograder.commands.console import count, say
from autograder.workflows import build as authoring


def build(course: CourseDirectory, names: list[str] | None, check: bool) -> None:
    cache = None if check else Cache(course, afresh=True)
    assignments = [Assignment(course, name, cache) for name in names or course.assignments()]
    if check:
        authoring.refuse_if_stale(assignments)
    remarks = [] if check else authoring.build(assignments)
    for assignment in assignments:
        exercises = assignment.checked
        mistakes = sum(len(exercise.mistakes) for exercise in exercises.values())
        say(
            f"assignments/{assignment.name} is up to date: {count(len(exercises), 'exercise')} "
            f"and {count(mistakes, 'named mistake')}."
        )
    for remark in remarks:
        say(remark)
