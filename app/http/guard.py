"""What every request passes first: the token, the limit on its size, and the headers that protect the answer."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 10_000_000
TOO_LARGE = f"A body may have up to {LARGEST_BODY:,} bytes. Send it in parts, or load a file with `learngraph etl`."
NO_TOKEN = "Send the header `Authorization: Bearer TOKEN`, with the token that `learngraph serve` printed or was given."
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
DOCS_POLICY = f"{POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
HEADERS = {"cache-control": "no-store", "referrer-policy": "no-referrer", "x-content-type-options": "nosniff"}


@dataclass
class Guard:
    """All data is under /api. The page and the documentation hold none, and ask for the token themselves."""

    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > LARGEST_BODY:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = DOCS_POLICY if scope["path"] == "/docs" else POLICY
                MutableHeaders(scope=message).update(HEADERS | {"content-security-policy": policy})
            await send(message)

        is_refused = scope["path"].startswith("/api") and not self._has_token(Headers(scope=scope))
        app = JSONResponse({"detail": NO_TOKEN}, 401, {"www-authenticate": "Bearer"}) if is_refused else self.app
        return await app(scope, limited, protected)

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), self.token.encode())
