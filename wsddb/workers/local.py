"""Worker processes on this machine. They are replaced if they die, and end with their parent."""

from __future__ import annotations

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from loky import ProcessPoolExecutor

from wsddb.analysis import Lexicon
from wsddb.document import Block
from wsddb.errors import WsddbError
from wsddb.workers.preparer import Prepared, Preparer

RESTARTS = 2
"""How often the workers are started again for one job's sake."""

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Task:
    blocks: list[Block]
    encode: bool
    future: Future[list[Prepared]] = field(init=False)


class Processes:
    def __init__(self, lexicon: Lexicon, parser_model: Path, size: int) -> None:
        self.size = size
        self._start = partial(
            ProcessPoolExecutor,
            size,
            initializer=_start_worker,
            initargs=(lexicon, parser_model, os.getpid()),
            env=ONE_THREAD,
        )
        self._executor = self._start()
        self._unfinished: list[_Task] = []

    def submit(self, blocks: list[Block], encode: bool) -> Callable[[], list[Prepared]]:
        task = _Task(blocks, encode)
        self._unfinished.append(task)
        self._send(task)
        return partial(self._result, task)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _send(self, task: _Task) -> None:
        try:
            with _interrupts_held():
                task.future = self._executor.submit(_prepare, task.blocks, task.encode)
        except BrokenExecutor as error:
            task.future = Future()
            task.future.set_exception(error)

    def _result(self, task: _Task) -> list[Prepared]:
        restarts = 0
        while isinstance(task.future.exception(), BrokenExecutor):
            if restarts == RESTARTS:
                raise WsddbError(
                    f"worker processes keep dying at {task.blocks[0].document.name}, most likely "
                    "for lack of memory; try fewer with --workers"
                )
            restarts += 1
            log.warning("A worker process died; starting the workers again.")
            self.close()
            self._executor = self._start()
            for unfinished in self._unfinished:
                self._send(unfinished)
        self._unfinished.remove(task)
        return task.future.result()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started meanwhile inherits the mask, so Ctrl-C cannot catch it half loaded."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_preparer: Preparer
"""Set in each worker process."""


def _start_worker(lexicon: Lexicon, parser_model: Path, parent: int) -> None:
    global _preparer
    _preparer = Preparer(lexicon, parser_model)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_end_with_parent, args=(parent,), daemon=True).start()


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _prepare(blocks: list[Block], encode: bool) -> list[Prepared]:
    return _preparer.prepare(blocks, encode)
