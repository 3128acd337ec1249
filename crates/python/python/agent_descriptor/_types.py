# `cargo xtask codegen` writes this file from schemas/operations.schema.json.
"""The types of arguments and answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypedDict

from ._answer import Answer

Edition: TypeAlias = Literal[
    "0.26",
    "0.42",
    "latest",
]
"""An edition of the standard."""

A2aVersion: TypeAlias = Literal[
    "1.0",
    "0.3",
]
"""The layout of an A2A card."""

ActsFor: TypeAlias = Literal[
    "person",
    "organization",
    "anyone",
]
"""Whom an agent works for."""

Admission: TypeAlias = Literal[
    "open",
    "allowlist",
    "screened",
    "negotiated",
]
"""Who is let in."""

AgentdocFormat: TypeAlias = Literal[
    "json",
    "html",
]
"""The form of an AgentDoc."""

Applicability: TypeAlias = Literal[
    "safe",
    "unsafe",
]
"""Whether a fix may be applied without a look from the document's author."""

Authority: TypeAlias = Literal[
    "reads-files",
    "writes-files",
    "reads-systems",
    "updates-systems",
    "triggers-systems",
    "runs-commands",
    "reaches-network",
    "sends-messages",
    "spends-money",
]
"""Something that an offering may do beyond taking inputs and returning outputs."""

CompletionRole: TypeAlias = Literal[
    "member",
    "value",
]
"""What a completion writes."""

DecidedBy: TypeAlias = Literal[
    "rule",
    "model",
]
"""What holds an agent to a limit."""

DocumentKind: TypeAlias = Literal[
    "descriptor",
    "deployment",
    "listing",
    "revocation",
    "agentdoc",
    "sow",
    "manifest",
    "catalog",
    "server-card",
    "server-json",
    "card",
    "registration",
]
"""The kinds of document that the toolkit reads."""

Grant: TypeAlias = Literal[
    "identity",
    "key",
]
"""What a caller hands over so that the agent can reach an input."""

Interaction: TypeAlias = Literal[
    "service",
    "interactive",
]
"""Whether a person attends the agent."""

KeyHalf: TypeAlias = Literal[
    "seed",
    "public",
]
"""A half of a key."""

Layer: TypeAlias = Literal[
    "author",
    "solution_author",
    "organization",
    "team",
    "person",
    "run",
]
"""Who gives a value, from the furthest to the closest."""

Level: TypeAlias = Literal[
    "allow",
    "warn",
    "deny",
]
"""How the findings of a rule are shown."""

ListingStatus: TypeAlias = Literal[
    "active",
    "retired",
]
"""Whether an agent still takes calls."""

PinVerdict: TypeAlias = Literal[
    "new",
    "unchanged",
    "harmless",
    "changed",
    "unfit",
    "untrusted",
]
"""How what is published stands to a pin."""

Profile: TypeAlias = Literal[
    "chapter",
    "floor",
]
"""What is required of a Descriptor on top of its edition."""

Reason: TypeAlias = Literal[
    "not_declared",
    "not_settable",
    "not_allowed",
    "locked",
]
"""Why a value is refused."""

RefusalCode: TypeAlias = Literal[
    "OFFERING_NOT_FOUND",
    "SCOPE_REFUSED",
]
"""The sort of refusal that an agent gives at its boundary."""

Scope: TypeAlias = Literal[
    "task-specific",
    "open-with-focus",
    "open-ended",
]
"""How widely an offering applies, narrowest first."""

ScopeReason: TypeAlias = Literal[
    "workspace",
    "authority",
    "spend_limit",
]
"""The check at an agent's boundary that a request fails, in the order in which they are made."""

Seal: TypeAlias = Literal[
    "must",
    "should",
    "must_not",
]
"""Whether a sender seals its request."""

Severity: TypeAlias = Literal[
    "note",
    "warning",
    "error",
]
"""How much a finding matters.

The variants are ordered from least to most.
"""

SignatureState: TypeAlias = Literal[
    "verified",
    "unsigned",
    "failed",
    "not_checked",
]
"""What became of a document's signature."""

State: TypeAlias = Literal[
    "draft",
    "bound",
]
"""Whether a Descriptor has a subject."""

SystemAccess: TypeAlias = Literal[
    "read",
    "write",
    "trigger",
]
"""Levels of access to a system, least first."""

Verdict: TypeAlias = Literal[
    "not_met",
    "not_stated",
    "met",
]
"""How one requirement comes out, worst first."""


class Report(Answer):
    """The judgement of one document.

    A command may add members of its own.
    """

    @property
    def path(self) -> str | None:
        """The document's path or URL; `FILE:N` for a line of a stream."""
        value: str | None = self._members.get("path")
        return value

    @property
    def ok(self) -> bool:
        """False when any finding is an error."""
        value: bool = self._members["ok"]
        return value

    def __bool__(self) -> bool:
        return self.ok

    @property
    def state(self) -> State | None:
        """Whether the Descriptor has a subject."""
        value: State | None = self._members.get("state")
        return value

    @property
    def signature(self) -> SignatureState | None:
        """What became of the signature."""
        value: SignatureState | None = self._members.get("signature")
        return value

    @property
    def digest(self) -> str | None:
        """`sha256:` and the hash of the exact bytes."""
        value: str | None = self._members.get("digest")
        return value

    @cached_property
    def findings(self) -> list[Finding]:
        """Everything that was found."""
        value = self._members["findings"]
        return [Finding(item) for item in value]


class Addresses(Answer):
    """The URLs of what an agent publishes."""

    @property
    def descriptor(self) -> str:
        """The current Descriptor."""
        value: str = self._members["descriptor"]
        return value

    @property
    def listing(self) -> str | None:
        """The listing.

        A Descriptor at a path of its own has none.
        """
        value: str | None = self._members["listing"]
        return value

    @property
    def revocation(self) -> str:
        """The revocation."""
        value: str = self._members["revocation"]
        return value

    @property
    def is_a_registry(self) -> bool:
        """Whether they are a registry's, which may be on loopback."""
        value: bool = self._members["is_a_registry"]
        return value


class BoundaryRefusal(Answer):
    """The refusal that the agent would give at its boundary, in the standard's words."""

    @property
    def code(self) -> RefusalCode:
        """The sort of refusal."""
        value: RefusalCode = self._members["code"]
        return value

    @property
    def reason(self) -> ScopeReason | None:
        """The check that failed, unless it is the offering that is unknown."""
        value: ScopeReason | None = self._members.get("reason")
        return value

    @property
    def decided_by(self) -> DecidedBy:
        """Always a rule.

        Whether a request is within a `focus` is for the agent's model to decide.
        """
        value: DecidedBy = self._members["decided_by"]
        return value


class Change(Answer):
    """One difference."""

    @property
    def path(self) -> str:
        """Where it is, by id and name: `offerings[review].inputs[contract].max_bytes`."""
        value: str = self._members["path"]
        return value

    @property
    def old(self) -> Any:
        """The old value, unless it was added."""
        value: Any = self._members.get("old")
        return value

    @property
    def new(self) -> Any:
        """The new value, unless it was removed."""
        value: Any = self._members.get("new")
        return value


class Completion(Answer):
    """One member or value that could be typed."""

    @property
    def label(self) -> str:
        """The name or the value, without quotes."""
        value: str = self._members["label"]
        return value

    @property
    def role(self) -> CompletionRole:
        """Which of the two it is."""
        value: CompletionRole = self._members["role"]
        return value

    @property
    def about(self) -> str:
        """What it means, in Markdown."""
        value: str = self._members["about"]
        return value

    @property
    def text(self) -> str:
        """The text to put in the document."""
        value: str = self._members["text"]
        return value

    @property
    def cursor(self) -> int:
        """The offset in that text at which the author goes on typing."""
        value: int = self._members["cursor"]
        return value


class Completions(Answer):
    """What could be typed at one place."""

    @property
    def start(self) -> int:
        """The offset of the first byte that each item replaces."""
        value: int = self._members["start"]
        return value

    @property
    def end(self) -> int:
        """The offset after the last."""
        value: int = self._members["end"]
        return value

    @cached_property
    def items(self) -> list[Completion]:
        """The choices.

        Required members come first.
        """
        value = self._members["items"]
        return [Completion(item) for item in value]


class ConfigReport(Report):
    """The settings of a run, or why it has none.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @cached_property
    def settings(self) -> dict[str, Resolved] | None:
        """Every declared setting, unless anything was refused."""
        value = self._members.get("settings")
        return None if value is None else {name: Resolved(item) for name, item in value.items()}

    @cached_property
    def refusals(self) -> list[SettingRefusal] | None:
        """Every refusal."""
        value = self._members.get("refusals")
        return None if value is None else [SettingRefusal(item) for item in value]


class CredentialNeed(Answer):
    """A sign-in to a third party's service."""

    @property
    def service(self) -> str:
        """The service's name."""
        value: str = self._members["service"]
        return value

    @property
    def scope(self) -> str | None:
        """The scope, if it is stated."""
        value: str | None = self._members["scope"]
        return value


class _Demand(TypedDict):
    scheme: str
    """The id of an `http` scheme in `access`."""


class Demand(_Demand, total=False):
    """One scheme that a caller must satisfy."""

    scopes: Sequence[str]
    """The scopes that the caller needs under it."""


class DiffReport(Report):
    """How a new version differs from an old one.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @property
    def old_digest(self) -> str | None:
        """The old version's digest.

        The report has the new one's.
        """
        value: str | None = self._members.get("old_digest")
        return value

    @property
    def may_succeed(self) -> bool | None:
        """Whether the new version may replace the old."""
        value: bool | None = self._members.get("may_succeed")
        return value

    @property
    def signature_lost(self) -> bool | None:
        """Whether the old version is signed, and the new one names a subject and is not.

        It then may not succeed.
        """
        value: bool | None = self._members.get("signature_lost")
        return value

    @property
    def breaking(self) -> bool | None:
        """Whether any change may break a caller."""
        value: bool | None = self._members.get("breaking")
        return value

    @property
    def weakened(self) -> bool | None:
        """Whether any declaration is weaker."""
        value: bool | None = self._members.get("weakened")
        return value

    @property
    def unjudged(self) -> list[str] | None:
        """The changed members that are unknown or cannot be read, and the schemas that could not be
        compared.

        While there are any, `false` in the two members above means only "none that is known". What
        is gone has its pointer in the old version.
        """
        value: list[str] | None = self._members.get("unjudged")
        return value

    @property
    def to_review(self) -> list[str] | None:
        """The changed members that are known, and that only a person can judge: a price, say."""
        value: list[str] | None = self._members.get("to_review")
        return value

    @cached_property
    def changes(self) -> list[Change] | None:
        """Everything that differs, apart from layout, order and signatures."""
        value = self._members.get("changes")
        return None if value is None else [Change(item) for item in value]


class DigestAnswer(Answer):
    """The name of some exact bytes."""

    @property
    def digest(self) -> str:
        """`sha256:` and the hash."""
        value: str = self._members["digest"]
        return value


class DriftReport(Report):
    """Where a projection disagrees with its Descriptor.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @property
    def kind(self) -> DocumentKind | None:
        """The kind of projection that was compared."""
        value: DocumentKind | None = self._members.get("kind")
        return value


class Edit(Answer):
    """Puts `text` in the place of some bytes of the document."""

    @property
    def start(self) -> int:
        """The offset of the first byte."""
        value: int = self._members["start"]
        return value

    @property
    def end(self) -> int:
        """The offset after the last.

        It equals `start` where the text is only inserted.
        """
        value: int = self._members["end"]
        return value

    @property
    def text(self) -> str:
        """What stands there afterwards.

        It never repeats a credential.
        """
        value: str = self._members["text"]
        return value


class Endpoint(Answer):
    """One place where an agent is called."""

    @property
    def protocol(self) -> str:
        """`a2a` or `mcp`.

        Skip an endpoint whose protocol you do not know.
        """
        value: str = self._members["protocol"]
        return value

    @property
    def url(self) -> str:
        """Where requests go.

        It is an `http` or `https` URL, except under gRPC or a custom binding.
        """
        value: str = self._members["url"]
        return value

    @property
    def binding(self) -> str | None:
        """How A2A requests are framed, such as `JSONRPC`."""
        value: str | None = self._members.get("binding")
        return value

    @property
    def version(self) -> str | None:
        """The protocol's version."""
        value: str | None = self._members.get("version")
        return value

    @property
    def tenant(self) -> str | None:
        """The tenant that every A2A request must name."""
        value: str | None = self._members.get("tenant")
        return value

    @property
    def security(self) -> list[list[Demand]] | None:
        """What a caller must present: all of any one entry.

        Without it, any one way to sign in.
        """
        value: list[list[Demand]] | None = self._members.get("security")
        return value


class Explanation(Answer):
    """A rule's page."""

    @property
    def text(self) -> str:
        """What the rule finds and why, with an example, in Markdown."""
        value: str = self._members["text"]
        return value


class _FileInput(TypedDict):
    size: int
    """Its size in bytes."""


class FileInput(_FileInput, total=False):
    """A file, known by its size and type alone."""

    media_type: str
    """Its media type."""


class Finding(Answer):
    """One thing that a rule found.

    None of its text repeats a credential.
    """

    @property
    def rule(self) -> str:
        """The rule's stable name."""
        value: str = self._members["rule"]
        return value

    @property
    def severity(self) -> Severity:
        """How much it matters."""
        value: Severity = self._members["severity"]
        return value

    @property
    def section(self) -> str:
        """The section of the specification, or the other standard, that the rule comes from."""
        value: str = self._members["section"]
        return value

    @property
    def document(self) -> str | None:
        """The document's name, where a command reads several."""
        value: str | None = self._members.get("document")
        return value

    @property
    def pointer(self) -> str:
        """An RFC 6901 pointer into that document."""
        value: str = self._members["pointer"]
        return value

    @property
    def line(self) -> int:
        """The line, from 1."""
        value: int = self._members["line"]
        return value

    @property
    def column(self) -> int:
        """The column in characters, from 1."""
        value: int = self._members["column"]
        return value

    @property
    def end_line(self) -> int:
        """The line on which it ends.

        A report that states no end is read as ending where it starts.
        """
        value: int = self._members["end_line"]
        return value

    @property
    def end_column(self) -> int:
        """The column just after its last character."""
        value: int = self._members["end_column"]
        return value

    @cached_property
    def related(self) -> Place | None:
        """A second place, such as the other side of a disagreement."""
        value = self._members.get("related")
        return None if value is None else Place(value)

    @property
    def message(self) -> str:
        """What is wrong.

        The wording may change between releases.
        """
        value: str = self._members["message"]
        return value

    @property
    def help(self) -> str:
        """What to do about it."""
        value: str = self._members["help"]
        return value

    @cached_property
    def fix(self) -> Fix | None:
        """The edits that remedy it, if they are known and were asked for."""
        value = self._members.get("fix")
        return None if value is None else Fix(value)

    @property
    def decides(self) -> bool | None:
        """Whether it decides conformance.

        It is stated only where the rule and the severity imply otherwise.
        """
        value: bool | None = self._members.get("decides")
        return value


class Fix(Answer):
    """The remedy for one finding."""

    @property
    def applicability(self) -> Applicability:
        """Whether it may be applied without a look."""
        value: Applicability = self._members["applicability"]
        return value

    @property
    def message(self) -> str:
        """What it does.

        The wording may change between releases.
        """
        value: str = self._members["message"]
        return value

    @cached_property
    def edits(self) -> list[Edit]:
        """The edits, in order and without overlap.

        They are applied together or not at all.
        """
        value = self._members["edits"]
        return [Edit(item) for item in value]


class FixReport(Report):
    """A document with its fixes applied, and the report on what is left."""

    @property
    def fixed(self) -> int:
        """How many fixes were applied."""
        value: int = self._members["fixed"]
        return value

    @property
    def document(self) -> bytes:
        """The document afterwards."""
        value: bytes = self._members["document"]
        return value


class GrantInput(TypedDict):
    """Something that the agent is given access to."""

    grant: str
    """The mechanism, such as `oauth`, or `identity` or `key`."""


class GrantedInput(Answer):
    """An input that the agent reaches."""

    @property
    def input(self) -> str:
        """The input's name."""
        value: str = self._members["input"]
        return value

    @property
    def via(self) -> list[str]:
        """The mechanisms that the operator accepts.

        Empty when they are not stated.
        """
        value: list[str] = self._members["via"]
        return value

    @property
    def access(self) -> SystemAccess | None:
        """What the agent does with it, if that is stated."""
        value: SystemAccess | None = self._members.get("access")
        return value

    @property
    def grant(self) -> Grant | None:
        """What the caller hands over, if that is stated."""
        value: Grant | None = self._members.get("grant")
        return value

    @property
    def provider(self) -> str | None:
        """The product that holds it, if that is stated."""
        value: str | None = self._members.get("provider")
        return value


class Hover(Answer):
    """What a name or a value means."""

    @property
    def start(self) -> int:
        """The offset of the first byte of that name or value."""
        value: int = self._members["start"]
        return value

    @property
    def end(self) -> int:
        """The offset after the last."""
        value: int = self._members["end"]
        return value

    @property
    def text(self) -> str:
        """The explanation, in Markdown.

        It repeats nothing from the document.
        """
        value: str = self._members["text"]
        return value


class Hovered(Answer):
    """What is at a place in a document."""

    @cached_property
    def member(self) -> Hover | None:
        """It is absent where there is no known member."""
        value = self._members.get("member")
        return None if value is None else Hover(value)


class Imported(Report):
    """What was made from a card, and a report of what its operator should confirm."""

    @property
    def document(self) -> bytes:
        """The draft."""
        value: bytes = self._members["document"]
        return value

    @property
    def deployment(self) -> bytes | None:
        """The deployment file, if it was asked for."""
        value: bytes | None = self._members.get("deployment")
        return value


class KeyAnswer(Answer):
    """Whether some text is a key, and which."""

    @property
    def valid(self) -> bool:
        """Whether it is one."""
        value: bool = self._members["valid"]
        return value

    def __bool__(self) -> bool:
        return self.valid

    @property
    def public(self) -> str | None:
        """The public half, as an nkey."""
        value: str | None = self._members.get("public")
        return value

    @property
    def hex(self) -> str | None:
        """The public half's 32 bytes, in hexadecimal."""
        value: str | None = self._members.get("hex")
        return value


class KeyPair(Answer):
    """An agent's key."""

    _SECRETS = ("seed",)

    @property
    def seed(self) -> str:
        """The secret half, which starts with `SU`."""
        value: str = self._members["seed"]
        return value

    @property
    def public(self) -> str:
        """The public half, which starts with `U`."""
        value: str = self._members["public"]
        return value


class KindAnswer(Answer):
    """Whether some text is a kind, and how it travels."""

    @property
    def valid(self) -> bool:
        """Whether it is one."""
        value: bool = self._members["valid"]
        return value

    def __bool__(self) -> bool:
        return self.valid

    @property
    def mode(self) -> str | None:
        """The media type in which it travels, or `null`."""
        value: str | None = self._members["mode"]
        return value


class ListingReport(Report):
    """Where an agent is called, by its signed listing.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @property
    def status(self) -> ListingStatus | None:
        """Whether the agent takes calls.

        It is unknown without a listing.
        """
        value: ListingStatus | None = self._members.get("status")
        return value

    @cached_property
    def endpoints(self) -> list[Endpoint] | None:
        """Where requests go, the preferred endpoint of each protocol first."""
        value = self._members.get("endpoints")
        return None if value is None else [Endpoint(item) for item in value]

    @property
    def sign_in(self) -> list[dict[str, Any]] | None:
        """The ways to sign in, as OpenAPI security schemes.

        Any one will do, and an empty list says that none is needed.
        """
        value: list[dict[str, Any]] | None = self._members.get("sign_in")
        return value

    @property
    def admission(self) -> Admission | None:
        """Who is let in."""
        value: Admission | None = self._members.get("admission")
        return value

    @cached_property
    def operator(self) -> Operator | None:
        """Who answers for the agent."""
        value = self._members.get("operator")
        return None if value is None else Operator(value)

    @property
    def site(self) -> str | None:
        """The site that serves the Descriptor."""
        value: str | None = self._members.get("site")
        return value

    @property
    def retires_on(self) -> str | None:
        """The agent's last day."""
        value: str | None = self._members.get("retires_on")
        return value

    @property
    def replaced_by(self) -> str | None:
        """The agent or endpoint that takes its place."""
        value: str | None = self._members.get("replaced_by")
        return value

    @property
    def listing_sequence(self) -> int | None:
        """The sequence of the listing that says all this."""
        value: int | None = self._members.get("listing_sequence")
        return value

    @property
    def listing_out_of_date(self) -> bool | None:
        """Whether that listing names another version of the Descriptor."""
        value: bool | None = self._members.get("listing_out_of_date")
        return value


class MeetsReport(Report):
    """Whether an agent meets every requirement.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @cached_property
    def requirements(self) -> list[Requirement] | None:
        """In a fixed order."""
        value = self._members.get("requirements")
        return None if value is None else [Requirement(item) for item in value]

    @property
    def offerings(self) -> list[str] | None:
        """The ids of the offerings that meet all that is required of an offering."""
        value: list[str] | None = self._members.get("offerings")
        return value


class Operator(Answer):
    """Who answers for the agent."""

    @property
    def name(self) -> str | None:
        """The organization's or person's name."""
        value: str | None = self._members.get("name")
        return value

    @property
    def url(self) -> WebUrl | None:
        """Their site."""
        value: WebUrl | None = self._members.get("url")
        return value

    @property
    def contact(self) -> str | None:
        """Where to escalate a problem."""
        value: str | None = self._members.get("contact")
        return value


class PinReport(Report):
    """Whether a pinned agent can still be relied on.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @property
    def verdict(self) -> PinVerdict | None:
        """How what is published stands to the pin."""
        value: PinVerdict | None = self._members.get("verdict")
        return value

    @property
    def subject(self) -> str | None:
        """The agent's key, if it is known."""
        value: str | None = self._members.get("subject")
        return value

    @property
    def pinned_version(self) -> str | None:
        """The `agent_version` that is pinned."""
        value: str | None = self._members.get("pinned_version")
        return value

    @property
    def agent_version(self) -> str | None:
        """The `agent_version` that is published, if it can be trusted."""
        value: str | None = self._members.get("agent_version")
        return value

    @property
    def status(self) -> ListingStatus | None:
        """Whether the agent takes calls.

        It is unknown without a listing.
        """
        value: ListingStatus | None = self._members.get("status")
        return value

    @cached_property
    def endpoints(self) -> list[Endpoint] | None:
        """Where requests go, the preferred endpoint of each protocol first."""
        value = self._members.get("endpoints")
        return None if value is None else [Endpoint(item) for item in value]

    @property
    def sign_in(self) -> list[dict[str, Any]] | None:
        """The ways to sign in, as OpenAPI security schemes.

        Any one will do, and an empty list says that none is needed.
        """
        value: list[dict[str, Any]] | None = self._members.get("sign_in")
        return value

    @property
    def admission(self) -> Admission | None:
        """Who is let in."""
        value: Admission | None = self._members.get("admission")
        return value

    @cached_property
    def operator(self) -> Operator | None:
        """Who answers for the agent."""
        value = self._members.get("operator")
        return None if value is None else Operator(value)

    @property
    def site(self) -> str | None:
        """The site that serves the Descriptor."""
        value: str | None = self._members.get("site")
        return value

    @property
    def retires_on(self) -> str | None:
        """The agent's last day."""
        value: str | None = self._members.get("retires_on")
        return value

    @property
    def replaced_by(self) -> str | None:
        """The agent or endpoint that takes its place."""
        value: str | None = self._members.get("replaced_by")
        return value

    @property
    def listing_sequence(self) -> int | None:
        """The sequence of the listing that says all this."""
        value: int | None = self._members.get("listing_sequence")
        return value

    @property
    def listing_out_of_date(self) -> bool | None:
        """Whether that listing names another version of the Descriptor."""
        value: bool | None = self._members.get("listing_out_of_date")
        return value

    @property
    def lock(self) -> str | None:
        """The text of the lock file with this pin in it.

        It is given for a `name` with a `url` or a `registry`, unless a person must look.
        """
        value: str | None = self._members.get("lock")
        return value


class Place(Answer):
    """A place in a document."""

    @property
    def document(self) -> str | None:
        """The document's name, where a command reads several."""
        value: str | None = self._members.get("document")
        return value

    @property
    def pointer(self) -> str:
        """An RFC 6901 pointer into that document."""
        value: str = self._members["pointer"]
        return value

    @property
    def line(self) -> int:
        """The line, from 1."""
        value: int = self._members["line"]
        return value

    @property
    def column(self) -> int:
        """The column in characters, from 1."""
        value: int = self._members["column"]
        return value

    @property
    def end_line(self) -> int:
        """The line on which it ends.

        A report that states no end is read as ending where it starts.
        """
        value: int = self._members["end_line"]
        return value

    @property
    def end_column(self) -> int:
        """The column just after its last character."""
        value: int = self._members["end_column"]
        return value


class PreflightReport(Report):
    """Whether a request fits, and what its sender must know.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @property
    def input_modes(self) -> list[str] | None:
        """The media types that the offering takes."""
        value: list[str] | None = self._members.get("input_modes")
        return value

    @property
    def output_modes(self) -> list[str] | None:
        """The media types that it returns."""
        value: list[str] | None = self._members.get("output_modes")
        return value

    @property
    def seal(self) -> Seal | None:
        """Whether to encrypt the request to the agent."""
        value: Seal | None = self._members.get("seal")
        return value

    @property
    def interaction(self) -> Interaction | None:
        """Whether sending may interrupt a person."""
        value: Interaction | None = self._members.get("interaction")
        return value

    @property
    def assumed(self) -> list[str] | None:
        """The members above that the Descriptor does not state, and that hold the cautious reading.

        Silent modes are read as text, and refuse nothing else.
        """
        value: list[str] | None = self._members.get("assumed")
        return value

    @cached_property
    def credentials(self) -> list[CredentialNeed] | None:
        """The sign-ins that the offering needs."""
        value = self._members.get("credentials")
        return None if value is None else [CredentialNeed(item) for item in value]

    @cached_property
    def grants(self) -> list[GrantedInput] | None:
        """The inputs that are granted rather than sent."""
        value = self._members.get("grants")
        return None if value is None else [GrantedInput(item) for item in value]

    @property
    def required_material(self) -> list[str] | None:
        """The schemas of the organization's material without which a job is refused."""
        value: list[str] | None = self._members.get("required_material")
        return value

    @property
    def scope(self) -> Scope | None:
        """How widely the offering applies.

        Whether a request is within a focus, only the agent's model decides.
        """
        value: Scope | None = self._members.get("scope")
        return value

    @property
    def authority(self) -> list[Authority] | None:
        """All that the offering may do on the way, unless that is not stated."""
        value: list[Authority] | None = self._members.get("authority")
        return value

    @cached_property
    def refusal(self) -> BoundaryRefusal | None:
        """The refusal that the agent would give at its boundary, if any."""
        value = self._members.get("refusal")
        return None if value is None else BoundaryRefusal(value)


class Produced(Report):
    """A document that was produced, and a report of the warnings about it."""

    @property
    def document(self) -> bytes:
        """The document."""
        value: bytes = self._members["document"]
        return value


class PublicKeyAnswer(Answer):
    """A public key, in two forms."""

    @property
    def public(self) -> str:
        """As an nkey, which starts with `U`."""
        value: str = self._members["public"]
        return value

    @property
    def jwks(self) -> str:
        """As the text of the JWK set that verifies the cards which it signs."""
        value: str = self._members["jwks"]
        return value


class QuoteReport(Report):
    """The declared price of a revision.

    The members beyond a plain report's are absent if the question itself was refused.
    """

    @property
    def amount_micro(self) -> int | None:
        """The cost, in millionths of the currency's unit."""
        value: int | None = self._members.get("amount_micro")
        return value

    @property
    def currency(self) -> Currency | None:
        """The currency, unless the cost is 0."""
        value: Currency | None = self._members.get("currency")
        return value

    @property
    def included_left(self) -> int | None:
        """How many included revisions can still be used, this one among them."""
        value: int | None = self._members.get("included_left")
        return value

    @property
    def window_ends(self) -> str | None:
        """The first moment at which none is included any more."""
        value: str | None = self._members.get("window_ends")
        return value


class Reading(Answer):
    """What a Descriptor states."""

    @property
    def document(self) -> dict[str, Any] | None:
        """The members that could be read, with `null` for a lost entry of a list.

        It is `null` itself if the bytes are not a JSON object.
        """
        value: dict[str, Any] | None = self._members["document"]
        return value


class Recognition(Answer):
    """What a document looks like."""

    @property
    def kind(self) -> DocumentKind | None:
        """Its kind.

        It is absent for a Descriptor, and for a document of no known kind.
        """
        value: DocumentKind | None = self._members.get("kind")
        return value


class Requirement(Answer):
    """One requirement, and how it came out."""

    @property
    def requirement(self) -> str:
        """The member of the requirements file, with the entry where it is a list:
        `promises.no_training`.
        """
        value: str = self._members["requirement"]
        return value

    @property
    def result(self) -> Verdict:
        """How it came out."""
        value: Verdict = self._members["result"]
        return value

    @property
    def declared(self) -> str | None:
        """What the agent declares, in words, if anything."""
        value: str | None = self._members.get("declared")
        return value


class Resolved(Answer):
    """One setting of a run."""

    @property
    def value(self) -> SettingValue:
        """The value."""
        value: SettingValue = self._members["value"]
        return value

    @property
    def from_(self) -> Layer:
        """The layer that gave it."""
        value: Layer = self._members["from"]
        return value

    @property
    def locked(self) -> bool | None:
        """Whether a layer locked it."""
        value: bool | None = self._members.get("locked")
        return value

    @property
    def locked_by(self) -> Layer | None:
        """The layer that did."""
        value: Layer | None = self._members.get("locked_by")
        return value

    @property
    def untested(self) -> bool | None:
        """True for a model that its author has not tested."""
        value: bool | None = self._members.get("untested")
        return value


class SettingRefusal(Answer):
    """One value that is refused."""

    @property
    def reason(self) -> Reason:
        """Why."""
        value: Reason = self._members["reason"]
        return value

    @property
    def setting(self) -> str:
        """The setting's name."""
        value: str = self._members["setting"]
        return value

    @property
    def layer(self) -> Layer:
        """The layer at fault."""
        value: Layer = self._members["layer"]
        return value

    @property
    def value(self) -> SettingValue | None:
        """The value, unless the layer gave none or it is a credential."""
        value: SettingValue | None = self._members["value"]
        return value

    @property
    def allowed(self) -> list[SettingValue] | None:
        """The list in force, where there is one."""
        value: list[SettingValue] | None = self._members.get("allowed")
        return value


class SignatureAnswer(Answer):
    """A signature alone."""

    @property
    def sig(self) -> str:
        """The Ed25519 signature, in base64."""
        value: str = self._members["sig"]
        return value


class Validity(Answer):
    """Whether a document fits a schema."""

    @property
    def valid(self) -> bool:
        """Whether it does."""
        value: bool = self._members["valid"]
        return value

    def __bool__(self) -> bool:
        return self.valid


Currency: TypeAlias = str
"""A currency's code."""

Input: TypeAlias = str | FileInput | GrantInput | float | bool | list[Any] | dict[str, Any] | None
"""What a request has for one input: a string, a file or a grant.

An input that has a `json_schema` takes any JSON value.
"""

SettingValue: TypeAlias = Any
"""A setting's value: usually a string, a number, or true or false."""

WebUrl: TypeAlias = str
"""An absolute `http` or `https` URL."""
