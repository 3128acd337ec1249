"""Building a site."""

import json
import subprocess
import threading
from collections.abc import Iterator
from datetime import datetime, timezone
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import COMMAND, EXAMPLES

import agent_descriptor as ad

DEPLOYMENT = (EXAMPLES / "deployment.json").read_text()
NOW = datetime(2027, 1, 1, tzinfo=timezone.utc)


def files(folder: Path) -> dict[Path, bytes]:
    found = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in found}


def versions(folder: Path) -> list[str]:
    listed = json.loads((folder / "v1/versions.json").read_bytes())["versions"]
    return [version["agent_version"] for version in listed]


@pytest.fixture
def origin(tmp_path: Path) -> Iterator[str]:
    """Serve the folder `live` on loopback."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(tmp_path / "live"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_site_is_the_commands(draft: bytes, key: ad.KeyPair, tmp_path: Path) -> None:
    out = tmp_path / "python"
    facts = json.loads(DEPLOYMENT)
    built = ad.build(draft, facts, out, seed=key.seed, handle="a", a2a_version="0.3", now=NOW)
    line = [COMMAND, "build", "clause-reviewer.json", "--deployment=deployment.json", "--handle=a"]
    line += ["--a2a-version=0.3", f"--now={NOW.isoformat()}", f"--out={tmp_path / 'command'}"]
    subprocess.run(line, cwd=EXAMPLES, env={"AGENT_DESCRIPTOR_SEED": key.seed}, check=True)
    assert files(out) == files(tmp_path / "command")
    assert built.descriptor == (out / ".well-known/agent-descriptor.json").read_bytes()
    assert (built.digest, built.subject) == (ad.digest(built.descriptor), key.public)
    assert (built.report.ok, built.differences) == (True, [])


def test_a_new_folder_takes_the_live_history(
    draft: bytes, key: ad.KeyPair, tmp_path: Path, origin: str
) -> None:
    deployment = DEPLOYMENT.replace("https://clauses.example", origin)
    build = partial(ad.build, deployment=deployment, seed=key.seed, allow_private=True)
    assert "first release" in build(draft, out=tmp_path / "live").notes[0]

    narrower = draft.replace(b"5000000", b"4000000")
    with pytest.raises(ad.RefusedError, match="version-reused"):
        build(narrower, out=tmp_path / "next")
    following = narrower.replace(b"1.2.0", b"1.3.0")
    with pytest.raises(ad.RefusedError, match="breaking-change"):
        build(following, out=tmp_path / "next", deny_breaking=True)
    with pytest.raises(ad.AddressPolicyError, match="no_previous"):
        build(following, out=tmp_path / "next", allow_private=False)
    assert not (tmp_path / "next").exists()

    for name, previous in [("next", None), ("url", origin), ("folder", str(tmp_path / "live"))]:
        built = build(following, out=tmp_path / name, previous=previous)
        assert versions(tmp_path / name) == ["1.2.0", "1.3.0"]
        assert [difference.breaking for difference in built.differences] == [True]
    build(following, out=tmp_path / "anew", no_previous=True)
    assert versions(tmp_path / "anew") == ["1.3.0"]


def test_a_refusal_writes_nothing(draft: bytes, key: ad.KeyPair, tmp_path: Path) -> None:
    build = partial(ad.build, draft, DEPLOYMENT, tmp_path)
    with pytest.raises(ad.RefusedError, match="descriptor-is-draft"):
        build()
    with pytest.raises(ad.RefusedError, match="subject-mismatch"):
        build(seed=key.seed, subject=ad.keygen().public)
    with pytest.raises(TypeError, match="`subject` is None"):
        build(seed=key.seed, subject=None)  # type: ignore[arg-type]
    with pytest.raises(ad.SiteError, match="allow_first_release"):
        build(seed=key.seed, previous=tmp_path / "nowhere")
    with pytest.raises(ValueError, match="only one of"):
        build(seed=key.seed, previous_live=True, no_previous=True)
    with pytest.raises(ValueError, match="`seed` is not valid") as error:
        build(seed=key.seed[:-1])
    assert key.seed[2:20] not in str(error.value)
    (tmp_path / ".env").write_text(f"SEED={key.seed}")
    with pytest.raises(ad.RefusedError, match="key-in-site"):
        build(seed=key.seed)
    assert list(files(tmp_path)) == [Path(".env")]
