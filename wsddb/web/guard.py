"""Which requests the server answers.

A page on another site can make a browser send requests here, and can point its own name at this
address. The first shows in the Origin header and the second in the Host header.
"""

from __future__ import annotations

import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


@dataclass(frozen=True)
class Access:
    address: str = "127.0.0.1"
    """What the server listens on."""
    other_names: Sequence[str] = ()
    """More names by which it is reached, as through a proxy."""
    read_only: bool = False

    @property
    def is_private(self) -> bool:
        return _is_loopback(self.address) and not self.other_names

    @property
    def may_write(self) -> bool:
        return self.is_private and not self.read_only

    def knows(self, host: str) -> bool:
        """Whether this Host header names the server."""
        if not (found := _HOST.fullmatch(host)):
            return False
        name = found[1] or found[2]
        if _is_loopback(name) or self.is_private:
            return _is_loopback(name)
        names = (self.address, socket.gethostname(), *self.other_names)
        # Only a name can be pointed elsewhere, so any numeric address will do.
        return _numeric(name) is not None or name in map(str.lower, names)

    def refusal(self, headers: Headers) -> JSONResponse | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self.knows(host):
            return JSONResponse({"detail": "unknown Host; name it with --allow-host"}, 400)
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return JSONResponse({"detail": "requests from other sites are refused"}, 403)
        return None


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        refusal = self._access.refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)


def _numeric(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _numeric(name)
    return address.is_loopback if address else name.lower() == "localhost"
