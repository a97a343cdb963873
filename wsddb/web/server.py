"""The application, and the socket that it is served on."""

from __future__ import annotations

import mimetypes
import socket
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from wsddb.database import Database
from wsddb.errors import DatabaseError, ResourceError, WsddbError
from wsddb.web import api, workbench
from wsddb.web.guard import Access, Guard

BODY_BYTES = 2_000_000
"""Room for the longest text, even if JSON spells out every character."""

MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Windows' registry may call these plain text, which a browser would not run."""


def create_app(database: Database, access: Access) -> FastAPI:
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(
        title="wsddb",
        version=version("wsddb"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        # Else OpenTelemetry settings meant for other programs would export what users ask.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={WsddbError: _our_error, RequestValidationError: _malformed},
    )
    app.state.database, app.state.access = database, access
    app.include_router(api.router)
    app.include_router(workbench.router)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=BODY_BYTES)
    app.add_middleware(Guard, access=access)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        listening = socket.create_server(address, family=family)
    except OSError as error:
        raise WsddbError(
            f"cannot listen on {host}, port {port}: {error.strerror}; choose with --host and --port"
        ) from None
    # asyncio turns Nagle's delay of 40 ms off only for a socket that names its protocol.
    return socket.socket(family, kind, protocol, listening.detach())


def url_of(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def make_server(app: FastAPI) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))


async def _our_error(_request: Request, error: Any) -> JSONResponse:
    is_ours = isinstance(error, DatabaseError | ResourceError)
    return JSONResponse({"detail": str(error)}, 503 if is_ours else 400)


async def _malformed(_request: Request, error: Any) -> JSONResponse:
    """FastAPI's own answer would send the whole input back."""
    faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    return JSONResponse({"detail": "; ".join(faults).encode(errors="replace").decode()}, 422)
