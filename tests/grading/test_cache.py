"""The cache gives what would be made again, or nothing."""

import os
import shutil
import stat
import time

import pytest

from autograder.authoring.assignment import Assignment
from autograder.base.cache import Cache
from autograder.base.directory import CACHE, CourseDirectory
from autograder.grading.kit import Kit
from support import courses

CASES = "a1", "cases"


@pytest.fixture
def course(tmp_path):
    for name in (
        "solutions/source/a1/lab.ipynb",
        "solutions/source/a2/data.csv",
        "solutions/a1/reference.py",
        ".seed",
        "table.csv",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("one")
    return CourseDirectory(tmp_path, "", "")


def command(course, value, **options):
    """What a new command gets, if making the entry would give `value`."""

    def make():
        (course.root / "table.csv").read_text()
        return value

    return Cache(course, **options).remembered(CASES, make)


def test_an_entry_is_made_once_unless_forced(course):
    assert [command(course, 1), command(course, 2)] == [1, 1]
    assert [command(course, 3, afresh=True), command(course, 4)] == [3, 3]


@pytest.mark.parametrize(
    "name",
    [
        ".seed",
        "solutions/a1/reference.py",
        "solutions/a1/new.py",
        "solutions/source/a1/lab.ipynb",
        "solutions/source/a1/data.csv",
        "solutions/source/a2/data.csv",
        "table.csv",
        f"{CACHE}/a1.cases",
    ],
)
def test_any_change_to_what_went_into_it_is_noticed(course, name):
    command(course, 1)
    (course.root / name).write_text("two")
    assert command(course, 2) == 2


def test_a_newly_installed_library_is_noticed(course, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    command(course, 1)
    (tmp_path / "site" / "numpy-9.0.dist-info").mkdir()
    assert command(course, 2) == 2


def test_nothing_is_kept_if_a_file_is_saved_meanwhile(course):
    reference = course.solutions / "a1" / "reference.py"
    Cache(course).remembered(CASES, lambda: reference.write_text("two"))
    reference.write_text("one")
    assert command(course, "from one") == "from one"


def test_it_is_sealed_from_workers_other_users_and_git(course):
    command(course, 1)
    folder = course.root / CACHE
    assert folder in course.secrets()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert (folder / ".gitignore").read_text() == "*\n"


def test_a_file_that_was_read_in_the_background_is_noticed(course):
    def command_with_help():
        cache = Cache(course)
        text = cache.in_background(lambda: ((course.root / "table.csv").read_text(), os.getpid()))
        return cache.remembered(CASES, text)

    first = command_with_help()
    assert first[1] != os.getpid()
    assert command_with_help() == first
    (course.root / "table.csv").write_text("two")
    assert command_with_help()[0] == "two"


def test_an_error_in_the_background_is_raised_by_the_one_who_waits(course):
    with pytest.raises(ZeroDivisionError):
        Cache(course).in_background(lambda: 1 / 0)()


def test_a_file_outside_solutions_that_is_saved_after_it_was_read(course):
    def make():
        (course.root / "table.csv").read_text()
        (course.root / "table.csv").write_text("two")
        os.utime(course.root / "table.csv", (time.time(),) * 2)

    Cache(course).remembered(CASES, make)
    assert command(course, "from two") == "from two"


@pytest.mark.parametrize(("is_saved_again", "expected"), [(False, "kept"), (True, "made again")])
def test_an_entry_outlasts_only_what_its_own_command_writes(course, is_saved_again, expected):
    cache, notebook = Cache(course), course.source("a1") / "lab.ipynb"
    cache.remembered(CASES, lambda: "kept")
    notebook.write_text("an author's" if is_saved_again else "two")
    cache.carry_over({notebook: b"two", course.root / "assignments" / "lab.ipynb": b""})
    assert command(course, "made again") == expected


def suites_as_text(kit):
    """As text, because NaN differs from itself."""
    return [repr(suite.to_plain()) for suite in (*kit.public.values(), *kit.hidden.values())]


def test_a_build_leaves_the_cases_that_grading_would_make(tmp_path):
    course = courses.make_course(tmp_path)
    lectures = shutil.copytree(courses.ROOT / "lectures", tmp_path / "lectures")
    table = tmp_path / "table.csv"
    table.write_text("one")
    reference, notebook = course.solutions / "a1" / "reference.py", course.notebook("a1")
    before = notebook.read_bytes()
    reference.write_text(reference.read_text().replace('    """', '    """Now: ', 1))
    with (course.solutions / "a1" / "checks" / "sigmoid.py").open("a") as checks:
        checks.write(f"\nopen({str(table)!r}).close()\n")
    courses.command(tmp_path, "autograder", "build")
    assert notebook.read_bytes() != before

    with (lectures / "01-neurons.ipynb").open("a") as lecture:
        lecture.write("\n")
    cache, fresh = Cache(course), Assignment(course, "a1")
    kept, made = cache["a1", "kit"], Kit.of(fresh)
    assert (cache["a1", "digest"], cache["a1", "passed"]) == (fresh.digest, None)
    assert (kept.cells, kept.references, kept.text) == (made.cells, made.references, made.text)
    assert suites_as_text(kept) == suites_as_text(made)

    table.write_text("two")
    with pytest.raises(KeyError):
        Cache(course)["a1", "kit"]
