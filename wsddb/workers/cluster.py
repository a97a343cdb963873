"""Workers on a Dask cluster. Each is sent the vocabulary once, and finds its own models."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version

from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker
from distributed.comm import get_address_host_port

from wsddb.analysis.analyser import ANALYSER_VERSION, Analyser
from wsddb.analysis.vocabulary import Vocabulary
from wsddb.document import Block
from wsddb.encoder.model import Manifest
from wsddb.encoder.preparing import prepare
from wsddb.errors import WsddbError
from wsddb.resources import parser_model

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 5
"""After so long without a result, the workers are counted again."""

log = logging.getLogger(__name__)


class DaskCluster:
    """Dask gives a dead worker's jobs to the others, and the vocabulary to any that join."""

    def __init__(self, vocabulary: Vocabulary, address: str) -> None:
        self._address = address
        self._submitted = 0
        self.size = 1
        try:
            get_address_host_port(address)
        except ValueError:
            raise WsddbError(
                f"{address!r} is not a Dask scheduler's address, such as tcp://10.0.0.1:8786"
            ) from None
        with self._own_errors():
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            with self._own_errors():
                resident = _Resident(vocabulary)
                self._resident = resident.name
                self._client.register_plugin(resident)
                self._count_workers()
        except BaseException:
            self.close()
            raise

    def submit(self, name: str, blocks: list[Block]) -> Callable[[], list[Block]]:
        self._submitted += 1
        with self._own_errors():
            if self._submitted % 100 == 0:
                self._count_workers()
            order = _Order(self._resident, blocks)
            future = self._client.submit(_prepare, order, pure=False, priority=-self._submitted)
        return partial(self._result, future, name)

    def close(self) -> None:
        self._client.close()

    def _result(self, future: Future, name: str) -> list[Block]:
        has_said_it_waits = False
        with self._own_errors(name):
            while True:
                try:
                    delivery: _Delivery = future.result(PATIENCE_SECONDS)
                    return delivery.blocks
                except TimeoutError:
                    # A finished job times out too, while it is fetched from a dying worker.
                    if future.status == "error":
                        raise
                if not self._count_workers() and not has_said_it_waits:
                    log.warning("Waiting for a worker to join the cluster at %s.", self._address)
                    has_said_it_waits = True

    def _count_workers(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        self.size = max(threads, 1)
        return threads

    @contextmanager
    def _own_errors(self, job: str = "its start") -> Iterator[None]:
        cluster = f"the Dask cluster at {self._address}"
        try:
            yield
        except WsddbError as error:
            raise WsddbError(f"on a worker of {cluster}: {error}") from None
        except KilledWorker:
            cause = f"workers of {cluster} keep dying at {job}; give them more memory"
            raise WsddbError(cause) from None
        except (OSError, CancelledError):
            raise WsddbError(f"cannot reach {cluster}; is `dask scheduler` running?") from None
        except Exception as error:  # Dask raises plain exceptions, and passes on remote ones.
            cause = str(error).strip().partition("\n")[0]
            raise WsddbError(
                f"{cluster} failed ({type(error).__name__}: {cause}); check the address, and that "
                "the scheduler and every worker have the same wsddb and Dask as this machine"
            ) from error


class _Resident(WorkerPlugin):
    """Stays on the workers, so that the next run finds the models loaded."""

    idempotent = True

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.version = vocabulary, _version()
        entries = [sorted(some.items()) for some in vocabulary.entries.values()]
        self.name = "wsddb-" + hashlib.sha256(ascii((self.version, entries)).encode()).hexdigest()

    @cached_property
    def analyser(self) -> Analyser:
        if self.version != _version():
            raise WsddbError(f"it has {_version()}, not {self.version}; install the same on all")
        return Analyser(self.vocabulary, parser_model())


# Dask searches plain lists for tasks and takes them apart, but leaves these whole.


@dataclass(repr=False)
class _Order:
    resident: str
    blocks: list[Block]


@dataclass(repr=False)
class _Delivery:
    blocks: list[Block]


def _prepare(order: _Order) -> _Delivery:
    resident = get_worker().plugins[order.resident]
    assert isinstance(resident, _Resident)
    if any(block.needs_vectors for block in order.blocks):
        prepare()
    return _Delivery(resident.analyser(order.blocks))


def _version() -> str:
    return f"wsddb {version('wsddb')} ({ANALYSER_VERSION}, {Manifest.read().identity})"
