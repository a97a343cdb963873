"""The costly work on blocks (parsing and encoding), in order, on as many cores as help.

Workers never see the database. One process reads it, so a run sees a single state of it.
"""

from __future__ import annotations

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wsddb.analysis import Analyser, Lexicon
from wsddb.document import Block

if TYPE_CHECKING:
    import numpy as np

    from wsddb.encoder import Encoder

JOB_CHARACTERS = 12_000
"""Short blocks are gathered into jobs of about this size."""

JOBS_WORTH_WORKERS = {False: 10, True: 4}
"""Without and with the encoder: fewer jobs are done here before a worker could start."""

JOBS_AHEAD_PER_WORKER = 4
MOST_WORKERS = 8
"""By default. More than this would wait on the process that reads the database."""

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


class Prepared(NamedTuple):
    block: Block
    vectors: np.ndarray | None
    """If asked for: a row for each word that has an entry, in order."""


@dataclass
class Preparer:
    """Everything a worker needs. Models are loaded where they are first used."""

    lexicon: Lexicon
    parser_model: Path
    threads: int

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(self.lexicon, self.parser_model)

    @cached_property
    def encoder(self) -> Encoder:
        from wsddb.encoder import Encoder

        return Encoder(self.threads)

    def prepare(self, blocks: list[Block], encode: bool) -> list[Prepared]:
        self.analyser.analyse(blocks)
        return [Prepared(block, self._encode(block) if encode else None) for block in blocks]

    def _encode(self, block: Block) -> np.ndarray:
        targets = [
            (number, index)
            for number, sentence in enumerate(block.sentences)
            for index, word in enumerate(sentence.words)
            if word.entry
        ]
        return self.encoder.encode(block, targets)


class Workers:
    def __init__(self, lexicon: Lexicon, parser_model: Path, count: int | None = None) -> None:
        from loky import cpu_count

        self._count = count or min(cpu_count(), MOST_WORKERS)
        self.here = Preparer(lexicon, parser_model, threads=self._count)
        self._lock = threading.Lock()  # spaCy's pipeline is not safe in threads

    def prepare(
        self, blocks: Iterable[Block], encode: bool = False
    ) -> Generator[list[Prepared], None, None]:
        """Analyse blocks, a job at a time. The result does not depend on who did the work."""
        jobs = _jobs(blocks)
        first = list(islice(jobs, JOBS_WORTH_WORKERS[encode]))
        is_costly = encode or any(_needs_parser(job[0]) for job in first)
        if self._count > 1 and len(first) == JOBS_WORTH_WORKERS[encode] and is_costly:
            with self._processes() as executor:
                yield from self._in_order(executor, chain(first, jobs), encode)
            return
        for job in chain(first, jobs):
            with self._lock:
                prepared = self.here.prepare(job, encode)
            yield prepared

    def _in_order(
        self, executor: Executor, jobs: Iterator[list[Block]], encode: bool
    ) -> Iterator[list[Prepared]]:
        pending: deque[Future[list[Prepared]]] = deque()
        for job in jobs:
            pending.append(executor.submit(_prepare_in_worker, job, encode))
            if len(pending) >= self._count * JOBS_AHEAD_PER_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    @contextmanager
    def _processes(self) -> Iterator[Executor]:
        from loky import ProcessPoolExecutor

        preparer = Preparer(self.here.lexicon, self.here.parser_model, threads=1)
        executor = ProcessPoolExecutor(
            self._count, initializer=_start_worker, initargs=(preparer, os.getpid()), env=ONE_THREAD
        )
        try:
            yield executor
        finally:
            executor.shutdown(kill_workers=True)


def _jobs(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    job: list[Block] = []
    size = 0
    for block in blocks:
        job.append(block)
        size += len(block.text) + 1
        if size >= JOB_CHARACTERS:
            yield job
            job, size = [], 0
    if job:
        yield job


def _needs_parser(block: Block) -> bool:
    return not block.sentences or block.sentences[0].words[0].head is None


_preparer: Preparer
"""Set in each worker process."""


def _start_worker(preparer: Preparer, parent: int) -> None:
    global _preparer
    _preparer = preparer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_end_with_parent, args=(parent,), daemon=True).start()


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _prepare_in_worker(job: list[Block], encode: bool) -> list[Prepared]:
    return _preparer.prepare(job, encode)
