"""The results of a search."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ._types import Endpoint, ListingReport, ListingStatus, Operator, Report, SignatureState


@dataclass(frozen=True, kw_only=True)
class Hit:
    """An agent whose Descriptor has been fetched and checked, and matches the search.

    All that the Descriptor says is its operator's own word.
    """

    subject: str
    """The agent's public key."""
    digest: str
    """The Descriptor's digest."""
    name: str | None
    """The agent's name."""
    handle: str | None
    """The handle that the agent claims. Anyone can claim any."""
    handle_shared: bool | None
    """Whether another agent claims the same handle, on the registry's word."""
    does: str
    """What the agent does."""
    offerings: list[str]
    """The ids of the offerings that match."""
    matched: list[str]
    """The words of the query that the agent has."""
    by_meaning: bool
    """Whether it has none of them, and the registry's model finds its meaning alike."""
    score: float | None
    """How well the words fit, on the registry's word. It is no rating of the agent."""
    signature: SignatureState
    """`verified`, unless unsigned Descriptors were allowed."""
    descriptor: bytes = field(repr=False)
    """The Descriptor's exact bytes."""
    listing: ListingReport = field(repr=False)
    """All that the agent's listing says, once verified. Without a listing it states nothing."""

    @property
    def endpoints(self) -> list[Endpoint]:
        """Where the agent is called. A private address is among them only with `allow_private`."""
        return self.listing.endpoints or []

    @property
    def sign_in(self) -> list[dict[str, Any]] | None:
        """The ways to sign in, as OpenAPI security schemes. An empty list means none is needed."""
        return self.listing.sign_in

    @property
    def operator(self) -> Operator | None:
        """Who answers for the agent."""
        return self.listing.operator

    @property
    def status(self) -> ListingStatus | None:
        """Whether the agent takes calls. It is `None` without a listing."""
        return self.listing.status


class Hits(list[Hit]):
    """The agents that were found, in the registry's order."""

    left_out: list[Report]
    """A report on each result that was unsigned, could not be fetched or failed its checks."""

    def __init__(self, hits: Iterable[Hit] = (), left_out: Iterable[Report] = ()) -> None:
        super().__init__(hits)
        self.left_out = list(left_out)
