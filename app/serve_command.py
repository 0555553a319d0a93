"""`learngraph serve`."""

import gc
import logging
import os
import re
import secrets
import socket
from typing import Annotated

import typer
from typer import Option
lazy import uvicorn
lazy from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..progress import log
from .common import connect
from .output import say
lazy from .http.service import create_app

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on. Put a TLS proxy before any other.")] = "127.0.0.1",
    profile_url: Annotated[
        str | None, Option(metavar="TEMPLATE", help="A learner's page on your platform, with {id} for their id.")
    ] = None,
) -> None:
    """Serve the HTTP API and the page for tutors. Both want a token: LEARNGRAPH_TOKEN, or else a new one."""
    given = os.environ.get("LEARNGRAPH_TOKEN", "").strip()
    if not re.fullmatch("[!-~]*", given):
        raise InputError("LEARNGRAPH_TOKEN goes in a header, so it may hold only ASCII, and no spaces.")
    if profile_url and not re.match(r"https?://.*\{id\}", profile_url):
        raise InputError("--profile-url must look like https://moodle.example/user/profile.php?id={id}")
    token = given or secrets.token_urlsafe(32)
    with _listen(host, port) as listener, connect() as graph:
        graph.database.start_unattended()
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # After the #, a browser sends the token to no server and no log. One that was given is never printed.
        say(f"For tutors  {address}/{'' if given else f'#token={token}'}", f"The API     {address}/docs")
        log.setLevel(logging.WARNING)
        logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # a lost connection is told in the answer
        threadpool_limits(1, "blas")  # on matrices this small, more threads only spin
        gc.set_threshold(50_000)
        config = uvicorn.Config(
            create_app(graph, token, profile_url),
            log_level="warning",
            access_log=False,  # it would be a list of learners
            timeout_keep_alive=75,  # longer than most proxies', so that none sends on a connection that is closing
            timeout_graceful_shutdown=10,
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Nothing can listen on {host}, port {port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
