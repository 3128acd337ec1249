"""The guard for an ASGI app. It reads requests and sends answers; the native module judges."""

import hashlib
import ipaddress
import logging
import os
from collections.abc import Awaitable, Callable, MutableMapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._counters import Counter, MemoryCounter

Scope: TypeAlias = MutableMapping[str, Any]
Message: TypeAlias = MutableMapping[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]
App: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]

_log = logging.getLogger("agent_descriptor.guard")

_FILE_HEADERS = (
    (b"access-control-allow-origin", b"*"),
    (b"cache-control", b"no-cache"),
    (b"x-content-type-options", b"nosniff"),
)


def guard(
    app: App,
    site: "str | os.PathLike[str]",
    *,
    caller: Callable[[Scope], str | None] | None = None,
    counter: Counter | None = None,
    max_concurrent: int | None = None,
    report_only: bool = False,
    paths: Sequence[str] | None = None,
    max_body_bytes: int | None = None,
) -> App:
    """Return `app`, serving its built site and refusing what its Descriptor does not take.

    Args:
        app: Any ASGI app.
        site: The folder that `build` wrote. It is verified and read now.
        caller: Says who makes a request. Without it, or for None, the client's address does.
        counter: Where requests are counted. The default counts in this process.
        max_concurrent: The most requests that one caller may have running.
        report_only: Whether to log what would be refused, and let it through.
        paths: Where the app takes calls, if not at the paths of its endpoints. `*` is every path.
        max_body_bytes: The size of the largest request. The default follows the declared sizes.

    Raises:
        RefusedError: The site is not whole, not signed, or has been changed.

    """
    if isinstance(paths, str):
        message = "`paths` must be a list of paths"
        raise TypeError(message)
    files = _read_site(Path(site))
    needed = [
        (path, body)
        for path, (_, body) in files.items()
        if _native.Guard.is_read_at_the_start(path)
    ]
    judge = _native.Guard(needed, None if paths is None else list(paths), max_body_bytes)
    return _Guarded(
        app=app,
        judge=judge,
        files={judge.site_path + path: file for path, file in files.items()},
        per_hour=None if judge.requests_per_hour is None else int(judge.requests_per_hour),
        caller=caller,
        counter=MemoryCounter() if counter is None else counter,
        max_concurrent=max_concurrent,
        report_only=report_only,
    )


def _read_site(site: Path) -> dict[str, tuple[str, bytes]]:
    """Return the media type and the content of each file that is served, by its path."""
    files = {}
    for file in [*site.iterdir(), *site.glob(".well-known/**/*"), *site.glob("v1/**/*")]:
        path = f"/{file.relative_to(site).as_posix()}"
        if media_type := _native.Guard.served_as(path):
            files[path] = (media_type, file.read_bytes())
    return files


@dataclass(frozen=True, eq=False)
class _Guarded:
    app: App
    judge: _native.Guard
    files: dict[str, tuple[str, bytes]]
    per_hour: int | None
    caller: Callable[[Scope], str | None] | None
    counter: Counter
    max_concurrent: int | None
    report_only: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method = scope["method"].upper() if scope["type"] == "http" else None
        if method in {"GET", "HEAD"} and scope["path"] in self.files:
            media_type, body = self.files[scope["path"]]
            await _answer(send, 200, media_type, body, _FILE_HEADERS, is_head=method == "HEAD")
        elif method == "POST" and (path := self._watched_path(scope)) is not None:
            await self._judge(path, scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def _watched_path(self, scope: Scope) -> str | None:
        """Servers differ in whether a path holds the prefix that the app is mounted at."""
        path, root = scope["path"], scope.get("root_path")
        spellings = (path, root + path, path.removeprefix(root)) if root else (path,)
        return next(filter(self.judge.watches, spellings), None)

    async def _judge(self, path: str, scope: Scope, receive: Receive, send: Send) -> None:
        first = await _read_body(receive, self.judge.max_body_bytes)
        if first is None:
            return
        headers = _header(scope, b"content-type"), _header(scope, b"content-encoding")
        calls, refusal = self.judge.judge(path, *headers, first["body"], None)
        wait = ticket = None
        is_counted = calls and (self.per_hour is not None or self.max_concurrent is not None)
        caller = self._caller(scope) if is_counted else ""
        try:
            if is_counted:
                ticket, wait = await self._admit(caller, calls)
            if wait is not None:
                _, refusal = self.judge.judge(path, *headers, first["body"], wait)
            if refusal is not None:
                status, body, reason = refusal
                if not self.report_only:
                    _log.info("refused a request: %s", reason)
                    retry = [] if wait is None else [(b"retry-after", b"%d" % max(wait, 1))]
                    await _answer(send, status, "application/json", body, retry)
                    return
                _log.warning("would refuse a request: %s", reason)
            await self.app(scope, _replaying(first, receive), send)
        finally:
            if ticket is not None:
                await self.counter.leave(caller, ticket)

    async def _admit(self, caller: str, calls: int) -> tuple[str | None, int | None]:
        """Return the ticket of a running request, and the wait of a caller who is past a limit."""
        ticket = None
        try:
            if self.max_concurrent is not None:
                ticket = await self.counter.enter(caller, self.max_concurrent)
                if ticket is None:
                    return None, 0
            if self.per_hour is not None:
                return ticket, await self.counter.take(caller, calls, self.per_hour) or None
        except Exception:
            if not self.report_only:
                raise
            _log.exception("cannot count a request")
        return ticket, None

    def _caller(self, scope: Scope) -> str:
        name = self.caller and self.caller(scope)
        if name:
            # It may be a token, of any length.
            return hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()
        address: str = (scope.get("client") or ("unknown",))[0]
        return _network(address) if ":" in address else address


def _network(text: str) -> str:
    """Return the first 64 bits of an IPv6 address, since one caller has all that follow."""
    try:
        address = ipaddress.IPv6Address(text)
    except ValueError:
        return "unknown"
    return str(address.ipv4_mapped or address.exploded[:19])


def _header(scope: Scope, name: bytes) -> str:
    values = [value for key, value in scope["headers"] if key.lower() == name]
    return b",".join(values).decode("latin-1")


async def _read_body(receive: Receive, most: int) -> Message | None:
    """Return the body as one message, or as much as passes `most`. None if the client has gone."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        has_more = message.get("more_body", False)
        if not has_more or len(body) > most:
            return {"type": "http.request", "body": bytes(body), "more_body": has_more}
    return None


def _replaying(first: Message, receive: Receive) -> Receive:
    waiting = [first]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


async def _answer(
    send: Send,
    status: int,
    media_type: str,
    body: bytes,
    headers: Sequence[tuple[bytes, bytes]],
    *,
    is_head: bool = False,
) -> None:
    own = [(b"content-type", media_type.encode()), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": [*own, *headers]})
    await send({"type": "http.response.body", "body": b"" if is_head else body})
