"""The `autograder` command: its options, and how it exits. commands/ has what each one does."""

import atexit
import functools
import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from autograder import commands
from autograder.base.errors import CourseError, DamagedGradebook, GraderFault
from autograder.base.startup import import_less
from autograder.commands.console import say

if TYPE_CHECKING:
    from autograder.authoring.assignment import Assignment
    from autograder.base.cache import Cache
    from autograder.base.directory import CourseDirectory

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

# What several commands take.
Name = Annotated[str, Argument(metavar="aN", help="The assignment, such as a1.")]
Names = Annotated[list[str] | None, Argument(metavar="aN", help="All, by default.")]
NewDirectory = Annotated[Path, Argument(metavar="DIR", help="A new or empty directory.")]
Roster = Annotated[Path, Option(metavar="CSV", help="The LMS's grade sheet, or a class list.")]
_STUDENT = Argument(help="Their id, email address or name.")
Student = Annotated[str | None, _STUDENT]
Time = Annotated[str | None, Argument(help="Such as '2025-03-14 23:59'.")]
Clear = Annotated[bool, Option("--clear", help="Take it away again.")]
Solutions = Annotated[
    list[str] | None, Option(metavar="aN", help="Add this one's worked solutions.")
]


@app.callback(invoke_without_command=True)
def _options(
    version: bool = Option(False, "--version", help="Show the installed version."),
) -> None:
    """Build, grade and report on the assignments of Neurons and Kernels."""
    if version:
        from autograder.base.shipped import installed_version

        say(f"autograder {installed_version()}")
        raise typer.Exit


@app.command()
def init(directory: NewDirectory) -> None:
    """Make a course directory. It has its own solutions, secret seed and gradebook."""
    from autograder.workflows import scaffold

    scaffold.create(directory)
    say(f"{directory} is ready. Change to it, and run `jupyter lab` or `autograder --help`.")


@app.command()
def upgrade(
    dry_run: bool = Option(False, "--dry-run", help="Only show the plan."),
    keep: list[str] = Option([], metavar="NAME", help="Keep this lab or lecture until taken."),
    take: list[str] = Option([], metavar="NAME", help="Use its new version in place of yours."),
) -> None:
    """Bring this course directory to the installed version. Your edits are kept."""
    commands.upgrade.upgrade(_any_course(), keep, take, dry_run)


@app.command()
def demo(
    directory: NewDirectory, students: int = Option(24, min=12, help="The size of the class.")
) -> None:
    """Make a course directory, and grade a synthetic class in it."""
    commands.demo.demo(directory, students, lambda words: app(words, standalone_mode=False))


@app.command()
def build(
    names: Names = None,
    check: bool = Option(False, "--check", help="Only fail if anything is stale."),
) -> None:
    """Regenerate assignments/ from solutions/."""
    commands.build.build(_course(), names, check)


@app.command()
def lectures(
    names: list[str] | None = Argument(None, metavar="NN", help="Such as 03. All, by default."),
) -> None:
    """Run lectures, and save them with their outputs. Derivations and links are checked."""
    commands.lectures.lectures(_course(), names)


@app.command()
def collect(
    name: Name,
    download: Annotated[Path, Argument(help="The LMS's zip, or a folder.")],
    roster: Roster,
    zone: str | None = Option(None, help="Of the LMS's times, if it is not the due date's."),
    match: list[str] = Option(
        [],
        metavar="TEXT=STUDENT",
        help="Files with TEXT in their names are STUDENT's. For a pair: TEXT=alee,bray.",
    ),
    replace: bool = Option(False, "--replace", help="Take this work even if later work is here."),
    groups: Path | None = Option(None, metavar="FILE", help="A class list with a Group column."),
) -> None:
    """Bring an LMS download into submitted/."""
    commands.collect.collect(_assignment(name), download, roster, zone, match, replace, groups)


@app.command()
def grade(
    name: Name,
    jobs: int | None = Option(None, min=1, help="How many at once. [default: cores + 1]"),
    scheduler: str | None = Option(None, metavar="ADDRESS", help="Grade on this Dask cluster."),
    force: bool = Option(False, "--force", help="Grade unchanged work too."),
    no_sandbox: bool = Option(
        False, "--no-sandbox", help="Let students' code do whatever you can."
    ),
) -> None:
    """Grade submitted/ into gradebook.db and autograded/."""
    from autograder.base.cache import Cache

    course = _any_course()
    course.notebook(name)
    cache = Cache(course, afresh=force)
    load = functools.cache(lambda: _assignment(name, cache))
    ahead = cache, name, load
    with commands.graders.graders(course, jobs, scheduler, not no_sandbox, ahead) as where:
        commands.grade.grade(load(), where, force)


@app.command()
def mark(
    name: Name,
    files: list[Path] | None = Argument(None, metavar="FILE", help="With --import."),
    markers: str | None = Option(None, metavar="ann,bo", help="Share the work among these people."),
    mistakes: bool = Option(False, "--mistakes", help="Add named mistakes, for partial credit."),
    again: bool = Option(False, "--again", help="Add the answers that have a mark already."),
    is_import: bool = Option(False, "--import", help="Record the marks that pages saved to FILE."),
) -> None:
    """Write pages for marking by hand, or import their marks."""
    if is_import != bool(files):
        raise CourseError(f"To record marks, run `autograder mark {name} --import FILE...`.")
    if not files:
        commands.mark.mark(_assignment(name), markers, mistakes, again)
    elif markers is not None or mistakes or again:
        raise CourseError("--import takes no other option. Import first, and then make new pages.")
    else:
        commands.mark.import_marks(_assignment(name), files)


@app.command()
def bundle(
    out: Annotated[Path, Argument(metavar="OUT", help="A new folder, or an earlier bundle.")],
    names: Names = None,
    solutions: Solutions = None,
    url: str = Option(
        "", metavar="ADDRESS", help="Where you will post it, for Colab to install from."
    ),
) -> None:
    """Write a folder for students. It has the lectures, the assignments and their package."""
    commands.bundle.bundle(_course(), out, names, solutions or [], url)


@app.command()
def site(
    out: Annotated[Path, Argument(metavar="OUT", help="A new folder, or an earlier site.")],
    names: Names = None,
    solutions: Solutions = None,
    url: str = Option("", metavar="ADDRESS", help="Where you will post it, for links and Colab."),
) -> None:
    """Write the course's website. It is the bundle, with pages, slides and search."""
    commands.site.site(_course(), out, names, solutions or [], url)


@app.command()
def feedback(name: Name) -> None:
    """Write each student's feedback page, and a zip for the LMS."""
    commands.feedback.feedback(_assignment(name))


@app.command()
def report(name: str | None = Argument(None, metavar="aN", help="The term, by default.")) -> None:
    """Report on one assignment or on the term. The report is a page and a CSV."""
    if name is None:
        from autograder.pages.term import write_term_report

        page, table = write_term_report(_course())
    else:
        from autograder.pages.report import write_report

        page, table = write_report(_assignment(name))
    say(f"Wrote reports/{page.name} and reports/{table.name}.")


@app.command()
def export(
    name: Name,
    roster: Roster,
    out: Annotated[Path, Option("--out", "-o", metavar="OUT", help="The filled sheet.")],
    column: str = Option("", metavar="TITLE", help="Which column, if the sheet has several."),
    scale: bool | None = Option(
        None, help="Whether to scale marks, if the sheet's maximum is not ours."
    ),
    no_late_policy: bool = Option(
        False, "--no-late-policy", help="Canvas deducts nothing for late work."
    ),
) -> None:
    """Write the final marks, as a sheet for the LMS to import."""
    commands.export.export(_assignment(name), roster, out, column, scale, no_late_policy)


@app.command()
def due(
    name: Name,
    time: Time = None,
    zone: str | None = Option(None, help="Such as Europe/London."),
    penalty: float | None = Option(None, metavar="PERCENT", help="Of the mark, for each day late."),
    clear: Clear = False,
) -> None:
    """Set or show the due date and the late penalty."""
    commands.deadlines.due(_assignment(name), time, zone, penalty, clear)


@app.command()
def extend(
    name: Name,
    student: Student = None,
    time: Time = None,
    days: int | None = Option(
        None, min=1, max=3650, help="Days after the due date, in place of TIME."
    ),
    clear: Clear = False,
) -> None:
    """Give a student until a later time, or show the extensions."""
    commands.deadlines.extend(_assignment(name), student, time, days, clear)


@app.command()
def handed_in(
    name: Name, student: Annotated[str, _STUDENT], time: Time = None, clear: Clear = False
) -> None:
    """Say when a student's work came in, where the LMS does not."""
    commands.deadlines.handed_in(_assignment(name), student, time, clear)


@app.command()
def settle(
    name: Name,
    student: Student = None,
    file: str | None = Option(None, metavar="NAME", help="Grade this notebook of theirs instead."),
    clear: Clear = False,
) -> None:
    """Accept work that is in doubt, or list all such work."""
    commands.settle.settle(_assignment(name), student, file, clear)


@app.command()
def new_gradebook() -> None:
    """Start again, if the gradebook is lost or damaged. Use a backup instead, if you have one."""
    commands.new_gradebook.new_gradebook(_course())


def main() -> None:
    import_less()
    # Python would otherwise search all that was imported for garbage, as it exits.
    atexit.register(gc.freeze)
    try:
        app()
    except CourseError as error:
        _stop(1, str(error))
    except DamagedGradebook as fault:
        _stop(3, str(fault))
    except GraderFault as fault:
        _stop(3, f"{fault}\nThis is the grader's fault and no student's. Run the command again.")
    except OSError as error:
        _stop(3, f"{error}\nNothing is lost. Fix that, and run the command again.")


def _stop(status: int, message: str) -> None:
    say(message, sys.stderr)
    sys.exit(status)


def _any_course() -> "CourseDirectory":
    """The course directory that we are in, even if it is between two versions."""
    from autograder.base.directory import CourseDirectory

    return CourseDirectory.find(Path.cwd())


def _course() -> "CourseDirectory":
    from autograder.base.shipped import version_notice

    course = _any_course()
    if notice := version_notice(course.root):
        say(notice, sys.stderr)
    return course


def _assignment(name: str, cache: "Cache | None" = None) -> "Assignment":
    from autograder.authoring.assignment import Assignment
    from autograder.base.cache import Cache

    course = _course()
    return Assignment(course, name, cache or Cache(course))
