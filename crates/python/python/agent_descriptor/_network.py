"""Requests to operators and registries, under the same address policy as the command's."""

import json
from collections.abc import Mapping, Sequence

from . import _native
from ._call import ANY, JsonFile, Unpinned, as_bytes, as_file, pin
from ._hits import Hit, Hits
from ._types import Edition, ListingReport, Report


def fetch(
    url: str | None = None,
    *,
    registry: str | None = None,
    subject: str | Unpinned = ANY,
    digest: str | Unpinned = ANY,
    allow_unsigned: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    allow_private: bool = False,
    timeout: float | None = None,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
) -> bytes:
    """Fetch a Descriptor, and return its exact bytes once it conforms and its signature holds.

    Args:
        url: The operator's copy: a URL or a domain. A card's or a manifest's pointer is followed.
        registry: A registry's URL. Beside `url`, the two must serve the same bytes.
        subject: The public key that must be the subject's.
        digest: The digest that the bytes must have. Such a copy needs no signature.
        allow_unsigned: Whether to take a copy without a signature, which proves nothing.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest body that is read. The default is 1 MiB.
        allow_private: Whether plain HTTP, and loopback and private addresses, may be reached.
            A registry on loopback can always be.
        timeout: How many seconds one request may take. The default is 10.
        headers: More headers, which go only to the origins that you name here.
        proxy: An HTTP proxy's URL. It looks up names out of the address policy's sight.

    Raises:
        RefusedError: What was served does not conform or is not what was asked for, or the key is
            revoked.
        NetworkError: Nothing usable was served, or the address policy forbids the address.
        TypeError: `subject` or `digest` is None.
        ValueError: An argument is not valid.

    """
    client = new_client(
        allow_private, timeout, headers, proxy, edition=edition, max_bytes=max_bytes
    )
    descriptor, _ = client.fetch(
        url=url,
        registry=registry,
        subject=pin("subject", subject),
        digest=pin("digest", digest),
        allow_unsigned=allow_unsigned,
    )
    return descriptor


def fetch_listing(
    url: str | None = None,
    *,
    registry: str | None = None,
    subject: str | Unpinned = ANY,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    allow_private: bool = False,
    timeout: float | None = None,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
) -> ListingReport:
    """Fetch an agent's Descriptor and listing, verify both, and say where the agent is called.

    If the agent has no listing, `status` is `None` and there are no `endpoints`. The options and
    the exceptions are those of `fetch`.
    """
    client = new_client(
        allow_private, timeout, headers, proxy, edition=edition, max_bytes=max_bytes
    )
    _, report = client.fetch(
        url=url,
        registry=registry,
        subject=pin("subject", subject),
        digest=None,
        allow_unsigned=False,
    )
    return ListingReport(json.loads(report))


def fetch_card(
    url: str,
    *,
    allow_private: bool = False,
    timeout: float | None = None,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
) -> bytes:
    """Fetch the A2A card at a URL or a domain, unchecked. `drift` holds it to its Descriptor.

    The options and the exceptions are those of `fetch`.
    """
    return new_client(allow_private, timeout, headers, proxy).fetch_card(url)


def search(
    words: str | None = None,
    *,
    registry: str,
    requirements: JsonFile | None = None,
    accepts: str | Sequence[str] = (),
    produces: str | Sequence[str] = (),
    promise: str | Sequence[str] = (),
    compliance: str | Sequence[str] = (),
    scope: str | Sequence[str] = (),
    handle: str | None = None,
    retired: bool = False,
    limit: int | None = None,
    allow_unsigned: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    allow_private: bool = False,
    timeout: float | None = None,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
) -> Hits:
    """Find the agents of a registry that pass every filter, the best fit for the words first.

    Each result is fetched, verified and held to the search again. The registry can still leave an
    agent out, or list an earlier version.

    Args:
        words: What you need, in your own words; or an agent's key, handle or name.
        registry: The registry's URL.
        requirements: What the agent must meet, as for `meets`.
        accepts: Kinds or media types that one offering takes.
        produces: Kinds or media types that the same offering returns.
        promise: Promises that the agent makes, such as `no_training`.
        compliance: Standards that the agent claims, such as `soc2`.
        scope: An offering's scope. Words and kinds find no open-ended offering without it.
        handle: The handle that the agent claims.
        retired: Whether to find agents that have retired too.
        limit: The most agents to return. Each takes two requests.
        allow_unsigned: Whether to list Descriptors without a signature, which prove nothing.
        edition: As for `fetch`.
        max_bytes: As for `fetch`.
        allow_private: As for `fetch`.
        timeout: As for `fetch`.
        headers: As for `fetch`.
        proxy: As for `fetch`.

    Raises:
        RefusedError: The requirements are not valid.
        NetworkError: The registry gave no results, or the address policy forbids its address.
        ValueError: Another argument is not valid.

    """
    given = {
        "q": words or (),
        "accepts": accepts,
        "produces": produces,
        "promise": promise,
        "compliance": compliance,
        "scope": scope,
        "handle": () if handle is None else handle,
        "retired": "true" if retired else (),
    }
    filters = [
        (name, value)
        for name, values in given.items()
        for value in ([values] if isinstance(values, str) else values)
    ]
    file = as_file(requirements)
    client = new_client(
        allow_private, timeout, headers, proxy, edition=edition, max_bytes=max_bytes
    )
    hits, left_out = client.search(
        registry=registry,
        filters=filters,
        requirements=None if file is None else as_bytes("requirements", file),
        limit=limit,
        allow_unsigned=allow_unsigned,
    )
    for hit in hits:
        hit["listing"] = ListingReport(json.loads(hit["listing"]))
    return Hits((Hit(**hit) for hit in hits), (Report(json.loads(one)) for one in left_out))


def new_client(
    allow_private: bool,  # noqa: FBT001
    timeout: float | None,
    headers: Mapping[str, str] | None,
    proxy: str | None,
    *,
    edition: Edition | None = None,
    max_bytes: int | None = None,
) -> _native.Client:
    """Return a client that holds every request to these options."""
    return _native.Client(
        allow_private=allow_private,
        timeout=timeout,
        headers=list((headers or {}).items()),
        proxy=proxy,
        edition=edition,
        max_bytes=max_bytes,
    )
