"""The judge's hold on the warm process (server.py): start it, send it requests, and end it."""

import contextlib
import json
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import psutil

from autograder.base import limits
from autograder.base.errors import GraderFault
from autograder.sandbox.connection import Stopped, WorkerConnection

START_SECONDS = 10
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class WarmProcess:
    """It does requests in order. Each returns at once, with a function that waits for it."""

    def __init__(self, confined: bool, secret: Iterable[Path]) -> None:
        self._confined = confined
        self.root = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self._sending, self._reading = threading.Lock(), threading.Lock()
        # A place for each reply that is still due.
        self._due: deque[list[Any]] = deque()
        # The pipes to workers that nobody has waited for.
        self._unclaimed: set[int] = set()
        self._control, theirs = socket.socketpair()
        self._replies = self._control.makefile("rb")
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        settings = {
            "control": theirs.fileno(),
            "scratch_root": str(self.root),
            "confined": confined,
            "secret": list(map(str, secret)),
        }
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", "autograder.sandbox.server", json.dumps(settings)],
                cwd=self.root,
                env=_clean_environment(self.root),
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def request(self, action: str, *arguments: Any, pipes: Iterable[int] = ()) -> Callable[[], Any]:
        place: list[Any] = []
        with self._sending:
            try:
                socket.send_fds(self._control, [b"."], list(pipes))
                self._control.sendall(json.dumps([action, arguments]).encode() + b"\n")
            except OSError as error:
                raise self._died() from error
            self._due.append(place)

        def reply() -> Any:
            while not place:
                with self._reading:
                    # Another thread may have read it meanwhile.
                    if not place:
                        self._read_reply()
            return place[0]

        return reply

    def fork(self, files: Mapping[str, bytes]) -> Callable[[], WorkerConnection]:
        """A new worker, with `files` in its scratch folder."""
        scratch = Path(tempfile.mkdtemp(dir=self.root))
        for name, content in files.items():
            # A student's folder may have the name of one of the instructor's files.
            with contextlib.suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(content)
        (their_steps, steps), (replies, their_replies) = os.pipe(), os.pipe()
        self._unclaimed |= {steps, replies}
        try:
            pid = self.request("fork", str(scratch), pipes=[their_steps, their_replies])
        finally:
            os.close(their_steps)
            os.close(their_replies)

        def end() -> int:
            status = self.request("end", pid())()
            _remove(scratch)
            return status

        def started() -> WorkerConnection:
            worker = WorkerConnection(pid(), steps, replies, end)
            self._unclaimed -= {steps, replies}
            try:
                worker.receive(START_SECONDS)
            except Stopped as stop:
                worker.close()
                raise GraderFault(f"A worker could not start: {stop}.") from stop
            if self._confined:
                _cap_resources(psutil.Process(pid()))
            return worker

        return started

    def close(self, at_once: bool) -> None:
        """Unless `at_once`, it first finishes its requests and ends its workers."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        if at_once:
            self._server.kill()
        self._server.wait()
        for handle in (self._replies, self._control, self._log):
            handle.close()
        while self._unclaimed:
            os.close(self._unclaimed.pop())
        _remove(self.root)

    def _read_reply(self) -> None:
        try:
            line = self._replies.readline()
        except OSError as error:
            raise self._died() from error
        if not line:
            raise self._died()
        self._due.popleft().append(json.loads(line))

    def _died(self) -> GraderFault:
        self._log.seek(0)
        return GraderFault(f"The grader's warm process ended. {self._log.read().decode()[-2000:]}")


def _cap_resources(worker: psutil.Process) -> None:
    """The judge does this, because a confined process cannot read its own size."""
    caps = {
        psutil.RLIMIT_AS: worker.memory_info().vms + limits.MEMORY_BYTES,
        psutil.RLIMIT_FSIZE: limits.WRITTEN_BYTES,
        psutil.RLIMIT_NOFILE: 256,
        psutil.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        _, hard = worker.rlimit(kind)
        worker.rlimit(kind, (cap if hard < 0 else min(cap, hard),) * 2)


def _remove(folder: Path) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)


def _clean_environment(home: Path) -> dict[str, str]:
    one_thread = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(one_thread, "1"),
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # Large pages make a fork cheaper.
        "HOME": str(home),
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "Agg",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        # Without its cache, Matplotlib takes seconds to find the fonts.
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
    }
