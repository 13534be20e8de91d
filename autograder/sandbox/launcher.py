"""Test the sandbox, and hand out workers."""

import contextlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from autograder.base.errors import CourseError, GraderFault
from autograder.base.syntax import Mode
from autograder.sandbox.connection import WorkerConnection, step
from autograder.sandbox.warm import START_SECONDS, WarmProcess

# A clean worker is then replaced, so that its caches do not grow with the class.
_MOST_USES = 400
_MUST_FAIL = """
import os, socket, warnings
warnings.simplefilter("ignore")
for name, attempt in dict(
    read=lambda: open({canary!r}), write=lambda: open({canary!r}, "a"),
    chmod=lambda: os.chmod({canary!r}, 0o600), socket=socket.socket,
    signal=lambda: os.kill(os.getppid(), 0), fork=lambda: os.fork() or os._exit(0),
).items():
    try:
        attempt()
        print(name)
    except PermissionError:
        pass
"""
_MUST_READ = """
import course, IPython, matplotlib, numpy, json, os
for package in (json, numpy, matplotlib, IPython, course):
    try:
        open(os.path.join(package.__path__[0], "__init__.py")).close()
    except PermissionError:
        print(package.__path__[0])
        break
"""
_MUST_WRITE = "open('written', 'w').close(); open('written').close()"

_NEEDS = "Grade on Linux 5.13 or later with Landlock and libseccomp. On Windows, use WSL 2."
# By a word in the error that stopped the warm process from confining itself.
_ADVICE = {
    "LandlockNotAvailable": (
        "This system has no Landlock. It came with Linux 5.13 and RHEL 9.6, and gVisor lacks it. "
        "A container uses its host's kernel, so grade on a newer machine or a virtual machine."
    ),
    "LandlockDisabled": "Add `landlock` to the kernel's `lsm=` boot option, and restart.",
    "EPERM": (
        "Something blocks Landlock's system calls, such as a container's seccomp profile. "
        "Update the container's runtime, or grade outside it."
    ),
    "libseccomp": "Install it: the package is `libseccomp2` on Debian, and `libseccomp` on RHEL.",
}
_SHARED_DISK = (
    "Landlock does not work on some shared disks, such as WSL's /mnt/c and Docker Desktop's bind "
    "mounts."
)


class NoSandbox(CourseError):
    def __init__(self, cause: str, advice: str = _NEEDS) -> None:
        super().__init__(cause, advice)

    def __str__(self) -> str:
        cause, advice = self.args
        return (
            f"No sandbox can be set up here ({cause}), so no student's code was run. {advice} "
            "`--no-sandbox` goes on without one, and lets that code do whatever you can."
        )


class Sandbox:
    """Starts at once, and warms up while the caller gets on with something else."""

    def __init__(self, confined: bool = True, secret: Iterable[Path] = ()) -> None:
        if not hasattr(os, "fork"):
            raise CourseError("Grading needs Linux. On Windows, use WSL 2 or a container.")
        self.confined, self._tested = confined, False
        self._lock = threading.Lock()
        self._cells: list[str] = []
        self._idle: dict[WorkerConnection, int] = {}
        # Each of these holds SymPy, and they do less than half of the work.
        self._clean_places = threading.Semaphore(max(1, (os.cpu_count() or 1) // 2))
        self._warm = WarmProcess(confined, secret)
        # These go ahead of any preload, so derivations are marked while a lab's imports still run.
        self._problem, self._ordered = self._warm.request("problem"), [self._warm.fork({})]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def preload(self, cells: list[str]) -> None:
        """Have the warm process read these cells and run their imports. This does not wait."""
        self._cells += cells
        self._warm.request("preload", cells)

    def test(self) -> None:
        """Raise NoSandbox unless a worker can do all that it should, and nothing else."""
        with self._lock:
            if not self._tested:
                # It runs only our own code, so it can be the first clean worker.
                self._idle[self._tested_worker() if self.confined else self._next_worker()] = 0
                self._tested = True

    def worker(self, files: Mapping[str, bytes]) -> WorkerConnection:
        """A new worker, with `files` in its scratch folder. The caller closes it."""
        self.test()
        return self._warm.fork(files)()

    @contextlib.contextmanager
    def clean_worker(self) -> Iterator[WorkerConnection]:
        """A worker for our own code alone. Unless it fails it is used again, with its caches."""
        self.test()
        with self._clean_places:
            with self._lock:
                idle = self._idle.popitem() if self._idle else None
            worker, uses = idle or (self.worker({}), 0)
            with contextlib.ExitStack() as closing:
                closing.callback(worker.close)
                yield worker
                if uses + 1 < _MOST_USES:
                    closing.pop_all()
                    self._idle[worker] = uses + 1

    def close(self) -> None:
        for worker in list(self._idle):
            with contextlib.suppress(GraderFault):
                worker.close()
        # Until it is tested, no student's code has run.
        self._warm.close(at_once=not self._tested)

    def _tested_worker(self) -> WorkerConnection:
        if problem := self._problem():
            raise NoSandbox(problem, next((_ADVICE[w] for w in _ADVICE if w in problem), _NEEDS))
        worker, (unread, unwritten, allowed) = self._probe()
        if Path(unread).name == "course":
            # Only the clone is on a shared disk, so workers can use a copy of its one package.
            copy = shutil.copytree(unread, Path(tempfile.mkdtemp(dir=self._warm.root), "course"))
            self._warm.request("move_course", str(copy))
            self._warm.request("preload", self._cells)
            worker, (unread, unwritten, allowed) = self._probe()
        if unread:
            move = "Install Python and this package on Linux's own disk, as in your home folder."
            raise NoSandbox(f"it cannot read {unread}", f"{_SHARED_DISK} {move}")
        if unwritten:
            move = "Set TMPDIR to a folder on Linux's own disk."
            raise NoSandbox(
                f"it cannot write in {self._warm.root.parent}", f"{_SHARED_DISK} {move}"
            )
        if allowed:
            raise NoSandbox(f"its test failed: {allowed}")
        return worker

    def _probe(self) -> tuple[WorkerConnection, list[str]]:
        """A worker, and what it could not read or write, or could do though it should not."""
        with tempfile.NamedTemporaryFile(dir=self._warm.root) as canary:
            try:
                worker = self._next_worker()
            except GraderFault as fault:
                raise NoSandbox("the system refused it") from fault
            probes = _MUST_READ, _MUST_WRITE, _MUST_FAIL.format(canary=canary.name)
            if any(complaints := [_complaint(worker, probe) for probe in probes]):
                worker.close()
            return worker, complaints

    def _next_worker(self) -> WorkerConnection:
        return (self._ordered.pop() if self._ordered else self._warm.fork({}))()


def _complaint(worker: WorkerConnection, probe: str) -> str:
    """What the probe printed or raised, which is nothing if all is well."""
    worker.send(step("cell", probe, Mode.WHOLE, START_SECONDS, []))
    reply: dict[str, Any] = worker.receive(START_SECONDS)
    return ", ".join(reply["printed"].splitlines() or (reply["raised"] or ())[:2])
