"""Opens the port, and serves the app on it until interrupted."""

import errno
import ipaddress
import socket
import threading
import warnings
import webbrowser

import uvicorn
from starlette.types import ASGIApp

from ohhell_env.plumbing.checks import shown


def listen(host: str, port: int) -> socket.socket:
    """Binds here and not in uvicorn, so that a failure is one line and the address is known before serving."""
    if not host.strip():
        raise ValueError("--host is empty; give an address, such as 127.0.0.1")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"port {port} is in use; choose another with --port, or any free one with --port 0") from None
        raise OSError(f"cannot listen on {shown(host)}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or every answer waits 40 ms for its body
    return listener


def run(app: ASGIApp, listener: socket.socket, *, opens_browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if not address.is_loopback:
        warnings.warn(f"anyone who can reach port {port} of this computer can use the table", stacklevel=1)
    name = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    url = f"http://{name}:{port}/"
    print(f"The table is at {url} (Ctrl+C closes it)", flush=True)
    if opens_browser:  # in a thread, because a terminal's browser does not return until it is closed
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
