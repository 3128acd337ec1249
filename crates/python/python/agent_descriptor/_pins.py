"""Agents that a caller relies on."""

import asyncio
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypedDict

from . import _call, _native, _operations
from ._call import ANY, JsonFile, Unpinned, as_bytes, as_file
from ._errors import ReviewNeededError
from ._network import new_client
from ._types import (
    Edition,
    Endpoint,
    Input,
    MeetsReport,
    PinReport,
    PreflightReport,
    QuoteReport,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Agent:
    """A verified agent about which nobody needs to look."""

    report: PinReport
    """The verdict, any warnings, and all that the listing says."""
    descriptor: bytes = field(repr=False)
    """The exact bytes of its current Descriptor."""
    listing: bytes | None = field(repr=False)
    """The exact bytes of its listing."""
    _settings: Mapping[str, Any] = field(repr=False)

    @property
    def subject(self) -> str:
        """The agent's key."""
        return self.report.subject or ""

    @property
    def endpoints(self) -> Sequence[Endpoint]:
        """The signed endpoints. Those that were pinned come first."""
        return self.report.endpoints or ()

    def endpoint(self, protocol: str) -> Endpoint:
        """Return the preferred endpoint for `a2a` or `mcp`, or raise `LookupError`."""
        for endpoint in self.endpoints:
            if endpoint.protocol == protocol:
                return endpoint
        message = f"the agent lists no {protocol} endpoint; a private one needs `allow_private`"
        raise LookupError(message)

    def preflight(
        self,
        offering: str | None = None,
        inputs: Mapping[str, Input | bytes] | None = None,
        *,
        request: JsonFile | None = None,
    ) -> PreflightReport:
        """Say whether a request fits an offering."""
        return _operations.preflight(
            self.descriptor, offering, inputs, request=request, **self._settings
        )

    def quote(
        self, offering: str, *, delivered: datetime | str, used: int, steps: Sequence[str] = ()
    ) -> QuoteReport:
        """Say what a revision of delivered work costs."""
        return _operations.quote(
            self.descriptor, offering, delivered=delivered, used=used, steps=steps, **self._settings
        )

    def meets(self, requirements: JsonFile, *, handling: JsonFile | None = None) -> MeetsReport:
        """Say whether its declarations meet more requirements than the pin's."""
        return _operations.meets(self.descriptor, requirements, handling=handling, **self._settings)


class _Options(TypedDict, total=False):
    url: str
    registry: str
    subject: str
    requirements: JsonFile
    lock: "str | os.PathLike[str]"
    edition: Edition
    max_bytes: int
    allow_private: bool
    timeout: float
    headers: Mapping[str, str]
    proxy: str


def resolve(name: str | None = None, **options: "Unpack[_Options]") -> Agent:
    """Return the agent that is pinned as `name`, as it is now. Nothing is written.

    Args:
        name: The pin's name. Leave it out to verify the agent at `url`, or in `registry`.
        **options: These, and the options of `fetch` from `edition` on:

            - `url`: The agent's domain or site, or its Descriptor's URL.
            - `registry`: A registry's URL, in place of `url`. It needs a `subject`.
            - `subject`: The public key that must be the subject's.
            - `requirements`: What the agent must meet, in place of the pin's requirements.
            - `lock`: The lock file. The default is `agents.lock` in the working folder.

    Raises:
        ReviewNeededError: A person must look, as when `pin check` exits with 1.
        RefusedError: There is no such pin, or the lock file is damaged.
        NetworkError: The agent's site or registry could not be read.
        OSError: The lock file could not be read.

    """
    if name is not None and (options.get("url") or options.get("registry")):
        message = "give a pin's name or a source; `pin` takes both, and records the agent"
        raise TypeError(message)
    return _judged(name, **options)


def pin(name: str, **options: "Unpack[_Options]") -> Agent:
    """Verify the agent at `url` or in `registry`, record it as `name`, and return it.

    A name that is pinned already is judged against its pin, which moves if the change is harmless.
    The options and the exceptions are those of `resolve`.
    """
    if not (options.get("url") or options.get("registry")):
        message = "give a `url`, or a `registry` with a `subject`"
        raise TypeError(message)
    return _judged(name, **options)


async def resolve_async(name: str | None = None, **options: "Unpack[_Options]") -> Agent:
    """Do as `resolve` does, without blocking the event loop."""
    return await asyncio.to_thread(resolve, name, **options)


async def pin_async(name: str, **options: "Unpack[_Options]") -> Agent:
    """Do as `pin` does, without blocking the event loop."""
    return await asyncio.to_thread(pin, name, **options)


def _judged(
    name: str | None,
    *,
    url: str | None = None,
    registry: str | None = None,
    subject: str | Unpinned = ANY,
    requirements: JsonFile | None = None,
    lock: "str | os.PathLike[str]" = "agents.lock",
    edition: Edition | None = None,
    max_bytes: int | None = None,
    allow_private: bool = False,
    timeout: float | None = None,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
) -> Agent:
    client = new_client(
        allow_private, timeout, headers, proxy, edition=edition, max_bytes=max_bytes
    )
    file = as_file(requirements)
    arguments: dict[str, object] = {
        "name": name,
        "lock": os.fspath(lock),
        "url": url,
        "registry": registry,
        "subject": _call.pin("subject", subject),
        "requirements": None if file is None else as_bytes("requirements", file),
    }
    text, descriptor, listing = _native.resolve(client, arguments)
    report = PinReport(json.loads(text))
    if descriptor is None or not report.ok:
        errors = (finding.message for finding in report.findings if finding.severity == "error")
        message = f"a person must look at {name or 'the agent'}: {'; '.join(errors)}"
        raise ReviewNeededError(message, text)
    settings = {"listing": listing, "edition": edition, "max_bytes": max_bytes}
    return Agent(report, descriptor, listing, settings)
