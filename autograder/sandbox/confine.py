"""The sandbox itself: Landlock for files, and seccomp for everything else. Linux only."""

import ctypes
import errno
import fcntl
import os
import signal
import site
import sys
import sysconfig
import termios
from collections.abc import Iterator
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock

import course

_SEALED_PACKAGES = ("autograder", "solutions")
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom", "/sys/devices/system/cpu")
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8

# All else fails with EPERM: sockets, new processes, signals, links, chmod, utime and the rest.
_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap mremap munmap mprotect madvise mbind
    futex set_robust_list rseq gettid sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 getpid getppid getuid geteuid getgid getegid getrandom uname sysinfo
"""


class Confinement:
    """Applied in two layers, so that the long list of readable paths is built only once."""

    def __init__(self, scratch_root: Path, secret: list[Path]) -> None:
        """Confine this, the warm process. Nothing at or under a `secret` path can be read."""
        roots = _library_roots()
        # Each worker adds its folder to its own copy of these rules.
        self.worker_rules = _rules(roots)
        self._filter, self._prctl = _compiled(_system_call_filter()), ctypes.CDLL(None).prctl
        hidden = [*(path.resolve() for path in secret), *_installed_secrets(roots)]
        rules = _rules([path for root in roots for path in _around(root, hidden)])
        # Python lists a folder to import from it. That shows names, never contents.
        rules.add_path_rule(*filter(Path.is_dir, roots), access=AccessFs.READ_DIR)
        rules.allow_read_write(scratch_root).apply()

    def enter(self, scratch: Path) -> None:
        """Confine a forked worker for good, with `scratch` as the one folder that it may write."""
        self._prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        self.worker_rules.allow_read_write(scratch).apply()
        if self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(self._filter)):
            raise OSError("the system call filter was refused")


class _Program(ctypes.Structure):
    """Linux's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _compiled(calls: seccomp.SyscallFilter) -> _Program:
    """libseccomp's own `load` would compile the filter again in every worker."""
    with os.fdopen(os.memfd_create("filter"), "rb") as file:
        calls.export_bpf(file)
        file.seek(0)
        instructions = file.read()
    return _Program(len(instructions) // _INSTRUCTION_BYTES, instructions)


def _rules(readable: list[Path]) -> Landlock:
    # Not strict: what an older kernel's Landlock lacks, the system call filter refuses.
    # The filter also covers Landlock's scopes, which RHEL 9.7 reports but does not accept.
    rules = Landlock(strict=False).allow_all_scope()
    rules.allow_read(*filter(Path.is_dir, readable))
    rules.add_path_rule(
        *(path for path in readable if not path.is_dir()), access=AccessFs.READ_FILE
    )
    return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


def _library_roots() -> list[Path]:
    """Never sys.path itself, where an editable install puts the whole checkout."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    shared = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    paths = [*shared, *map(Path, [*libraries, *_SYSTEM, *_SYSTEM_FILES, *course.__path__])]
    return sorted({path.resolve() for path in paths if os.access(path, os.R_OK)})


def _installed_secrets(roots: list[Path]) -> Iterator[Path]:
    for root in roots:
        for folder in (root, *root.glob("python*/*-packages")):
            yield from (folder / name for name in _SEALED_PACKAGES if (folder / name).exists())
    yield Path(__file__).resolve().parents[1]


def _around(root: Path, hidden: list[Path]) -> Iterator[Path]:
    """Paths that cover `root` apart from what is hidden inside it."""
    inside = [path for path in hidden if path.is_relative_to(root)]
    if not inside:
        yield root
    elif root not in inside:
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _around(child, inside)


def _system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        calls.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _SYSTEM_CALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened to be read be truncated.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot read clone3's flags. Told that it is missing, the C library uses clone.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return calls
