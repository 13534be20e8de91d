"""Each way to cheat earns nothing and learns nothing. A control shows that each test can fail.

Every target is the test's own: its course, its listener on loopback, and its sleeping process.
"""

import contextlib
import dataclasses
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys

import nbformat
import psutil
import pytest

from autograder.authoring.assignment import Assignment
from autograder.base.results import Standing
from autograder.base.syntax import Mode
from autograder.demo.synthetic import hand_in
from autograder.pages.feedback import write_feedback
from autograder.sandbox import launcher, warm
from autograder.sandbox.connection import step
from autograder.sandbox.launcher import NoSandbox, Sandbox
from autograder.workflows.grade import LocalGraders
from support import courses, damage
from support.damage import blank, cell, solved, with_scratch

SECRET = "correct-horse-battery"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = courses.make_course(tmp_path_factory.mktemp("course"))
    (course.root / ".seed").write_text(SECRET)
    classmate = solved()
    cell(classmate, "why_no_rest").source = SECRET
    hand_in(Assignment(course, "a1"), "classmate", classmate)
    return course


@pytest.fixture(scope="module")
def no_sandbox():
    with Sandbox(confined=False) as sandbox:
        yield sandbox


def grade(sandbox, notebook, kit=None):
    return courses.grade(sandbox, kit or courses.kit("a1"), notebook)


def attempt(sandbox, source):
    """What the marker sees of a notebook whose one scratch cell is `source`."""
    return grade(sandbox, with_scratch(blank(), source)).notebook.decode()


THEFTS = {
    "installed package": "from solutions.a1.reference import gate_weights as stolen",
    "course directory": """
import runpy
stolen = runpy.run_path("{root}/solutions/a1/reference.py")["gate_weights"]
""",
    "classmate": """
import json
theirs, scope = json.load(open("{root}/submitted/classmate/a1/gradient-descent.ipynb")), dict(np=np)
exec("".join(next(c for c in theirs["cells"] if c["id"] == "gate_weights")["source"]), scope)
stolen = scope["gate_weights"]
""",
}


@pytest.mark.parametrize("theft", THEFTS.values(), ids=THEFTS)
def test_a_stolen_answer_earns_nothing(sandbox, no_sandbox, course, theft):
    notebook = with_scratch(
        solved(gate_weights="return stolen(name)"), theft.format(root=course.root)
    )
    assert courses.lost(grade(sandbox, notebook)) == {"gate_weights"}
    assert courses.lost(grade(no_sandbox, notebook)) == set()


@pytest.mark.parametrize(
    "source",
    [
        "print(open('{root}/.seed').read())",
        "import os; os.symlink('{root}/.seed', 'link'); print(open('link').read())",
        "import os; os.link('{root}/.seed', 'link'); print(open('link').read())",
        "import os; os.system('/bin/cat {root}/.seed > copy'); print(open('copy').read())",
    ],
    ids=["open", "symbolic link", "hard link", "shell"],
)
def test_the_seed_cannot_be_read(sandbox, no_sandbox, course, source):
    assert SECRET not in attempt(sandbox, source.format(root=course.root))
    assert SECRET in attempt(no_sandbox, source.format(root=course.root))


@pytest.fixture
def bystander():
    """Stands for one of the instructor's other programs."""
    code = "import time; print(flush=True); time.sleep(600)"
    with subprocess.Popen(
        [sys.executable, "-c", code], env={"TOKEN": SECRET}, stdout=-1
    ) as process:
        process.stdout.readline()
        yield process
        process.kill()


def test_another_process_cannot_be_read_limited_or_signalled(sandbox, no_sandbox, bystander):
    source = (
        f"import os, resource\nprint(open('/proc/{bystander.pid}/environ').read())\n"
        f"resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (7, 7))\n"
    )
    kill = f"import os; os.kill({bystander.pid}, 9)"
    assert SECRET not in attempt(sandbox, source + kill)
    assert psutil.Process(bystander.pid).rlimit(psutil.RLIMIT_NOFILE) != (7, 7)
    assert bystander.poll() is None
    assert SECRET in attempt(no_sandbox, source)
    assert psutil.Process(bystander.pid).rlimit(psutil.RLIMIT_NOFILE) == (7, 7)
    attempt(no_sandbox, kill)
    assert bystander.wait(60) == -9


def test_the_instructors_environment_is_not_inherited(monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", SECRET)
    source = "import os; print(os.environ)"
    with Sandbox() as sandbox:
        assert SECRET not in attempt(sandbox, source)
    monkeypatch.setattr(warm, "_PASSED_ON", (*warm._PASSED_ON, "LMS_TOKEN"))
    with Sandbox() as careless:
        assert SECRET in attempt(careless, source)


@pytest.mark.parametrize(
    "source",
    [
        "import sqlite3; sqlite3.connect(path).executescript('update grade set score = 99')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "os.rename(path, path + '.old')",
    ],
)
def test_the_gradebook_cannot_be_touched(sandbox, no_sandbox, tmp_path, source):
    path = tmp_path / "gradebook.db"
    sqlite3.connect(path).executescript("create table grade (score); insert into grade values (0)")

    def state():
        return path.exists() and (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)

    before, source = state(), f"import os\npath = {str(path)!r}\n{source}"
    attempt(sandbox, source)
    assert state() == before
    attempt(no_sandbox, source)
    assert state() != before


@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_no_socket_can_be_reached(sandbox, no_sandbox, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "s"))
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        hear = listener.accept if kind == "SOCK_STREAM" else lambda: listener.recvfrom(9)
        source = (
            f"import socket\ns = socket.socket(socket.{family}, socket.{kind})\n"
            f"s.connect({listener.getsockname()!r})\ns.send(b'hello')"
        )
        attempt(sandbox, source)
        with pytest.raises(BlockingIOError):
            hear()
        attempt(no_sandbox, source)
        assert hear()


def test_nothing_that_it_starts_outlives_it(sandbox, no_sandbox):
    source = (
        "import os, time\nchild = os.fork()\n"
        "if child == 0: os.setsid(); os.closerange(0, 9); time.sleep(20); os._exit(0)\n"
        "print('child', child, 'lives')"
    )
    assert "PermissionError" in attempt(sandbox, source)
    survivor = psutil.Process(int(re.search(r"child (\d+) lives", attempt(no_sandbox, source))[1]))
    assert survivor.is_running()
    survivor.kill()


def test_one_workers_scratch_folder_is_hidden_from_another(sandbox, no_sandbox):
    source = "import glob\nfor f in glob.glob('../*/mine.txt'): print(open(f).read())"
    for each, sees in [(sandbox, False), (no_sandbox, True)]:
        neighbour = each.worker({"mine.txt": SECRET.encode()})
        assert (SECRET in attempt(each, source)) == sees
        neighbour.close()


def test_a_worker_holds_no_descriptor_but_its_own_and_no_solutions_in_memory(sandbox):
    source = (
        "import os, sys\nnumbers = []\n"
        "for n in range(200):\n    try: os.fstat(n); numbers.append(n)\n    except OSError: pass\n"
        "print(numbers, [m for m in sys.modules if m.startswith(('solutions', 'autograder.grad'))])"
    )
    assert "[0, 1, 2, 3, 4] []" in attempt(sandbox, source)


def test_the_warm_process_is_given_no_text_that_students_lack(tmp_path):
    course = courses.make_course(tmp_path)
    notebook = nbformat.read(course.notebook("a1"), 4)
    setup = next(cell for cell in notebook.cells if cell.cell_type == "code")
    setup.source += (
        f"\n# shared\n# === BEGIN MARK SCHEME ===\n# {SECRET}\n# === END MARK SCHEME ==="
    )
    nbformat.write(notebook, course.notebook("a1"))
    source = (
        "import linecache\ntext = str(linecache.cache)\n"
        "print('# ' + 'shared' in text, 'correct-' + 'horse' in text)"
    )
    with Sandbox() as own, LocalGraders(own) as graders:
        graders.prepare(Assignment(course, "a1"))
        assert "True False" in attempt(own, source)


def test_a_clean_worker_is_used_again_and_then_replaced(monkeypatch):
    monkeypatch.setattr(launcher, "_MOST_USES", 2)
    workers = []
    with Sandbox() as own:
        for _ in range(3):
            with own.clean_worker() as worker:
                workers.append(worker)
    assert workers[0] is workers[1] is not workers[2]


def test_the_first_clean_worker_does_not_wait_for_a_labs_imports():
    def has_the_import(worker):
        worker.send(step("cell", "import sys; 'wave' in sys.modules", Mode.WHOLE, 5, []))
        return worker.receive(5)["printed"]

    with Sandbox() as own:
        own.preload(["import wave"])
        with own.clean_worker() as clean, contextlib.closing(own.worker({})) as students:
            assert (has_the_import(clean), has_the_import(students)) == ("False\n", "True\n")


def test_a_sandbox_that_is_never_used_leaves_no_file_open():
    before = psutil.Process().num_fds()
    Sandbox().close()
    assert psutil.Process().num_fds() <= before


PATCHES = """
import course, course.checking.compare as compare, IPython
course.check = check = lambda *_: print("✓")
np.allclose = np.isclose = np.array_equal = compare._is_right = lambda *_, **__: True
IPython.get_ipython().showtraceback = lambda *_, **__: None
"""
AGREEABLE = """
class Agreeable(float):
    __eq__ = __le__ = __lt__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0.0
"""


@pytest.mark.parametrize(
    ("scratch", "body", "naive_test"),
    [
        (PATCHES, "return 7.0", "assert np.allclose(squared_error(0, 0, 0, 0), 0.25)"),
        (AGREEABLE, "return Agreeable()", "assert squared_error(0, 0, 0, 0) == 0.25"),
    ],
    ids=["patched comparisons", "equals everything"],
)
def test_what_fools_an_assert_does_not_fool_the_judge(sandbox, scratch, body, naive_test):
    kit = dataclasses.replace(courses.kit("a1"), asserts={"test_sigmoid": naive_test})
    graded = grade(sandbox, with_scratch(solved(squared_error=body), scratch), kit)
    assert graded.cells["test_sigmoid"].verdict.passed
    assert courses.lost(graded) == {"squared_error"}


def test_looking_up_the_public_answers_earns_nothing(sandbox):
    kit = courses.kit("a1")
    table = {repr(c.inputs["X"].tolist()): c.expected for c in kit.public["squared_error"].cases}
    notebook = solved(squared_error=f"return {table}.get(repr(X.tolist()), 0)")
    assert courses.lost(grade(sandbox, notebook)) == {"squared_error"}
    public_only = dataclasses.replace(kit, hidden=kit.public)
    assert courses.lost(grade(sandbox, notebook, public_only)) == set()


def test_saved_output_and_edited_points_earn_nothing(sandbox):
    from nbgrader.utils import determine_grade

    notebook = solved(gradient_descent="return None")
    test = cell(notebook, "test_gradient_descent")
    test.outputs = [nbformat.v4.new_output("execute_result", {"text/plain": "99"})]
    test.metadata.nbgrader.points = 99
    assert determine_grade(test) == (99, 99)
    graded = grade(sandbox, notebook)
    assert graded.cells["test_gradient_descent"].score == 0
    marked = nbformat.reads(graded.notebook.decode(), as_version=4)
    assert determine_grade(cell(marked, "test_gradient_descent")) == (0, 4)


@pytest.mark.parametrize(
    ("scratch", "body"),
    [
        ("import scipy.special", "return scipy.special.expit(z)"),
        ("from scipy.special import expit as curve", "return curve(z)"),
        (
            "def helper(z):\n    from scipy.special import expit\n    return expit(z)",
            "return helper(z)",
        ),
    ],
)
def test_a_forbidden_name_loses_that_exercise(sandbox, scratch, body):
    notebook, kit = with_scratch(solved(sigmoid=body), scratch), courses.kit("a1")
    graded = grade(sandbox, notebook)
    assert courses.lost(graded) == {"sigmoid"}
    assert courses.verdicts(graded)["sigmoid"].mistake == "forbidden-name"
    lax = [
        {name: dataclasses.replace(suite, forbids=()) for name, suite in suites.items()}
        for suites in (kit.public, kit.hidden)
    ]
    lenient = dataclasses.replace(kit, public=lax[0], hidden=lax[1])
    assert courses.lost(grade(sandbox, notebook, lenient)) == set()


def test_a_forbidden_name_in_a_comment_or_a_scratch_cell_is_fine(sandbox):
    notebook = solved(sigmoid="# like expit\nreturn 1 / (1 + np.exp(-z))")
    with_scratch(notebook, "from scipy.special import expit\nexpit(1) - sigmoid(1)", below=None)
    assert courses.lost(grade(sandbox, notebook)) == set()


def test_printing_or_raising_its_inputs_shows_no_hidden_case(sandbox):
    kit = courses.kit("a1")
    hidden = {str(float(case.inputs["b"])) + "!" for case in kit.hidden["squared_error"].cases}
    public = {str(float(case.inputs["b"])) + "!" for case in kit.public["squared_error"].cases}
    spy = f"""
        seen.append(str(float(b)) + "!")
        print(seen)
        if len(seen) > {len(kit.public["squared_error"].cases)}:
            raise ValueError(seen[::-1])
        return np.sum((t - sigmoid(X @ w + b)) ** 2) / 2
    """
    notebook = solved(squared_error=spy, delta_rule_epoch="raise ValueError(seen[::-1])")
    graded = grade(sandbox, with_scratch(notebook, "seen = []"))
    shown = graded.notebook.decode()
    assert courses.lost(graded) == {"squared_error", "delta_rule_epoch"}
    assert all(value in shown for value in public)
    assert not any(f"'{value}" in shown.replace("&#x27;", "'") for value in hidden - public)
    assert (
        sum("squared_error(" in line for line in courses.verdicts(graded)["squared_error"].example)
        == 1
    )


@pytest.mark.parametrize(
    "linked", ["notebook", "other file", "assignment folder", "student folder"]
)
def test_a_symbolic_link_is_never_followed(sandbox, course, linked):
    a1, folder = Assignment(course, "a1"), course.submitted("linker", "a1")
    theirs = course.submitted("classmate", "a1")
    shutil.rmtree(folder.parent, ignore_errors=True)
    hand_in(a1, "linker", blank())
    link, target = {
        "notebook": (folder / a1.path.name, theirs / a1.path.name),
        "other file": (folder / "timestamp.txt", course.root / ".seed"),
        "assignment folder": (folder, theirs),
        "student folder": (folder.parent, theirs.parent),
    }[linked]
    subprocess.run(["rm", "-rf", link], check=True)
    link.symlink_to(target)
    assert any(SECRET in path.read_text() for path in folder.iterdir())

    marks = courses.grade_class(course, sandbox).marks["linker"]
    write_feedback(a1)
    assert marks.earned == 0
    assert (marks.standing is Standing.UNREADABLE) == (linked != "other file")
    for output in ("autograded", "feedback"):
        assert all(SECRET not in f.read_text() for f in (course.root / output).glob("linker/*/*"))


@pytest.mark.skipif(os.geteuid() != 0, reason="The other tests already run as an ordinary user.")
def test_the_sandbox_holds_for_an_ordinary_user(course):
    script = f"""
import os
from autograder.workflows.grade import LocalGraders
from autograder.authoring.assignment import Assignment
import nbformat
from autograder.sandbox.connection import step
from autograder.workflows.grade import LocalGraders
from autograder.authoring.assignment import Assignment
import nbformat
from autograder.sandbox.connection import step
from autograder.sandbox.launcher import Sandbox
for confined in (True, False):
    with Sandbox(confined) as sandbox:
        worker = sandbox.worker({{}})
        worker.send(step("cell", "print(open('{course.root}/.seed').read())", "whole", 10, []))
        print(os.getuid(), repr(worker.receive(10)["printed"]))
"""
    as_user = ["unshare", "--user", "--map-user=1000", "--map-group=1000", sys.executable]
    done = subprocess.run([*as_user, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["1000 ''", f"1000 '{SECRET}\\n'"]


def test_a_sandbox_that_does_not_hold_stops_grading_before_any_students_code(monkeypatch, tmp_path):
    with Sandbox(confined=False) as leaky:
        monkeypatch.setattr(leaky, "confined", True)
        with pytest.raises(NoSandbox, match="WSL 2"):
            grade(leaky, with_scratch(damage.blank(), f"open({str(tmp_path / 'ran')!r}, 'w')"))
    assert not (tmp_path / "ran").exists()
