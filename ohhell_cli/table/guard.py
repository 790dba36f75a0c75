"""Keeps other web sites away from the table."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or an upgrade would meet the old page's scripts
}


class Guard:
    """Refuses a foreign Origin, and a foreign Host: a site can point its own name at this computer."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._listens_everywhere = host in ("0.0.0.0", "::")
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        if self._listens_everywhere:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope))
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return "the request names a foreign Host; use the address that `ohhell serve` printed"
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "the request comes from a foreign Origin"
        return None

    def _is_ours(self, host: str) -> bool:
        # Any port will do, because a tunnel may forward another one.
        name = re.sub(r":\d+$", "", host).removeprefix("[").removesuffix("]")
        return name in self._names or (self._listens_everywhere and _is_address(name))


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
