"""`resolve` and `pin`, against a site on loopback."""

import asyncio
import subprocess
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import COMMAND, build_tickets

import agent_descriptor as ad


@pytest.fixture
def url(tmp_path: Path, key: ad.KeyPair, monkeypatch: pytest.MonkeyPatch) -> Iterator[str]:
    monkeypatch.chdir(tmp_path)
    build_tickets(Path("site"), key)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_pinned_agent_is_given_until_a_person_must_look(url: str, key: ad.KeyPair) -> None:
    subprocess.run([COMMAND, "pin", "add", "tickets", url, "--allow-private"], check=True)
    before = Path("agents.lock").read_text()
    ad.pin("tickets", url=url, lock="own.lock", allow_private=True)
    assert Path("own.lock").read_text() == before

    build_tickets(Path("site"), key, ("1.0.0", "1.1.0"), ("records why", "notes why"))
    agent = asyncio.run(ad.resolve_async("tickets", allow_private=True))
    assert agent.report.verdict == "harmless"
    assert agent.endpoint("mcp").url == "https://tickets.example/mcp"
    assert agent.preflight("close_ticket", {"ticket": 7, "reason": "fixed"})
    assert not agent.preflight("close_ticket", {"ticket": 0, "reason": "fixed"})
    assert not agent.meets({"promises": ["no_training"]})
    assert not agent.quote("close_ticket", delivered="2026-01-01T00:00:00Z", used=0)
    with pytest.raises(LookupError):
        agent.endpoint("a2a")

    build_tickets(Path("site"), key, ("1.0.0", "1.2.0"), ('"minimum": 1', '"minimum": 5'))
    with pytest.raises(ad.ReviewNeededError, match="a person must look at tickets") as raised:
        ad.pin("tickets", url=url, allow_private=True)
    assert raised.value.report.verdict == "changed"
    assert Path("agents.lock").read_text() == before


def test_each_failure_has_its_own_error(url: str) -> None:
    other = ad.keygen().public
    with pytest.raises(ad.ReviewNeededError, match="subject"):
        ad.resolve(url=url, subject=other, allow_private=True)
    with pytest.raises(TypeError):
        ad.resolve(url=url, subject=None)  # type: ignore[arg-type]
    with pytest.raises(ad.AddressPolicyError):
        ad.resolve(url=url)
    with pytest.raises(ad.NetworkError):
        ad.resolve(url=f"{url}/nobody", allow_private=True)
    with pytest.raises(FileNotFoundError, match=r"agents\.lock"):
        ad.resolve("tickets")
