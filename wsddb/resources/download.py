"""Verified downloads."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import Path

from wsddb.resources.cache import SourceError, Workspace

TIMEOUT = (4.0, 30.0)
"""Seconds to wait for a connection, and then for each piece of the answer."""

BACKOFF = 1.0
"""A busy server is asked again at once, and then after 2, 4 and 8 times as many seconds."""


def download(url: str, checksum: str, size: int | None, workspace: Workspace) -> Path:
    """Fetch a file whose checksum is `algorithm:hex`, unless an earlier run already did."""
    file = workspace.downloads / url.rpartition("/")[2]
    if file.exists() and has_checksum(file, checksum):
        return file
    file.parent.mkdir(exist_ok=True)
    task = workspace.progress.task(f"Downloading {file.name}", size, "B")
    with task as advance, file.open("wb") as out:
        for chunk in stream(url):
            advance(out.write(chunk))
    if not has_checksum(file, checksum):
        file.unlink()
        raise SourceError(f"{file.name} does not match its checksum")
    return file


def has_checksum(file: Path, checksum: str) -> bool:
    algorithm, _, expected = checksum.partition(":")
    with file.open("rb") as content:
        return hashlib.file_digest(content, algorithm).hexdigest() == expected


def stream(url: str) -> Iterator[bytes]:
    import requests
    from requests.adapters import HTTPAdapter, Retry

    retry = Retry(
        total=4,
        connect=0,  # a host that cannot be reached is most likely blocked
        read=1,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=BACKOFF,
        respect_retry_after_header=False,  # it may ask for hours
        raise_on_status=False,
    )
    # The library's own messages are long, and may quote a proxy's or a mirror's password.
    try:
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            with session.get(url, stream=True, timeout=TIMEOUT) as answer:
                if not answer.ok:
                    raise SourceError(f"the server answered with HTTP status {answer.status_code}")
                yield from answer.iter_content(1 << 18)
    except requests.exceptions.SSLError:
        raise SourceError("its certificate is not trusted (see REQUESTS_CA_BUNDLE)") from None
    except requests.RequestException as error:
        raise SourceError(f"the connection failed ({type(error).__name__})") from None
    except OSError as error:  # REQUESTS_CA_BUNDLE names no file
        raise SourceError(str(error)) from None
