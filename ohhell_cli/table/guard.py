"""Keeps other web sites, and other people on the network, away from the table."""

import ipaddress
import re
import secrets
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NEEDS_TOKEN = "this table needs its token; open the whole address that `ohhell serve` printed when it last started"
# Without its viewport, a phone would draw the refusal as on a screen 980 pixels wide.
_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Oh Hell</title>
<h1>Oh Hell</h1>
<p>Sorry, {}.</p>
</html>
"""
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or an upgrade would meet the old page's scripts
}


class Guard:
    """Refuses a foreign Origin, and a foreign Host: a site can point its own name at this computer.

    With a token, it also refuses whoever lacks that. The address brings it once, and a cookie from then on.
    """

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._token = app, token
        self._listens_everywhere = host in ("0.0.0.0", "::")
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        if self._listens_everywhere:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        cookie = f"ohhell-token-{scope['server'][1]}"  # a browser shares its cookies between the ports of a host
        brings_token = self._is_token(request.query_params.get("token"))
        is_admitted = self._token is None or brings_token or self._is_token(request.cookies.get(cookie))
        refusal = self._refusal(request.headers) or (None if is_admitted else _NEEDS_TOKEN)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_RESPONSE_HEADERS)
                if brings_token and not refusal:
                    headers["Set-Cookie"] = f"{cookie}={self._token}; Path=/; HttpOnly; SameSite=Lax"
            await send(message)

        app = self._app
        if refusal:  # the page's script posts, and a person gets
            is_for_script = scope.get("method") == "POST"
            app = JSONResponse({"error": refusal}, 403) if is_for_script else HTMLResponse(_PAGE.format(refusal), 403)
        await app(scope, receive, send_with_headers)

    def _is_token(self, text: str | None) -> bool:
        return bool(self._token and text and text.isascii() and secrets.compare_digest(text, self._token))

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
