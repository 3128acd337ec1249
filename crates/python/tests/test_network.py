"""Requests to a registry on loopback."""

import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND, EXAMPLES, Registry

import agent_descriptor as ad


@pytest.fixture
def url(registry: Registry, signed: bytes, key: ad.KeyPair) -> str:
    """Publish the signed Descriptor, and return the registry's URL."""
    line = [COMMAND, "publish", "-", "--no-project", "--registry", registry.url]
    subprocess.run(line, input=signed, env={"AGENT_DESCRIPTOR_SEED": key.seed}, check=True)
    return registry.url


def test_fetch_gives_the_exact_bytes(url: str, signed: bytes, key: ad.KeyPair) -> None:
    assert ad.fetch(registry=url, subject=key.public) == signed
    with pytest.raises(ad.RefusedError, match="subject-mismatch"):
        ad.fetch(registry=url, digest=ad.digest(signed), subject=ad.keygen().public)
    with pytest.raises(ad.StatusError) as missing:
        ad.fetch(registry=url, subject=ad.keygen().public)
    assert missing.value.status == 404


def test_search_gives_checked_descriptors(url: str, signed: bytes, key: ad.KeyPair) -> None:
    hits = ad.search("renewals", registry=url, promise="no_training")
    found = [(hit.subject, hit.offerings, hit.signature, hit.descriptor) for hit in hits]
    assert (found, hits.left_out) == ([(key.public, ["renewals"], "verified", signed)], [])
    assert ad.search(registry=url, requirements={"max_retention_days": 30}) != []
    assert ad.search(registry=url, requirements={"max_retention_days": 7}) == []
    assert ad.search(registry=url, limit=0) == []
    with pytest.raises(ad.RefusedError, match="file-invalid"):
        ad.search(registry=url, requirements={"max_retention": 7})
    with pytest.raises(ValueError, match="`promise`"):
        ad.search(registry=url, promise=["no_trainig"])


def test_a_listing_gives_the_address_until_the_key_is_revoked(
    url: str, signed: bytes, key: ad.KeyPair, tmp_path: Path
) -> None:
    assert ad.fetch_listing(registry=url, subject=key.public).status is None
    deployment = (EXAMPLES / "deployment.json").read_bytes()
    listing = ad.project(signed, "listing", deployment, seed=key.seed).document
    (tmp_path / "listing.json").write_bytes(listing)
    line = [COMMAND, "publish", "-", "--listing", str(tmp_path / "listing.json"), "--registry", url]
    subprocess.run(line, input=signed, env={"AGENT_DESCRIPTOR_SEED": key.seed}, check=True)

    [hit] = ad.search("contract", registry=url)
    assert (hit.status, hit.endpoints[1].url) == ("active", "https://clauses.example/mcp")
    assert hit.operator is not None
    assert hit.operator.contact == "ops@clauses.example"
    assert ad.fetch_listing(registry=url, subject=key.public).endpoints == hit.endpoints
    assert ad.read_listing(signed, listing).sign_in == hit.sign_in

    revoke = [COMMAND, "revoke", "-", "--registry", url]
    subprocess.run(revoke, input=ad.revoke(key.seed), check=True)
    for fetch in (ad.fetch, ad.fetch_listing):
        with pytest.raises(ad.RefusedError, match="key-revoked"):
            fetch(registry=url, subject=key.public)


def test_search_says_what_it_leaves_out(url: str) -> None:
    # The example states no `acts_for`, which the later edition asks of a bound Descriptor.
    hits = ad.search(registry=url, edition="0.42")
    assert (hits, [report.ok for report in hits.left_out]) == ([], [False])


def test_loopback_needs_permission(url: str, signed: bytes) -> None:
    copy = f"{url}/v1/descriptors/{ad.digest(signed).removeprefix('sha256:')}"
    for fetch in (ad.fetch, ad.fetch_card):
        with pytest.raises(ad.AddressPolicyError):
            fetch(copy)
    assert ad.fetch(copy, allow_private=True) == signed
    with pytest.raises(ad.RefusedError, match="no A2A card"):
        ad.fetch_card(copy, allow_private=True)


def test_a_bad_argument_is_named(registry: Registry, key: ad.KeyPair) -> None:
    with pytest.raises(ValueError, match="`subject` is not valid") as error:
        ad.fetch(registry=registry.url, subject=key.seed)
    assert key.seed not in str(error.value)
    with pytest.raises(ValueError, match="`timeout` is not valid"):
        ad.fetch(registry=registry.url, subject=key.public, timeout=float("inf"))
    with pytest.raises(ValueError, match="`subject` or a `digest`"):
        ad.fetch(registry=registry.url)
