"""Stops work when its command is interrupted: threads at their next `check`, and outside programs at once."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

# Set, in each thread that runs shards, to the event that says that their results are no longer wanted.
unwanted: ContextVar[threading.Event | None] = ContextVar("unwanted", default=None)
# How long a command may take to tidy up. A kernel cannot be interrupted, and the store is safe without.
GRACE_SECONDS = 2.0
# Kills the program's process group once our end of the pipe closes, which it does however this process ends.
_TETHERED = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'


class Stopped(BaseException):
    """Ends a thread whose result is no longer wanted."""


def check() -> None:
    """Raise `Stopped` if the shard that this thread runs is no longer wanted. Call it between pieces of long work."""
    if (event := unwanted.get()) and event.is_set():
        raise Stopped


def run_program(words: Sequence[str], folder: Path) -> subprocess.CompletedProcess[str]:
    """Run a program, which with all its children ends when this call or this process does."""
    reading, writing = os.pipe()
    piped = {"stdin": reading, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = ["/bin/sh", "-c", _TETHERED, "sh", *words]
    with (
        os.fdopen(reading, "rb"),
        subprocess.Popen(command, cwd=folder, text=True, errors="replace", process_group=0, **piped) as program,  # type: ignore[call-overload]
        os.fdopen(writing, "wb"),
    ):
        while True:
            with suppress(subprocess.TimeoutExpired):
                output, errors = program.communicate(timeout=0.1)
                return subprocess.CompletedProcess(words, program.returncode, output, errors)
            check()


@contextmanager
def on_signals() -> Iterator[None]:
    """For a whole process: on SIGINT or SIGTERM, unwind, then exit without waiting for other threads."""
    received: list[int] = []
    numbers = [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    def leave(number: int) -> None:
        with suppress(OSError):
            os.write(2, b"famhouse: stopped. What was published stays, and a run resumes from its finished shards.\n")
        os._exit(128 + number)

    def watch() -> None:
        # Python's handler waits for the main thread to return from a kernel, but the pipe is written at once.
        while (number := os.read(reading, 1)[0]) not in numbers:
            pass
        time.sleep(GRACE_SECONDS)
        leave(number)

    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing)
    for number in numbers:
        signal.signal(number, interrupt)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        if received:
            with suppress(OSError):
                sys.stdout.flush()
            leave(received[0])
