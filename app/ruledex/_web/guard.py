"""What holds for every request, ours or Datasette's, so that the site is safe to share."""

import asyncio
import csv
import io
import re
from contextlib import suppress

from ruledex._spreadsheet import as_text
from ruledex._web.exchange import POLICY, App, Message, Receive, Reply, Request, Scope, Send
from ruledex._web.routes import failure
from ruledex._web.views import api
from ruledex_kb import limits

_HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
}
# Datasette's other pages under /-/ are for debugging, and some show paths of the host.
_HIDDEN = re.compile(
    r"/-/(?!(databases|metadata|plugins|settings|versions)(\.json)?$)|/_internal|/rules\.db"
)


def without_base(scope: Scope, base: str) -> Scope:
    """The request as if it were made at the root. A proxy may or may not have cut the sub-path."""
    prefix = base.rstrip("/")
    raw = scope["raw_path"].partition(b"?")[0]
    if not prefix or not (raw + b"/").startswith(base.encode()):
        return scope
    cut = len(prefix)
    return {**scope, "path": scope["path"][cut:] or "/", "raw_path": raw[cut:] or b"/"}


def refusal(request: Request, scope: Scope, cors: bool) -> Reply | None:
    if len(scope["raw_path"]) + len(scope["query_string"]) > limits.URL_CHARACTERS:
        return failure(request, 414, f"An address may have {limits.URL_CHARACTERS:,} characters.")
    if request.method == "OPTIONS" and cors:
        return Reply("", 204, headers={"access-control-allow-headers": "if-none-match"})
    allowed = ("GET", "HEAD", "POST") if request.path == "/sheet" else ("GET", "HEAD")
    if request.method not in allowed:
        reply = failure(request, 405, "This site is read-only.")
        reply.headers["allow"] = ", ".join(allowed)
        return reply
    # Datasette redirects some paths that it does not know, and `//host` would lead off the site.
    if _HIDDEN.match(request.path) or request.path.startswith(("//", "/\\")):
        return failure(request, 404, "There is no page at this address.")
    if request.path == "/rules.csv" and not request.get("sql"):
        return failure(request, 400, "Give the query to export in sql.")
    return None


def guarded(request: Request, send: Send, cors: bool) -> Send:
    """`send`, adding our headers and keeping the cells of a CSV export from running."""
    added = dict(_HEADERS)
    if cors and api.holds(request.path):
        added |= {"access-control-allow-origin": "*", "access-control-expose-headers": "etag"}
    is_csv = False

    async def sending(message: Message) -> None:
        nonlocal is_csv
        if message["type"] == "http.response.start":
            headers = [(name.lower(), value) for name, value in message["headers"]]
            given = {name.decode() for name, _ in headers}
            headers += [(k.encode(), v.encode()) for k, v in added.items() if k not in given]
            message = {**message, "headers": headers}
            # Only a streamed export lacks a length.
            is_csv = request.path.endswith(".csv") and "content-length" not in given
        elif is_csv:
            message = {**message, "body": _inert(message.get("body", b""))}
        await send(message)

    return sending


class _Abandoned(BaseException):
    """Not an Exception, which Datasette would catch and try to send."""


async def while_wanted(app: App, scope: Scope, receive: Receive, send: Send) -> None:
    """Stop an export when its reader has gone. Datasette would write it to the end."""

    async def departure() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    async def sending(message: Message) -> None:
        await asyncio.sleep(0)  # lets the loop see a closed socket, and answer other requests
        if gone.done():
            raise _Abandoned
        await send(message)

    gone = asyncio.create_task(departure())
    with suppress(_Abandoned):
        await app(scope, receive, sending)
    gone.cancel()


def _inert(chunk: bytes) -> bytes:
    """Datasette sends whole rows, one at a time, so a chunk can be read alone."""
    csv.field_size_limit(max(csv.field_size_limit(), len(chunk)))
    out = io.StringIO()
    rows = csv.reader(io.StringIO(chunk.decode(), newline=""))
    csv.writer(out).writerows([as_text(cell) for cell in row] for row in rows)
    return out.getvalue().encode()
