"""Builds the folder that an operator publishes."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from . import _native
from ._call import ANY, Document, JsonFile, Unpinned, as_bytes, as_file, each, pin
from ._network import new_client
from ._types import A2aVersion, ActsFor, DiffReport, Edition, Report


@dataclass(frozen=True, kw_only=True)
class Built:
    """What a build wrote."""

    descriptor: bytes = field(repr=False)
    """The exact bytes of the Descriptor that the site now serves."""
    digest: str
    """Their digest."""
    subject: str
    """The agent's public key."""
    report: Report
    """The warnings about the Descriptor and the derived files."""
    differences: list[DiffReport]
    """How it differs from the published version. It is empty for a first release."""
    notes: list[str]
    """What the build took over or left out."""


def build(
    descriptor: Document,
    deployment: JsonFile,
    out: str | os.PathLike[str],
    *,
    seed: str | None = None,
    subject: str | Unpinned = ANY,
    handle: str | None = None,
    acts_for: ActsFor | None = None,
    organization_name: str | None = None,
    previous: str | os.PathLike[str] | None = None,
    previous_live: bool = False,
    no_previous: bool = False,
    allow_first_release: bool = False,
    allow_unsigned: bool = False,
    allow_rollback: bool = False,
    allow_handle_change: bool = False,
    deny_breaking: bool = False,
    allow_major: bool = False,
    deny_warnings: bool = False,
    a2a_version: A2aVersion | None = None,
    sources: Iterable[Document] = (),
    now: datetime | str | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    allow_private: bool = False,
    timeout: float | None = None,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
) -> Built:
    """Write the site that `agent-descriptor build` writes, or change nothing.

    If `out` has no history, it is taken from the live site that the deployment names.

    Args:
        descriptor: A draft, which needs `seed`, or a bound Descriptor.
        deployment: Where the agent is reached.
        out: The folder to publish. No file in it may hold a seed.
        seed: The secret key that signs the Descriptor and the card.
        subject: The agent's public key. Any other is refused.
        handle: The name that the agent goes by. None can be added after the first release.
        acts_for: Whom the agent works for. Edition 0.42 needs it.
        organization_name: The organization that it works for.
        previous: A built folder or a site's URL, to take the published versions from.
        previous_live: Whether the live site must answer even if `out` has a history.
        no_previous: Whether to leave the live site unasked.
        allow_first_release: Whether to go on if the site answers 403, or if `previous` or
            `previous_live` finds nothing.
        allow_unsigned: Whether to take over unsigned versions, and to drop a published signature.
        allow_rollback: Whether an earlier version may take the place of the previous site's.
        allow_handle_change: Whether the handle may differ from the published one.
        deny_breaking: Whether a change that breaks callers stops the build.
        allow_major: Whether such a change is accepted in a new major version.
        deny_warnings: Whether a warning stops the build.
        a2a_version: The card's layout, in place of the deployment's.
        sources: Cards, registration manifests or proposals for the AgentDoc to draw on.
        now: The time to use in place of the clock, with its offset.
        edition: As for `fetch`.
        max_bytes: As for `fetch`.
        allow_private: As for `fetch`.
        timeout: How many seconds to wait for one request, or for another build of `out`.
        headers: More headers for the previous site.
        proxy: As for `fetch`.

    Raises:
        RefusedError: A document has an error, or may not follow what is published.
        NetworkError: The previous site could not be asked.
        SiteError: A file could not be read or written, or the history is not whole.
        TypeError: `subject` is None.
        ValueError: An argument is not valid.

    """
    is_url = isinstance(previous, str) and previous.lower().startswith(("http://", "https://"))
    built = _native.build(
        new_client(allow_private, timeout, headers, proxy, edition=edition, max_bytes=max_bytes),
        {
            "descriptor": as_bytes("descriptor", descriptor),
            "deployment": as_bytes("deployment", as_file(deployment)),
            "out": out,
            "seed": seed,
            "subject": pin("subject", subject),
            "handle": handle,
            "acts_for": acts_for,
            "organization_name": organization_name,
            "previous_folder": None if is_url else previous,
            "previous_url": previous if is_url else None,
            "previous_live": previous_live,
            "no_previous": no_previous,
            "allow_first_release": allow_first_release,
            "allow_unsigned": allow_unsigned,
            "allow_rollback": allow_rollback,
            "allow_handle_change": allow_handle_change,
            "deny_breaking": deny_breaking,
            "allow_major": allow_major,
            "deny_warnings": deny_warnings,
            "a2a_version": a2a_version,
            "sources": [source for _, source in each("sources", sources)],
            "now": now.isoformat() if isinstance(now, datetime) else now,
        },
    )
    built["report"] = Report(json.loads(built["report"]))
    built["differences"] = [DiffReport(json.loads(one)) for one in built["differences"]]
    return Built(**built)
