"""``chesscore web``"""

import errno
import socket
import threading
import webbrowser

import click

from chesscore._io.extras import import_extra


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ValueError(
                f"port {port} is in use; choose another, or --port 0 for any"
            ) from None
        raise ValueError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # Connections inherit it. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


@click.command("web", context_settings={"show_default": True})
@click.option("--port", type=click.IntRange(0, 65535), default=8064, metavar="N")
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets in anyone on your network.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def command(port: int, host: str, no_browser: bool) -> None:
    """Play, watch and inspect games in a browser."""
    uvicorn = import_extra("uvicorn", "web")
    import_extra("starlette", "web")
    from chesscore.cli._site import make_app

    with _listen(host, port) as listener:
        shown = "127.0.0.1" if host in ("0.0.0.0", "") else f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}/"
        click.echo(f"chesscore is at {address} (Ctrl-C to stop)")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        app = make_app(host, lambda: bool(server.should_exit))
        server = uvicorn.Server(
            uvicorn.Config(
                app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=1
            )
        )
        server.run([listener])
