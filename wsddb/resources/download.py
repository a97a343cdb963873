"""Verified downloads."""

from __future__ import annotations

import logging
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from wsddb.resources.cache import SourceError, Workspace

# Seconds to wait for a connection, and then for each piece of the answer.
TIMEOUT = (4.0, 30.0)


def download(url: str, checksum: str, size: int | None, workspace: Workspace) -> Path:
    """Fetch a file whose checksum is `algorithm:hex`, unless an earlier run already did."""
    import pooch

    name = url.rpartition("/")[2]

    def transfer(url: str, path: str, _: object) -> None:
        with (
            workspace.progress.task(f"Downloading {name}", size, "B") as advance,
            Path(path).open("wb") as file,
        ):
            _get(url, _CountingFile(file, advance))

    # A killed run leaves the temporary file that pooch was writing.
    for leftover in workspace.downloads.glob("tmp*"):
        leftover.unlink()
    # Its log would repeat the progress bar, and show any password in a mirror's address.
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        return Path(pooch.retrieve(url, checksum, name, workspace.downloads, downloader=transfer))
    except ValueError as error:
        raise SourceError(f"{name} does not match its checksum") from error


def read_url(url: str) -> bytes:
    content = BytesIO()
    _get(url, content)
    return content.getvalue()


def _get(url: str, file: object) -> None:
    import pooch
    import requests

    # The libraries' own messages are long, and may quote a proxy's or a mirror's password.
    try:
        pooch.HTTPDownloader(chunk_size=1 << 18, timeout=TIMEOUT)(url, file, None)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "unknown")
        raise SourceError(f"the server answered with HTTP status {status}") from None
    except requests.exceptions.SSLError:
        raise SourceError("its certificate is not trusted (see REQUESTS_CA_BUNDLE)") from None
    except requests.RequestException as error:
        raise SourceError(f"the connection failed ({type(error).__name__})") from None


class _CountingFile:
    def __init__(self, file: Any, advance: Callable[[int], object]) -> None:
        self.file, self.advance, self.flush = file, advance, file.flush

    def write(self, chunk: bytes) -> None:
        self.file.write(chunk)
        self.advance(len(chunk))
