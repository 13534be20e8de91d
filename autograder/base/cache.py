"""What one command has worked out about the assignments, kept on the disk for the next command.

An entry is used only if all that went into it is as it was: the seed, solutions/, our two packages,
the libraries' versions, the machine, and any other file that an author's code opened.
"""

import contextlib
import hashlib
import os
import pickle
import platform
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from autograder.base.directory import CACHE, CourseDirectory
from autograder.base.files import PACKAGE, write_atomically

_Value = TypeVar("_Value")

# An assignment's name, and what is kept of it.
Entry = tuple[str, str]
# What the warm process must import.
IMPORTS = "imports"
_PACKAGES = (PACKAGE, PACKAGE.with_name("course"))
_NOT_AN_AUTHORS = (sys.prefix, sys.base_prefix, "/proc", "/sys", "/dev")
_SEAL_BYTES = hashlib.sha256().digest_size


class Cache:
    """For a process that runs one command. With `afresh`, earlier entries are only replaced."""

    def __init__(self, course: CourseDirectory, afresh: bool = False) -> None:
        self._course, self._afresh = course, afresh
        self._folder = course.root / CACHE
        self._opened: set[str] = set()
        self._making, self._started = 0, time.time()
        self._stored: dict[Entry, bytes] = {}
        sys.addaudithook(self._note_opening)

    def remembered(self, entry: Entry, make: Callable[[], _Value]) -> _Value:
        with contextlib.suppress(KeyError):
            return self[entry]
        with self.noting_files():
            value = make()
        self._keep(entry, value)
        return value

    @contextlib.contextmanager
    def noting_files(self) -> Iterator[None]:
        """Every later entry depends on the files that are opened inside this `with` block."""
        _ = self._inputs  # Taken before any of them is used.
        self._making += 1
        try:
            yield
        finally:
            self._making -= 1

    def carry_over(self, written: Mapping[Path, bytes]) -> None:
        """Keep this command's entries, which the files that it has written do not change."""
        ours = set(self._input_files())
        self._inputs |= {str(p): _digest(new) for p, new in written.items() if str(p) in ours}
        for entry in self._stored:
            self._store(entry)

    def in_background(self, make: Callable[[], _Value]) -> Callable[[], _Value]:
        """Start `make` in a forked process. The function that is returned waits for its value."""
        import multiprocessing

        ours, theirs = multiprocessing.Pipe(duplex=False)

        def send() -> None:
            ours.close()
            with contextlib.suppress(BaseException), self.noting_files():
                theirs.send((make(), self._opened))

        def receive() -> _Value:
            with contextlib.suppress(EOFError, OSError), ours:
                try:
                    value, opened = ours.recv()
                finally:
                    child.kill()
                    child.join()
                self._opened |= opened
                return value
            return make()  # Whatever went wrong there is now reported.

        child = multiprocessing.get_context("fork").Process(target=send, daemon=True)
        with theirs:
            child.start()
        return receive

    def __getitem__(self, entry: Entry) -> Any:
        with contextlib.suppress(OSError):
            stored = (self._folder / ".".join(entry)).read_bytes()
            seal, content = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
            if not self._afresh and seal == _digest(self._key() + content):
                others, value = pickle.loads(content)
                if _digests(others) == others:
                    # An entry that is made from this one depends on those files too.
                    self._opened.update(others)
                    return pickle.loads(value)
        raise KeyError(entry)

    def _keep(self, entry: Entry, value: object) -> None:
        ignored = tuple(f"{folder}{os.sep}" for folder in (*_NOT_AN_AUTHORS, self._folder))
        outside = (p for p in self._opened - self._inputs.keys() if not p.startswith(ignored))
        others = _digests(filter(os.path.isfile, outside))
        # An author may have saved a file meanwhile.
        is_as_read = all(Path(path).stat().st_mtime < self._started for path in others)
        if is_as_read and self._inputs == _digests(self._input_files()):
            self._stored[entry] = pickle.dumps((others, pickle.dumps(value)))
            self._store(entry)

    def _store(self, entry: Entry) -> None:
        content = self._stored[entry]
        seal = _digest(self._key() + content)
        with contextlib.suppress(OSError):  # A course may be on a read-only disk.
            self._folder.mkdir(mode=0o700, exist_ok=True)
            write_atomically(self._folder / ".gitignore", b"*\n")
            write_atomically(self._folder / ".".join(entry), seal + content)

    def _note_opening(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._making and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0])).absolute()
            if path.suffix == ".pyc":  # Python does not open the source of a compiled module.
                path = path.parent.parent / f"{path.name.partition('.')[0]}.py"
            self._opened.add(str(path))

    def _key(self) -> bytes:
        return _digest(ascii([sorted(self._inputs.items()), self._machine]).encode())

    @cached_property
    def _inputs(self) -> dict[str, bytes]:
        """As this command found them."""
        return _digests(self._input_files())

    @cached_property
    def _machine(self) -> object:
        libraries = sorted(each.name for folder in sys.path for each in Path(folder).glob("*-info"))
        return sys.version, platform.node(), libraries

    def _input_files(self) -> list[str]:
        files = [file for top in (*_PACKAGES, self._course.solutions) for file in _files(top)]
        return [str(self._course.root / ".seed"), *files]


def _files(top: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(top, followlinks=True):
        inner[:] = (name for name in inner if name != "__pycache__")
        yield from (f"{folder}{os.sep}{name}" for name in names)


def _digests(paths: Iterable[str]) -> dict[str, bytes]:
    """A file that cannot be read has an empty one."""
    found = dict.fromkeys(paths, b"")
    for path in found:
        with contextlib.suppress(OSError):
            found[path] = _digest(Path(path).read_bytes())
    return found


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
