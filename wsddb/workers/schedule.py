"""Gather blocks into jobs, and choose who does them: this process, others, or a cluster."""

from __future__ import annotations

import multiprocessing
import os
import sys
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from wsddb.analysis.analyser import Analyser
from wsddb.analysis.language import LanguageWatch
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.document import Block
from wsddb.errors import WsddbError
from wsddb.workers.local import Processes

JOB_CHARACTERS = 12_000
"""Short blocks are gathered into jobs of about this size."""

SLOW_INPUT_SECONDS = 1.0
"""After a wait this long for a block, all work in hand is finished before the next wait."""

JOBS_WORTH_WORKERS = {False: 10, True: 4}
"""Without and with the encoder: fewer jobs are done here before a worker could start."""

WORTH_SENDING = 4000
"""Fewer characters are done here though workers stand by, so as not to queue behind long input."""

JOBS_AHEAD_PER_WORKER = 8
"""Enough to keep the workers busy while a transaction is written."""

MOST_WORKERS = 8
"""By default. More than this would wait on the process that reads the database."""

PARSERS_KEPT_BUSY = 3
"""By one process that scores all their output."""

T = TypeVar("T")


class Job(NamedTuple):
    blocks: list[Block]
    is_urgent: bool
    """The input is slow, so the next job may be long in coming."""
    has_spare_core: bool = False
    """The input is long, and analysing it leaves a core idle."""


def gather(blocks: Iterable[Block]) -> Iterator[Job]:
    gathered: list[Block] = []
    size, asked_at = 0, _idle_clock()
    for block in blocks:
        gathered.append(block)
        size += len(block.text) + 1
        is_slow = _idle_clock() - asked_at > SLOW_INPUT_SECONDS
        if is_slow or size >= JOB_CHARACTERS:
            yield Job(gathered, is_slow)
            gathered, size = [], 0
        asked_at = _idle_clock()
    if gathered:
        yield Job(gathered, is_urgent=False)


def _take(jobs: Iterator[Job], most: dict[bool, int]) -> tuple[list[Job], bool]:
    """The next jobs, as far as they come without delay, and whether there were enough."""
    taken: list[Job] = []
    for job in jobs:
        taken.append(job)
        if len(taken) >= most[_needs_encoder(taken)]:
            return taken, True
        if job.is_urgent:
            break
    return taken, False


def in_order(
    started: Iterable[tuple[Callable[[], T], bool]], most_pending: Callable[[], int]
) -> Iterator[T]:
    """Each item is what waits for a result, and whether all results so far are wanted at once."""
    pending: deque[Callable[[], T]] = deque()
    for result, is_urgent in started:
        pending.append(result)
        while pending and (is_urgent or len(pending) >= most_pending()):
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()


def _idle_clock() -> float:
    """Runs only while this thread waits, so that a reader hard at work does not pass for slow."""
    return time.monotonic() - time.thread_time()


class Pool(Protocol):
    """Other processes, here or on a cluster."""

    size: int

    def submit(self, name: str, blocks: list[Block], /) -> Callable[[], list[Block]]:
        """Start a job, which errors call `name`. The function returned waits for its result."""

    def close(self) -> None: ...


class Workers:
    def __init__(
        self, vocabulary: Vocabulary, parser_model: Path, count: int | str | None = None
    ) -> None:
        """`count` is how many cores to use (by default all), or a Dask scheduler's address."""
        self._scheduler = count if isinstance(count, str) else None
        self._count = cores_to_use(count)
        self.here = Analyser(vocabulary, parser_model, threads=self._count)
        self._standing: Pool | None = None
        self.close: Callable[[], object] = lambda: None

    def keep(self) -> None:
        """Keep the workers between runs, as a server's are too short to pay for starting any.

        Each starts when it is first needed, and ends on `close` or when this object is dropped.
        """
        if self._count > 1 and not self._standing:
            self._standing = self._pool()
            self.close = weakref.finalize(self, self._standing.close)

    def analyse(self, blocks: Iterable[Block]) -> Generator[Job, None, None]:
        """Analyse blocks, a job at a time. The result does not depend on who did the work."""
        watch = LanguageWatch()
        with closing(self._analyse(blocks)) as jobs:
            for job in jobs:
                watch.add(job.blocks)
                yield job
        watch.warn()

    def _analyse(self, blocks: Iterable[Block]) -> Generator[Job, None, None]:
        jobs, enough = (
            gather(blocks),
            {False: 1, True: 1} if self._scheduler else JOBS_WORTH_WORKERS,
        )
        # In another pool's worker, the cores are taken already.
        has_cores = self._count > 1 and not multiprocessing.current_process().daemon
        while True:
            some, is_long = _take(jobs, enough)
            if not some:
                return
            encode = _needs_encoder(some)
            is_costly = encode or any(map(_needs_parser, some))
            if self._standing and is_costly and _characters(some) >= WORTH_SENDING:
                yield from _done_by(self._standing, chain(some, jobs), False)
            elif self._scheduler or (has_cores and is_long and is_costly):
                has_spare_core = not (encode or self._scheduler) and self._count > PARSERS_KEPT_BUSY
                with closing(self._pool()) as pool:
                    yield from _done_by(pool, chain(some, jobs), has_spare_core)
            else:
                for job in some:
                    yield Job(self.here(job.blocks), job.is_urgent, has_cores and is_long)

    def _pool(self) -> Pool:
        vocabulary = self.here.vocabulary
        if not self._scheduler:
            return Processes(partial(Analyser, vocabulary, self.here.parser_model), self._count)
        try:
            from wsddb.workers.cluster import DaskCluster
        except ImportError:
            raise WsddbError("a scheduler needs Dask; run `pip install 'wsddb[dask]'`") from None
        return DaskCluster(vocabulary, self._scheduler)


def cores_to_use(wanted: int | str | None) -> int:
    """Of this machine's."""
    if not isinstance(wanted, int):
        allowed = os.sched_getaffinity(0) if sys.platform == "linux" else range(os.cpu_count() or 1)
        return min(len(allowed), MOST_WORKERS)
    if wanted < 1:
        raise WsddbError(f"workers must be at least 1, not {wanted}")
    return wanted


def _done_by(pool: Pool, jobs: Iterator[Job], has_spare_core: bool) -> Iterator[Job]:
    def start(job: Job) -> tuple[Callable[[], Job], bool]:
        result = pool.submit(job.blocks[0].document.name, job.blocks)
        return lambda: Job(result(), job.is_urgent, has_spare_core), job.is_urgent

    return in_order(map(start, jobs), lambda: pool.size * JOBS_AHEAD_PER_WORKER)


def _needs_encoder(jobs: list[Job]) -> bool:
    return any(block.needs_vectors for job in jobs for block in job.blocks)


def _characters(jobs: list[Job]) -> int:
    return sum(len(block.text) for job in jobs for block in job.blocks)


def _needs_parser(job: Job) -> bool:
    return any(not b.sentences or b.sentences[0].words[0].head is None for b in job.blocks)
