"""Generate an assignment's files, once it is known to be sound."""

import contextlib
import json
from pathlib import Path
from typing import Any

from autograder.authoring import leaks, rounding, slips, trial_work
from autograder.authoring.assignment import Assignment
from autograder.authoring.lectures import as_file
from autograder.base.errors import CourseError
from autograder.base.files import write_atomically
from autograder.records import layout
from autograder.records.book import Book
from autograder.sandbox.launcher import NoSandbox, Sandbox
from autograder.workflows.grade import LocalGraders, refuse_unless_reference_passes
from course.checking.plain import encode
from course.checking.suite import CHECKS_SUFFIX, FORMAT


def build(assignments: list[Assignment]) -> list[str]:
    """Write every assignment's files and enter it in the gradebook, or raise and change nothing.

    If they share a cache, their cases stay in it for the first `grade`.
    Returns what the author should know, a sentence at a time.
    """
    course, cache = assignments[0].course, assignments[0].cache
    # A lost gradebook, or an option that would be ignored, stops the build before it starts.
    Book(course).close()
    course.seed()  # The cache depends on it, so it must exist by now.
    # Read first, so that no later edit to a lecture makes the cached cases stale.
    _ = [each.citations.sections for each in assignments]
    with cache.noting_files() if cache else contextlib.nullcontext():
        refuse_slips(assignments)
        _ = [(each.public, each.digest) for each in assignments]
    files = {path: new for each in assignments for path, new in _files(each).items()}
    try:
        _grade_references(assignments, confined=True)
    except NoSandbox:
        # The only code that runs here is the instructor's own.
        _grade_references(assignments, confined=False)
    remarks = [text for each in assignments for text in _save_work_and_remark(each)]
    for path in stale(files):
        write_atomically(path, files[path])
    if cache:
        cache.carry_over(files)
    with Book(course) as book:
        for assignment in assignments:
            layout.register(book, assignment)
    return remarks


def _save_work_and_remark(assignment: Assignment) -> list[str]:
    remarks = [f"{assignment.name}: {text}" for text in slips.remarks_on(assignment)]
    root, folder = assignment.course.root, assignment.course.release(assignment.name)
    notebook = folder / assignment.path.name
    if trial_work.holds_work(notebook, assignment.handout):
        saved = trial_work.save(root, [notebook, folder / assignment.checks_file.name])
        remarks.append(
            f"{notebook.relative_to(root)} may hold someone's work, so it is kept in "
            f"{saved.relative_to(root)}. If it is open in JupyterLab, close it without saving."
        )
    return remarks


def _grade_references(assignments: list[Assignment], confined: bool) -> None:
    secret = assignments[0].course.secrets()
    with Sandbox(confined, secret) as sandbox, LocalGraders(sandbox) as graders:
        for assignment in assignments:
            refuse_unless_reference_passes(assignment, graders)


def generate(assignment: Assignment) -> dict[Path, bytes]:
    """Every file that a build writes. Raises for an author's slip, or if the release would leak."""
    refuse_slips([assignment])
    return _files(assignment)


def refuse_slips(assignments: list[Assignment]) -> None:
    if found := [slip for each in assignments for slip in slips.slips_in(each)]:
        raise CourseError("\n\n".join(dict.fromkeys(found)))


def _files(assignment: Assignment) -> dict[Path, bytes]:
    files, folder = released(assignment), assignment.course.release(assignment.name)
    return {
        assignment.path: as_file(assignment.source),
        assignment.checks_file: files[assignment.checks_file.name],
        **{folder / name: content for name, content in files.items()},
    }


def released(assignment: Assignment) -> dict[str, bytes]:
    """The files of the lab's folder in assignments/. Raises if that folder would leak."""
    course, lab = assignment.course, assignment.name
    files = {
        assignment.path.name: as_file(assignment.handout),
        assignment.checks_file.name: _checks(assignment),
        **assignment.data_files,
    }
    # nbgrader releases the whole folder, so what was left there earlier is searched too.
    folder = course.release(lab)
    paths = [p for p in folder.rglob("*") if p.is_file() and ".ipynb_checkpoints" not in p.parts]
    left = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    leaks.refuse_leaks(
        {f"{lab}/{name}": content for name, content in (left | files).items()},
        leaks.secrets_of(assignment.master, assignment.release),
        course.seed(),
        f"They get every file in solutions/source/{lab} and assignments/{lab}, and every cell "
        "that is not an answer.",
    )
    return files


def stale(files: dict[Path, bytes]) -> list[Path]:
    return [path for path, new in files.items() if not path.is_file() or path.read_bytes() != new]


def refuse_if_stale(assignments: list[Assignment], checks_too: bool = True) -> None:
    """Checks can differ for no worse reason than another NumPy's wording of an error."""
    paths = [
        path.relative_to(assignment.course.root)
        for assignment in assignments
        for path in stale(generate(assignment))
        if checks_too or not path.name.endswith(CHECKS_SUFFIX)
    ]
    if paths:
        listed = "".join(f"  {path}\n" for path in paths)
        raise CourseError(f"These were edited or are out of date:\n{listed}Run `autograder build`.")


def _checks(assignment: Assignment) -> bytes:
    """The checks file, a line for each exercise. It stays as it is if only rounding differs."""
    lines = (f"{json.dumps(n)}: {json.dumps(_plain(assignment, n))}" for n in assignment.checked)
    checks = f'{{"format": {FORMAT}, "exercises": {{\n' + ",\n".join(lines) + "\n}}\n"
    with contextlib.suppress(FileNotFoundError, ValueError):
        stored = assignment.checks_file.read_bytes()
        if rounding.alike(json.loads(stored), json.loads(checks)):
            return stored
    return checks.encode()


def _plain(assignment: Assignment, name: str) -> dict[str, Any]:
    citations = assignment.citations
    if name in assignment.public:
        return citations.cited_in(assignment.public[name]).to_plain()
    plain = assignment.derivations[name].problem.to_plain()
    section = citations.present(plain["section"])
    links, url = encode({section: citations.link(section)}), assignment.course.lectures_url
    return plain | {"section": section, "links": links, "lectures_url": url}
