"""What the tests share. They run against the installed package."""

import signal
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

import agent_descriptor as ad

EXAMPLES = Path(__file__).parents[3] / "docs/examples"
COMMAND = str(Path(sys.executable).with_name("agent-descriptor"))


@pytest.fixture
def draft() -> bytes:
    return (EXAMPLES / "clause-reviewer.json").read_bytes()


@pytest.fixture
def key() -> ad.KeyPair:
    return ad.keygen()


@pytest.fixture
def signed(draft: bytes, key: ad.KeyPair) -> bytes:
    return ad.sign(draft, key.seed, handle="reviewer@clauses.example")


def build_tickets(site: Path, key: ad.KeyPair, *changes: tuple[str, str]) -> None:
    """Build the manual's ticket agent, with these changes to its text."""
    draft = (EXAMPLES / "tickets.json").read_text()
    for old, new in changes:
        draft = draft.replace(old, new)
    deployment = {"mcp": {"endpoint": "https://tickets.example/mcp", "version": "2026-07-28"}}
    ad.build(draft, out=site, deployment=deployment, seed=key.seed)


@dataclass
class Registry:
    """A running `serve`."""

    url: str
    process: "subprocess.Popen[str]"


@pytest.fixture
def registry(tmp_path: Path) -> Iterator[Registry]:
    serve = [COMMAND, "serve", "--listen=127.0.0.1:0"]
    with subprocess.Popen(serve, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        try:
            yield Registry(process.stderr.readline().split()[-1], process)
        finally:
            process.send_signal(signal.SIGTERM)


@pytest.fixture(autouse=True, scope="session")
def _interrupts_reach_children() -> None:
    """Undo what a shell does for a job in the background, which children would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
