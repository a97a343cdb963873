"""Progress bars and messages, on standard error."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wsddb.formats import printable
from wsddb.locations import hide_passwords
from wsddb.progress import Progress


class ConsoleProgress(Progress):
    @contextmanager
    def task(
        self, title: str, total: int | None = None, unit: str = ""
    ) -> Iterator[Callable[[int], object]]:
        from tqdm import tqdm

        with tqdm(
            desc=printable(title),
            total=total,
            unit=f" {unit}",
            unit_scale=total is None or total > 1000,
            delay=1,
            mininterval=0.2 if sys.stderr.isatty() else 10,  # a log need not grow so fast
        ) as bar:
            yield bar.update

    def note(self, message: str) -> None:
        say(message)


class ConsoleLog(logging.Handler):
    """For what the library says while it waits or recovers."""

    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        with tqdm.external_write_mode(sys.stderr):
            say(record.getMessage())


def say(message: str) -> None:
    print(printable(hide_passwords(message)), file=sys.stderr)


def complain(error: Exception | str) -> None:
    say(f"wsddb: {error}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
