"""Worker processes on this machine. They are replaced if they die, and end with their parent.

Each has a pair of pipes to itself, so either side's death is an end of file to the other. The
usual pools share queues and locks, and hang if a worker dies, or Ctrl-C comes, at the wrong moment.
"""

from __future__ import annotations

import atexit
import gc
import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, Any

from wsddb.errors import WsddbError

TRIES = 3
"""How many workers may die on one job."""

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
# Else glibc gives the parser's arrays back to the system after each layer, and asks for them again.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
COMMAND = (sys.executable, "-P", "-c", "from wsddb.workers.local import work; work()")

log = logging.getLogger(__name__)


class Processes:
    """Each thread here only passes bytes to and from a process of its own."""

    def __init__(self, make: Callable[[], Callable[..., Any]], size: int) -> None:
        """Each worker calls `make` once, and then calls what that gave on each job."""
        self.size = size
        self._greeting = pickle.dumps(make)
        self._threads = ThreadPoolExecutor(size, "wsddb-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, name: str, *arguments: Any) -> Callable[[], Any]:
        """Start a job, which errors call `name`. The function returned waits for its result."""
        return partial(_result, self._threads.submit(self._run, pickle.dumps(arguments), name))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _bury(process)

    def _run(self, job: bytes, name: str) -> bytes:
        for attempt in range(TRIES):
            process, messages = self._own_process()
            assert process.stdin and process.stdout
            if attempt:
                log.warning("A worker process died; another takes its place.")
            try:
                for message in (*messages, job):
                    _send(process.stdin, message)
                return _receive(process.stdout)
            except (OSError, EOFError):
                _bury(process)
        raise WsddbError(
            f"worker processes keep dying at {name} (status {process.returncode}), most likely "
            "for lack of memory; try fewer with --workers"
        )

    def _own_process(self) -> tuple[subprocess.Popen[bytes], list[bytes]]:
        """This thread's worker, and what it must be told before a job."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            process = self._processes.get(threading.get_ident())
            if process and process.returncode is None:
                return process, []
            path = {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
            process = self._processes[threading.get_ident()] = subprocess.Popen(
                COMMAND,
                bufsize=1 << 16,  # each read must wait its turn at the interpreter
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**KEEP_MEMORY, **os.environ, **ONE_THREAD, **path},
                # Ctrl-C goes to the parent alone: by the first on Unix, by the second on Windows.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            return process, [self._greeting]


def work() -> None:
    """A worker's whole life."""
    relax_garbage_collector()
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt), os.fdopen(os.dup(1), "wb") as out:
        os.dup2(2, 1)  # what a library prints must not reach the pipe
        do = pickle.loads(_receive(sys.stdin.buffer))()
        while True:
            job = _receive(sys.stdin.buffer)
            _send(out, pickle.dumps(_outcome(do, pickle.loads(job))))


def _outcome(do: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return do(*arguments)
    except (WsddbError, MemoryError) as error:
        return error
    except Exception:  # It may not survive the journey, but its text will.
        return RuntimeError(f"in a worker process:\n{traceback.format_exc()}")


def _result(future: Future[bytes]) -> Any:
    outcome = pickle.loads(future.result())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def _bury(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:  # leaving closes its pipes and waits for it
        process.kill()
    process.wait()


def relax_garbage_collector() -> None:
    """Words are made by the million and form no cycles, so looking for some is wasted time."""
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)  # else the last collection walks every loaded model
