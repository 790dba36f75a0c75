"""Opens the port, and serves the app on it until interrupted."""

import errno
import ipaddress
import secrets
import socket
import threading
import webbrowser

import uvicorn
from starlette.types import ASGIApp

from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError


def listen(host: str, port: int) -> socket.socket:
    """Binds here and not in uvicorn, so that a failure is one line and the address is known before serving."""
    if not host.strip():
        raise BadValueError("--host is empty; give an address, such as 127.0.0.1")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"port {port} is in use; choose another with --port, or any free one with --port 0") from None
        raise OSError(f"cannot listen on {shown(host)}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or every answer waits 40 ms for its body
    return listener


def token_for(listener: socket.socket) -> str | None:
    """A fresh one, unless only this computer can reach the port."""
    return None if ipaddress.ip_address(listener.getsockname()[0]).is_loopback else secrets.token_hex(16)


def run(app: ASGIApp, listener: socket.socket, token: str | None, *, opens_browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    name = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    url = f"http://{name}:{port}/" + (f"?token={token}" if token else "")
    print(f"The table is at {url} (Ctrl+C closes it)", flush=True)
    if address.is_unspecified:
        print("On another device, put this computer's address in place of localhost.", flush=True)
    if opens_browser:  # in a thread, because a terminal's browser does not return until it is closed
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    # Its own `log_config` would close every log handler of the process.
    config = uvicorn.Config(app, log_config=None, log_level="warning", lifespan="off", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
