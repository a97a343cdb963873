"""Gather blocks into jobs, choose who does them, and give the results back in order."""

from __future__ import annotations

import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

from wsddb.analysis import Lexicon
from wsddb.document import Block
from wsddb.errors import WsddbError
from wsddb.workers.preparer import Prepared, Preparer

JOB_CHARACTERS = 12_000
"""Short blocks are gathered into jobs of about this size."""

JOBS_WORTH_WORKERS = {False: 10, True: 4}
"""Without and with the encoder: fewer jobs are done here before a worker could start."""

JOBS_AHEAD_PER_WORKER = 8
"""Enough to keep the workers busy while a transaction is written."""

MOST_WORKERS = 8
"""By default. More than this would wait on the process that reads the database."""

SLOW_INPUT_SECONDS = 1.0
"""After a wait this long for a block, all work in hand is finished before the next wait."""


class Pool(Protocol):
    """Other processes, here or on a cluster."""

    size: int

    def submit(self, blocks: list[Block], encode: bool) -> Callable[[], list[Prepared]]:
        """Start a job. The function returned waits for its result."""

    def close(self) -> None: ...


class _Job(NamedTuple):
    blocks: list[Block]
    is_urgent: bool
    """The input is slow, so the next job may be long in coming."""


class Workers:
    def __init__(
        self, lexicon: Lexicon, parser_model: Path, count: int | str | None = None
    ) -> None:
        """`count` is how many cores to use (by default all), or a Dask scheduler's address."""
        from loky import cpu_count

        if isinstance(count, int) and count < 1:
            raise WsddbError(f"workers must be at least 1, not {count}")
        self._scheduler = count if isinstance(count, str) else None
        self._count = count if isinstance(count, int) else min(cpu_count(), MOST_WORKERS)
        self.here = Preparer(lexicon, parser_model, threads=self._count)

    def prepare(
        self, blocks: Iterable[Block], encode: bool = False
    ) -> Generator[list[Prepared], None, None]:
        """Analyse blocks, a job at a time. The result does not depend on who did the work."""
        jobs = _jobs(blocks)
        while some := _take(jobs, 1 if self._scheduler else JOBS_WORTH_WORKERS[encode]):
            if self._scheduler or self._are_worth_processes(some, encode):
                with closing(self._pool()) as pool:
                    yield from _in_order(pool, chain(some, jobs), encode)
            else:
                yield from (self.here.prepare(job.blocks, encode) for job in some)

    def _are_worth_processes(self, jobs: list[_Job], encode: bool) -> bool:
        # In another pool's worker, the cores are taken already.
        if self._count == 1 or multiprocessing.current_process().daemon:
            return False
        is_costly = encode or any(_needs_parser(block) for job in jobs for block in job.blocks)
        return is_costly and len(jobs) == JOBS_WORTH_WORKERS[encode]

    def _pool(self) -> Pool:
        if not self._scheduler:
            from wsddb.workers.local import Processes

            return Processes(self.here.lexicon, self.here.parser_model, self._count)
        try:
            from wsddb.workers.cluster import Cluster
        except ImportError:
            raise WsddbError("a scheduler needs Dask; run `pip install 'wsddb[dask]'`") from None
        return Cluster(self.here.lexicon, self._scheduler)


def _in_order(pool: Pool, jobs: Iterator[_Job], encode: bool) -> Iterator[list[Prepared]]:
    pending: deque[Callable[[], list[Prepared]]] = deque()
    for job in jobs:
        pending.append(pool.submit(job.blocks, encode))
        while pending and (job.is_urgent or len(pending) >= pool.size * JOBS_AHEAD_PER_WORKER):
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()


def _jobs(blocks: Iterable[Block]) -> Iterator[_Job]:
    gathered: list[Block] = []
    size, asked_at = 0, _idle_clock()
    for block in blocks:
        gathered.append(block)
        size += len(block.text) + 1
        is_slow = _idle_clock() - asked_at > SLOW_INPUT_SECONDS
        if is_slow or size >= JOB_CHARACTERS:
            yield _Job(gathered, is_slow)
            gathered, size = [], 0
        asked_at = _idle_clock()
    if gathered:
        yield _Job(gathered, is_urgent=False)


def _idle_clock() -> float:
    """Runs only while this thread waits, so that a reader hard at work does not pass for slow."""
    return time.monotonic() - time.thread_time()


def _take(jobs: Iterator[_Job], most: int) -> list[_Job]:
    taken = []
    for job in jobs:
        taken.append(job)
        if job.is_urgent or len(taken) == most:
            break
    return taken


def _needs_parser(block: Block) -> bool:
    return not block.sentences or block.sentences[0].words[0].head is None
