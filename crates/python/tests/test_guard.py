"""The guard around a small ASGI app."""

import asyncio
import json
import subprocess
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import httpx
import pytest
from conftest import build_tickets
from redis.asyncio import Redis
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

import agent_descriptor as ad

DESCRIPTOR = ".well-known/agent-descriptor.json"


@pytest.fixture
def site(tmp_path: Path, key: ad.KeyPair) -> Path:
    build_tickets(tmp_path / "site", key, ("600", "3"))
    return tmp_path / "site"


@pytest.fixture
def redis_socket(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    socket = tmp_path_factory.mktemp("redis") / "socket"
    line = ["redis-server", "--port", "0", "--unixsocket", str(socket), "--save", ""]
    with subprocess.Popen(line) as server:
        while not socket.exists() and server.poll() is None:
            time.sleep(0.02)
        yield str(socket)
        server.terminate()


async def echo(scope: Scope, receive: Receive, send: Send) -> None:
    await Response(await Request(scope, receive).body())(scope, receive, send)


def call(ticket: int) -> bytes:
    params = {"name": "close_ticket", "arguments": {"ticket": ticket, "reason": "fixed"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return json.dumps(request).encode()


async def ask(
    app: ASGIApp,
    body: bytes | AsyncIterator[bytes] | None,
    path: str = "mcp",
    address: str = "2001:db8::1",
) -> httpx.Response:
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app, client=(address, 1))) as client:
        method = "GET" if body is None else "POST"
        return await client.request(method, f"https://tickets.example/{path}", content=body)


async def spaces(count: int) -> AsyncIterator[bytes]:
    for _ in range(count):
        yield b" " * 1000


def test_it_serves_the_site_passes_what_fits_and_leaves_the_rest(site: Path) -> None:
    app = ad.guard(echo, site=site)
    assert asyncio.run(ask(app, None, DESCRIPTOR)).content == (site / DESCRIPTOR).read_bytes()
    assert asyncio.run(ask(app, None, "_headers")).content == b""
    assert asyncio.run(ask(app, call(7))).content == call(7)
    assert asyncio.run(ask(app, call(0), "other")).content == call(0)
    assert asyncio.run(ask(app, call(0))).json()["result"]["isError"]
    assert asyncio.run(ask(app, spaces(10**12))).status_code == 413
    moved = ad.guard(echo, site=site, paths=["/other"])
    assert asyncio.run(ask(moved, call(0), "other")).json()["result"]["isError"]


def test_a_changed_site_is_refused_at_the_start(site: Path) -> None:
    (site / DESCRIPTOR).write_text((site / DESCRIPTOR).read_text().replace("stale", "later"))
    with pytest.raises(ad.RefusedError, match="signature"):
        ad.guard(echo, site=site)


def test_in_report_only_mode_everything_arrives_whole(
    site: Path, caplog: pytest.LogCaptureFixture
) -> None:
    app = ad.guard(echo, site=site, report_only=True, max_body_bytes=1500)
    assert asyncio.run(ask(app, call(0))).content == call(0)
    assert asyncio.run(ask(app, spaces(5))).content == b" " * 5000
    assert caplog.text.count("would refuse") == 2


def test_the_app_can_name_the_caller(site: Path) -> None:
    app = ad.guard(echo, site=site, caller=lambda _: "everyone")
    answers = [asyncio.run(ask(app, call(7), address=f"192.0.2.{last}")) for last in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]


async def holds_the_limits(site: Path, counter: ad.Counter) -> None:
    """Two workers share the counter, and the first never answers."""
    has_started = asyncio.Event()

    async def stalled(*_: object) -> None:
        has_started.set()
        await asyncio.Event().wait()

    one, other = (ad.guard(app, site, counter=counter, max_concurrent=1) for app in (stalled, echo))
    running = asyncio.create_task(ask(one, call(7)))
    await has_started.wait()
    assert (await ask(other, call(7))).status_code == 429
    running.cancel()
    await asyncio.wait([running])
    assert [(await ask(other, call(7))).status_code for _ in range(2)] == [200, 200]
    late = await ask(other, call(7), address="2001:db8::2")
    assert late.json()["error"]["data"]["agentmesh_code"] == "RATE_LIMITED"
    assert int(late.headers["retry-after"]) > 3000
    assert (await ask(other, call(7), address="2001:db8:1::1")).status_code == 200
    assert (await ask(other, b'{"method": "ping"}')).status_code == 200


def test_it_counts_in_the_process(site: Path) -> None:
    asyncio.run(holds_the_limits(site, ad.MemoryCounter()))


def test_it_counts_in_redis(site: Path, redis_socket: str) -> None:
    async def run() -> None:
        async with Redis(unix_socket_path=redis_socket) as redis:
            await holds_the_limits(site, ad.RedisCounter(redis))

    asyncio.run(run())
