"""The warm process. It imports the libraries once, and forks a worker for each request.

It is a fresh interpreter with a clean environment. No submission, case or reference passes
through it: the judge talks to each worker over pipes of its own.
"""

import contextlib
import fcntl
import gc
import json
import os
import resource
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import Any

import course
from autograder.sandbox import worker
from autograder.sandbox.shell import Shell

# The warm process keeps its descriptors below this, so a worker has few to close.
_MOST_DESCRIPTORS = 1024


class Server:
    def __init__(self, scratch_root: Path, confined: bool, secret: list[str]) -> None:
        self._shell = Shell()
        self._confinement: Any = None
        self.children: set[int] = set()
        self._problem = ""
        if confined:
            try:
                from autograder.sandbox.confine import Confinement

                self._confinement = Confinement(scratch_root, list(map(Path, secret)))
            except Exception as error:
                self._problem = f"{type(error).__name__}: {error}"

    def problem(self) -> str:
        """Why it could not confine itself, if it could not."""
        return self._problem

    def preload(self, cells: list[str]) -> None:
        for source in cells:
            self._shell.prepare(source)

    def move_course(self, copy: str) -> None:
        """Import the rest of the `course` package from this copy of it."""
        course.__path__[:] = [copy]
        self._confinement.worker_rules.allow_read(copy)

    def fork(self, scratch: str, pipes: list[int]) -> int:
        gc.freeze()  # A search for garbage would make the worker copy every page.
        if pid := os.fork():
            self.children.add(pid)
            return pid
        try:
            self._become_worker(Path(scratch), pipes)
        finally:
            os._exit(1)

    def end(self, pid: int) -> int:
        """Returns the worker's exit status."""
        os.kill(pid, signal.SIGKILL)
        self.children.remove(pid)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _become_worker(self, scratch: Path, pipes: list[int]) -> None:
        nothing = os.open(os.devnull, os.O_RDWR)
        # Moved out of the way first, in case a pipe already has one of the target numbers.
        moved = [fcntl.fcntl(fd, fcntl.F_DUPFD, 5) for fd in (nothing, nothing, nothing, *pipes)]
        for target, source in enumerate(moved):
            os.dup2(source, target)
        os.closerange(5, _MOST_DESCRIPTORS)
        os.chdir(scratch)
        os.environ.pop("XDG_CACHE_HOME", None)
        os.environ["HOME"] = os.environ["TMPDIR"] = str(scratch)
        sys.path.append(str(scratch))
        if self._confinement:
            self._confinement.enter(scratch)
        gc.set_threshold(10_000)  # Syntax trees, results and formulas are seldom garbage.
        gc.enable()
        worker.serve(self._shell, steps=3, replies=4)


def main() -> None:
    gc.disable()  # Imports make almost no garbage. Each worker turns it on again.
    settings = json.loads(sys.argv.pop())
    scratch_root = Path(settings["scratch_root"])
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= soft <= _MOST_DESCRIPTORS:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_MOST_DESCRIPTORS, hard))
    # The judge chose this descriptor's number, which may be above the limit.
    control = socket.socket(fileno=os.dup(settings["control"]))
    os.close(settings["control"])
    server = Server(scratch_root, settings["confined"], settings["secret"])
    try:
        with contextlib.suppress(ConnectionError), control.makefile("rb", buffering=0) as requests:
            # Each request is one byte, which may carry pipes, and then a line.
            while (first := socket.recv_fds(control, 1, 2))[0]:
                action, arguments = json.loads(requests.readline())
                pipes = first[1]
                reply = getattr(server, action)(*arguments, *([pipes] if pipes else []))
                for pipe in pipes:
                    os.close(pipe)
                control.sendall(json.dumps(reply).encode() + b"\n")
    finally:
        # The judge has gone, perhaps by kill -9.
        for pid in list(server.children):
            server.end(pid)
        shutil.rmtree(scratch_root, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main()
