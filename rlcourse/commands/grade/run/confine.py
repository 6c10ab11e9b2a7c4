"""Confine the calling process, for good, with Linux's Landlock and seccomp."""

import errno
import os
import socket
from contextlib import suppress
from pathlib import Path

import numpy as np

from rlcourse.commands.grade.run import readable
from rlcourse.paths import SOURCES

_ALLOWED_SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir umask fsync fdatasync ftruncate open openat
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind futex set_robust_list rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    times getrusage getrandom uname sysinfo sched_yield sched_getaffinity
    getpid gettid getppid getuid geteuid getgid getegid exit exit_group
""".split()  # noqa: SIM905 - a table
_CLONE_THREAD = 0x10000


def confine(scratch: Path, private: tuple[str, ...]) -> None:
    """Leave this process Python to read and `scratch` to write, and raise if that did not work."""
    _landlock(scratch, private)
    _seccomp()
    _self_test(scratch)


def _self_test(scratch: Path) -> None:
    """Try what must fail, and what must work. On some shared drives Landlock grants nothing."""
    with suppress(OSError):
        next(scratch.parent.iterdir())
        raise RuntimeError("files outside the scratch folder can still be read")
    with suppress(OSError):
        socket.create_server(("127.0.0.1", 0)).close()
        raise RuntimeError("the network can still be used")
    with suppress(OSError):
        (SOURCES / "shared" / "backups.py").read_bytes()
        raise RuntimeError("the exercise bank can still be read")
    try:
        for file in (os.__file__, np.__file__, __file__):
            Path(file).open("rb").close()
        (scratch / "test").write_bytes(b"")
        (scratch / "test").unlink()
    except OSError as error:
        raise RuntimeError(
            f"{error.filename} is allowed, but cannot be opened. If it is on a shared drive, such "
            "as /mnt/c in WSL or a Docker Desktop mount, move it to Linux's own disk"
        ) from None


def prepare(private: tuple[str, ...]) -> None:
    """Load once, ahead of any fork, what `confine` needs."""
    import landlockpy
    import seccompy

    landlockpy.supported()
    seccompy.supported()
    readable.granted(private)


def _landlock(scratch: Path, private: tuple[str, ...]) -> None:
    from landlockpy import AccessFS, Ruleset

    read = AccessFS.READ_FILE | AccessFS.READ_DIR
    write = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    make = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    with Ruleset() as rules:
        listed, opened = readable.granted(private)
        for path in listed:
            rules.allow_path(path, AccessFS.READ_DIR)
        for path in opened:
            rules.allow_path(path, AccessFS.READ_FILE)
        rules.allow_path(os.devnull, write)
        rules.allow_path(scratch, read | write | make)
        rules.restrict()


def _seccomp() -> None:
    """Refuse every system call but those that computing needs.

    This covers what Landlock leaves open on some kernels or on all: sockets of every kind, new
    processes, signals, a file's mode and times, and whatever root may do.
    """
    import fcntl
    import termios

    from seccompy import Action, ArgCmp, CmpOp, Filter

    def masked(index: int, mask: int, value: int) -> list[ArgCmp]:
        return [ArgCmp(index, CmpOp.MASKED_EQ, value, mask=mask)]

    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name, index in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):  # before Linux 6.2, Landlock lets these truncate
            with suppress(ValueError):
                flags = masked(index, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
                calls.errno(name, errno.EPERM, args=flags)
    for name in _ALLOWED_SYSCALLS:
        with suppress(ValueError):  # ARM lacks the oldest calls
            calls.allow(name)
    calls.errno("clone3", errno.ENOSYS)  # so that libc uses clone, whose flags can be seen
    calls.allow("clone", args=masked(0, _CLONE_THREAD, _CLONE_THREAD))
    calls.allow("socketpair", args=masked(1, 0xF, socket.SOCK_STREAM))  # for asyncio
    calls.allow("prlimit64", args={0: 0, 2: 0})
    for name in ("kill", "tgkill"):
        calls.allow(name, args={0: os.getpid()})
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.allow("fcntl", args={1: command})
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        calls.allow("ioctl", args={1: request})
    calls.load()
