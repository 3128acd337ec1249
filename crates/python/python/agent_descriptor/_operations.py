# `cargo xtask codegen` writes this file from schemas/operations.schema.json.
"""A function for each pure operation."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from ._call import ANY, Document, JsonFile, Unpinned, as_file, as_inputs, call, each, pin
from ._types import (
    A2aVersion,
    ActsFor,
    Addresses,
    AgentdocFormat,
    Completions,
    ConfigReport,
    DiffReport,
    DigestAnswer,
    DocumentKind,
    DriftReport,
    Edition,
    Explanation,
    FixReport,
    Hovered,
    Imported,
    Input,
    KeyAnswer,
    KeyHalf,
    KindAnswer,
    Level,
    ListingReport,
    MeetsReport,
    PinReport,
    PreflightReport,
    Produced,
    Profile,
    PublicKeyAnswer,
    QuoteReport,
    Reading,
    Recognition,
    Report,
    SignatureAnswer,
    Validity,
)


def check(
    document: Document,
    *,
    kind: DocumentKind | None = None,
    profile: Profile | None = None,
    levels: Mapping[str, Level] | None = None,
    list_unknown_members: bool = False,
    jwk: JsonFile | None = None,
    allow_private: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Report:
    """Checks a document.

    A finding carries its fix, if it has one.

    Args:
        document: The document.
        kind: Its kind. The default is a Descriptor.
        profile: What is required of a Descriptor on top of its edition.
        levels: The level of some rules, by name. One that decides conformance cannot be lowered.
        list_unknown_members: Whether each member that a reader will ignore gets a finding.
        jwk: A JWK or a JWK set, against which a card is verified.
        allow_private: Whether a projection may hold a loopback or private address.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "check",
        [
            ("document", document),
            ("jwk", as_file(jwk)),
        ],
        {
            "as": kind,
            "profile": profile,
            "levels": levels,
            "list_unknown_members": list_unknown_members or None,
            "allow_private": allow_private or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Report(answer)


def fix(
    document: Document,
    *,
    kind: DocumentKind | None = None,
    unsafe_fixes: bool = False,
    profile: Profile | None = None,
    levels: Mapping[str, Level] | None = None,
    list_unknown_members: bool = False,
    jwk: JsonFile | None = None,
    allow_private: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> FixReport:
    """Applies the safe fixes to a document, keeping its layout, and checks what is left.

    Args:
        document: The document.
        kind: Its kind. The default is a Descriptor.
        unsafe_fixes: Whether to apply the unsafe fixes too. They may change a claim, or take out a
            signature.
        profile: What is required of a Descriptor on top of its edition.
        levels: The level of some rules, by name. One that decides conformance cannot be lowered.
        list_unknown_members: Whether each member that a reader will ignore gets a finding.
        jwk: A JWK or a JWK set, against which a card is verified.
        allow_private: Whether a projection may hold a loopback or private address.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "fix",
        [
            ("document", document),
            ("jwk", as_file(jwk)),
        ],
        {
            "as": kind,
            "unsafe_fixes": unsafe_fixes or None,
            "profile": profile,
            "levels": levels,
            "list_unknown_members": list_unknown_members or None,
            "allow_private": allow_private or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return FixReport(answer)


def pubkey(
    seed: str | bytes,
) -> PublicKeyAnswer:
    """Gives a seed's public half.

    Args:
        seed: The secret seed.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "pubkey",
        [
            ("seed", seed),
        ],
        {},
    )
    return PublicKeyAnswer(answer)


def parse_key(
    text: str,
    type: KeyHalf,
) -> KeyAnswer:
    """Says whether some text is a key.

    Args:
        text: The text.
        type: The half of a key that it should be.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "key",
        [],
        {
            "text": text,
            "type": type,
        },
    )
    return KeyAnswer(answer)


def sign(
    document: Document,
    seed: str | bytes,
    *,
    handle: str | None = None,
    acts_for: ActsFor | None = None,
    organization_name: str | None = None,
    subject: str | Unpinned = ANY,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> bytes:
    """Binds a draft to a key, and signs it.

    Args:
        document: A draft, or a Descriptor that is bound to this key.
        seed: The subject's secret seed.
        handle: The name that the agent goes by. Without it, a bound document keeps its own.
        acts_for: Whom the agent works for.
        organization_name: The organization that it works for.
        subject: The public key that the seed must belong to.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "sign",
        [
            ("document", document),
            ("seed", seed),
        ],
        {
            "handle": handle,
            "acts_for": acts_for,
            "organization_name": organization_name,
            "subject": pin("subject", subject),
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer).document


def sign_with_report(
    document: Document,
    seed: str | bytes,
    *,
    handle: str | None = None,
    acts_for: ActsFor | None = None,
    organization_name: str | None = None,
    subject: str | Unpinned = ANY,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Binds a draft to a key, and signs it.

    Unlike `sign`, it also returns the warnings.

    Args:
        document: A draft, or a Descriptor that is bound to this key.
        seed: The subject's secret seed.
        handle: The name that the agent goes by. Without it, a bound document keeps its own.
        acts_for: Whom the agent works for.
        organization_name: The organization that it works for.
        subject: The public key that the seed must belong to.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "sign",
        [
            ("document", document),
            ("seed", seed),
        ],
        {
            "handle": handle,
            "acts_for": acts_for,
            "organization_name": organization_name,
            "subject": pin("subject", subject),
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def signature(
    document: Document,
    seed: str | bytes,
    tag: str,
) -> str:
    """Makes the tagged signature over any JSON object, without checking the object or changing it.

    Args:
        document: A JSON object.
        seed: The signer's secret seed.
        tag: What the signature states, such as `descriptor-statement-v1`.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "signature",
        [
            ("document", document),
            ("seed", seed),
        ],
        {
            "tag": tag,
        },
    )
    return SignatureAnswer(answer).sig


def verify(
    document: Document,
    *,
    subject: str | Unpinned = ANY,
    digest: str | Unpinned = ANY,
    revocation: Document | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Report:
    """Says whether a Descriptor conforms and is signed by its subject.

    Args:
        document: The Descriptor.
        subject: The public key that must be the subject's. Without it, anyone's own signature
            passes.
        digest: The digest that the bytes must have, with or without `sha256:`.
        revocation: A revocation. If it is the subject's, the Descriptor is refused, unless `digest`
            names it.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "verify",
        [
            ("document", document),
            ("revocation", revocation),
        ],
        {
            "subject": pin("subject", subject),
            "digest": pin("digest", digest),
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Report(answer)


def digest(
    document: Document,
    *,
    max_bytes: int | None = None,
) -> str:
    """Gives the digest of a document's exact bytes.

    Args:
        document: The document, which need not be valid.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "digest",
        [
            ("document", document),
        ],
        {
            "max_bytes": max_bytes,
        },
    )
    return DigestAnswer(answer).digest


def canonical(
    document: Document,
    *,
    max_bytes: int | None = None,
) -> bytes:
    """Writes JSON in the canonical form of RFC 8785.

    Args:
        document: Any JSON value.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "canonical",
        [
            ("document", document),
        ],
        {
            "max_bytes": max_bytes,
        },
    )
    return Produced(answer).document


def read(
    document: Document,
    *,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> dict[str, Any] | None:
    """Gives what a consumer must take a Descriptor to say, whether or not it conforms.

    Args:
        document: The Descriptor.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "read",
        [
            ("document", document),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Reading(answer).document


def fits_schema(
    document: Document,
    *,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> bool:
    """Says whether a Descriptor has the shape that its edition's JSON Schema describes.

    It needs no validator: the reader that the schema is generated beside gives the answer.

    Args:
        document: The Descriptor.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "fits-schema",
        [
            ("document", document),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Validity(answer).valid


def parse_kind(
    text: str,
) -> KindAnswer:
    """Says whether some text is the kind of an input or an output.

    Args:
        text: The text, such as `url` or `application/pdf`.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "kind",
        [],
        {
            "text": text,
        },
    )
    return KindAnswer(answer)


def recognize(
    document: Document,
) -> str | None:
    """Says which kind of document this looks like, by the members that only that kind has.

    Args:
        document: The document.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "recognize",
        [
            ("document", document),
        ],
        {},
    )
    return Recognition(answer).kind


def complete(
    document: Document,
    offset: int,
    *,
    kind: DocumentKind | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Completions:
    """Lists the members or the values that could be typed at a place in a document.

    Args:
        document: The document, which may be half typed.
        offset: The cursor, in bytes from the start.
        kind: Its kind. The default is the kind that it looks like, or else a Descriptor.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "complete",
        [
            ("document", document),
        ],
        {
            "offset": offset,
            "as": kind,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Completions(answer)


def hover(
    document: Document,
    offset: int,
    *,
    kind: DocumentKind | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Hovered:
    """Explains the member at a place in a document.

    Args:
        document: The document, which may be half typed.
        offset: A byte of the member's name or value, counted from the start.
        kind: Its kind. The default is the kind that it looks like, or else a Descriptor.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "hover",
        [
            ("document", document),
        ],
        {
            "offset": offset,
            "as": kind,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Hovered(answer)


def explain(
    rule: str,
) -> str:
    """Explains a rule, without the advice that is for the command line.

    Args:
        rule: The rule's name, as a finding has it.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "explain",
        [],
        {
            "rule": rule,
        },
    )
    return Explanation(answer).text


def project(
    descriptor: Document,
    kind: str,
    deployment: JsonFile | None = None,
    *,
    seed: str | bytes | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Derives a projection of any kind, with that kind's default settings.

    Args:
        descriptor: The Descriptor.
        kind: The kind. A SoW reference needs its members, so it has an operation of its own.
        deployment: The deployment file, with the connection facts that a Descriptor may not hold.
        seed: The secret seed that signs the result, where it has a place for a signature.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "project",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
            ("seed", seed),
        ],
        {
            "as": kind,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def project_a2a(
    descriptor: Document,
    deployment: JsonFile | None = None,
    *,
    seed: str | bytes | None = None,
    version: A2aVersion | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Derives the A2A card.

    Args:
        descriptor: The Descriptor.
        deployment: The deployment file, with the connection facts that a Descriptor may not hold.
        seed: The secret seed that signs the result, where it has a place for a signature.
        version: The card's layout. The default is the deployment file's `a2a.card_version`, or else
            1.0.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "project-a2a",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
            ("seed", seed),
        ],
        {
            "version": version,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def project_registration(
    descriptor: Document,
    deployment: JsonFile | None = None,
    *,
    seed: str | bytes | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Derives the registration manifest of a bound Descriptor.

    Args:
        descriptor: The Descriptor.
        deployment: The deployment file, with the connection facts that a Descriptor may not hold.
        seed: The secret seed that signs the result, where it has a place for a signature.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "project-registration",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
            ("seed", seed),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def project_manifest(
    descriptor: Document,
    deployment: JsonFile | None = None,
    *,
    seed: str | bytes | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Derives the public capability manifest of a bound Descriptor.

    Args:
        descriptor: The Descriptor.
        deployment: The deployment file, with the connection facts that a Descriptor may not hold.
        seed: The secret seed that signs the result, where it has a place for a signature.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "project-manifest",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
            ("seed", seed),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def project_agentdoc(
    descriptor: Document,
    deployment: JsonFile | None = None,
    *,
    seed: str | bytes | None = None,
    sources: Sequence[Document] | None = None,
    source_names: Sequence[str] | None = None,
    format: AgentdocFormat | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Assembles the AgentDoc of a bound Descriptor.

    Of a draft, only the page can be previewed.

    Args:
        descriptor: The Descriptor.
        deployment: The deployment file, with the connection facts that a Descriptor may not hold.
        seed: The secret seed that signs the result, where it has a place for a signature.
        sources: Cards, registration manifests and proposals to draw on.
        source_names: A name for each source, in order. The AgentDoc cites one that is an `http` or
            `https` URL.
        format: The form of the result. The default is JSON.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "project-agentdoc",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
            ("seed", seed),
            *each("sources", sources),
        ],
        {
            "source_names": source_names,
            "format": format,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def project_sow(
    descriptor: Document,
    members: Sequence[str],
    deployment: JsonFile | None = None,
    *,
    proposal: Document | None = None,
    seed: str | bytes | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Makes a SoW reference to a bound Descriptor, or a signed proposal that carries it.

    Args:
        descriptor: The Descriptor.
        members: JSON Pointers to the members that become binding, such as `/offerings/0/inputs`.
        deployment: A deployment file, for the Descriptor's URL.
        proposal: A proposal to carry the reference.
        seed: The secret seed of the provider's owner, which a proposal needs.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "project-sow",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
            ("proposal", proposal),
            ("seed", seed),
        ],
        {
            "members": members,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def show(
    descriptor: Document,
    *,
    listing: Document | None = None,
    revocation: Document | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> str:
    """Writes the AgentDoc's view of a Descriptor as plain text.

    Args:
        descriptor: The Descriptor, draft or bound.
        listing: The agent's listing, which adds where it is called. It must be signed by the
            subject.
        revocation: A revocation. If it is the subject's, nothing is shown.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "show",
        [
            ("descriptor", descriptor),
            ("listing", listing),
            ("revocation", revocation),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer).document.decode()


def preview_page(
    descriptor: Document,
    deployment: JsonFile | None = None,
    *,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> str:
    """Writes the HTML page that a Descriptor's AgentDoc would have.

    Args:
        descriptor: The Descriptor, draft or bound.
        deployment: The deployment file.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "preview-page",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer).document.decode()


def preview_card(
    descriptor: Document,
    deployment: JsonFile | None = None,
    *,
    version: A2aVersion | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Produced:
    """Writes the unsigned A2A card that a Descriptor would have.

    Args:
        descriptor: The Descriptor, draft or bound.
        deployment: The deployment file. Without it, the card has addresses at `agent.example`.
        version: The card's layout. The default is the deployment file's `a2a.card_version`, or else
            1.0.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "preview-card",
        [
            ("descriptor", descriptor),
            ("deployment", as_file(deployment)),
        ],
        {
            "version": version,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer)


def import_card(
    document: Document,
    *,
    with_deployment: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Imported:
    """Makes a draft Descriptor from an A2A card of any version.

    Args:
        document: The card.
        with_deployment: Whether to write a deployment file too, and to report what the two files
            lose of the card.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "import-card",
        [
            ("document", document),
        ],
        {
            "with_deployment": with_deployment or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Imported(answer)


def drift(
    descriptor: Document,
    projection: Document,
    deployment: JsonFile | None = None,
    *,
    kind: str | None = None,
    jwk: JsonFile | None = None,
    linked: Sequence[Document] | None = None,
    allow_private: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> DriftReport:
    """Reports where a projection disagrees with its Descriptor.

    Args:
        descriptor: The Descriptor.
        projection: A document that is derived from it, such as a card, a manifest or an AgentDoc.
        deployment: The deployment file. With it, the names and addresses in a catalog, a server
            card or a `server.json` are compared too.
        kind: The kind that the projection must be. Give it before you rely on a signature, since a
            registration's covers only its keys, and another program may read the same file as a
            card.
        jwk: A JWK or a JWK set, against which a card is verified.
        linked: The card and the server card that a catalog lists, against which its digests are
            compared.
        allow_private: Whether the projection may hold a loopback or private address.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "drift",
        [
            ("descriptor", descriptor),
            ("projection", projection),
            ("deployment", as_file(deployment)),
            ("jwk", as_file(jwk)),
            *each("linked", linked),
        ],
        {
            "as": kind,
            "allow_private": allow_private or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return DriftReport(answer)


def diff(
    old: Document,
    new: Document,
    *,
    deny_breaking: bool = False,
    allow_major: bool = False,
    allow_handle_change: bool = False,
    subject: str | Unpinned = ANY,
    handle: str | None = None,
    acts_for: ActsFor | None = None,
    organization_name: str | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> DiffReport:
    """Says what a new version changes, breaks and weakens, and whether it may replace the old.

    Args:
        old: The earlier Descriptor.
        new: The one that is to replace it.
        deny_breaking: Whether a change that breaks callers is an error.
        allow_major: Whether to accept a break that the version number announces, as 2.0.0 does
            after 1.4.0.
        allow_handle_change: Whether the handle may change while the key stays.
        subject: The key that `new` will be bound to, if it is a draft. The default is the old
            version's.
        handle: The handle that such a draft will get. The default is the old version's.
        acts_for: Whom such a draft will be bound to work for.
        organization_name: The organization that it will work for.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "diff",
        [
            ("old", old),
            ("new", new),
        ],
        {
            "deny_breaking": deny_breaking or None,
            "allow_major": allow_major or None,
            "allow_handle_change": allow_handle_change or None,
            "subject": pin("subject", subject),
            "handle": handle,
            "acts_for": acts_for,
            "organization_name": organization_name,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return DiffReport(answer)


def succession(
    old: Document,
    new: Document,
    *,
    allow_handle_change: bool = False,
    deny_rollback: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Report:
    """Says only whether a new version may replace the old, as a registry decides it.

    Args:
        old: The earlier Descriptor.
        new: The one that is to replace it.
        allow_handle_change: Whether the handle may change while the key stays.
        deny_rollback: Whether a lower `agent_version` is an error, as it is for `publish`, `fetch`
            and `watch`.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "succession",
        [
            ("old", old),
            ("new", new),
        ],
        {
            "allow_handle_change": allow_handle_change or None,
            "deny_rollback": deny_rollback or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Report(answer)


def read_listing(
    descriptor: Document,
    listing: Document,
    *,
    revocation: Document | None = None,
    previous: Document | None = None,
    subject: str | Unpinned = ANY,
    allow_private: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> ListingReport:
    """Verifies an agent's listing, and says where the agent is called.

    Args:
        descriptor: The Descriptor. Its subject must have signed it, and the listing too.
        listing: The listing.
        revocation: A revocation that is served beside them. If it is the subject's, the agent is
            refused.
        previous: The listing that you held before. An earlier one is refused, and each break is a
            warning.
        subject: The public key that must be the subject's.
        allow_private: Whether to give endpoints at loopback and private addresses.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "read-listing",
        [
            ("descriptor", descriptor),
            ("listing", listing),
            ("revocation", revocation),
            ("previous", previous),
        ],
        {
            "subject": pin("subject", subject),
            "allow_private": allow_private or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return ListingReport(answer)


def revoke(
    seed: str | bytes,
    *,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> bytes:
    """Writes the statement that revokes a key for good.

    Whoever holds it can publish it, so keep it safe.

    Args:
        seed: The secret seed of the key.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "revoke",
        [
            ("seed", seed),
        ],
        {
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Produced(answer).document


def locate_pin(
    *,
    lock: Document | None = None,
    name: str | None = None,
    url: str | None = None,
    registry: str | None = None,
    subject: str | Unpinned = ANY,
    requirements: JsonFile | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> Addresses:
    """Says which URLs to read for `judge-pin`.

    Args:
        lock: The content of `agents.lock`.
        name: The pin's name. With a `url` or a `registry`, it may be a new one.
        url: The agent's domain or site, or its Descriptor's URL.
        registry: A registry's URL, in place of `url`. It needs a `subject`.
        subject: The public key that must be the subject's.
        requirements: What the agent must meet, in place of the pin's requirements.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    Raises:
        RefusedError: The input was refused. Its `report` says why.

    """
    answer = call(
        "locate-pin",
        [
            ("lock", lock),
            ("requirements", as_file(requirements)),
        ],
        {
            "name": name,
            "url": url,
            "registry": registry,
            "subject": pin("subject", subject),
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return Addresses(answer)


def judge_pin(
    descriptor: Document,
    *,
    listing: Document | None = None,
    revocation: Document | None = None,
    allow_private: bool = False,
    lock: Document | None = None,
    name: str | None = None,
    url: str | None = None,
    registry: str | None = None,
    subject: str | Unpinned = ANY,
    requirements: JsonFile | None = None,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> PinReport:
    """Judges what an agent publishes now against its pin, as `pin check` does.

    Args:
        descriptor: The Descriptor that is served now.
        listing: What is served at the listing's URL. Anything but a listing counts as none.
        revocation: What is served at the revocation's URL. Anything but a revocation counts as
            none.
        allow_private: Whether to give endpoints at loopback and private addresses.
        lock: The content of `agents.lock`.
        name: The pin's name. With a `url` or a `registry`, it may be a new one.
        url: The agent's domain or site, or its Descriptor's URL.
        registry: A registry's URL, in place of `url`. It needs a `subject`.
        subject: The public key that must be the subject's.
        requirements: What the agent must meet, in place of the pin's requirements.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "judge-pin",
        [
            ("descriptor", descriptor),
            ("listing", listing),
            ("revocation", revocation),
            ("lock", lock),
            ("requirements", as_file(requirements)),
        ],
        {
            "allow_private": allow_private or None,
            "name": name,
            "url": url,
            "registry": registry,
            "subject": pin("subject", subject),
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return PinReport(answer)


def preflight(
    descriptor: Document,
    offering: str | None = None,
    inputs: Mapping[str, Input | bytes] | None = None,
    *,
    request: JsonFile | None = None,
    listing: Document | None = None,
    revocation: Document | None = None,
    subject: str | Unpinned = ANY,
    allow_unsigned: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> PreflightReport:
    """Says whether a request fits an offering, before anything is sent.

    Args:
        descriptor: The Descriptor. If it names a subject, that subject must have signed it.
        offering: The offering's id. It takes the place of the one in `request`.
        inputs: What is given for each of some inputs, by name. They are added to those in
            `request`.
        request: A request file, which can also state resources, authority and a spend limit.
        listing: The agent's listing. If it says that the agent has retired, the question is
            refused.
        revocation: A revocation. If it is the subject's, the question is refused.
        subject: The public key that must be the subject's. A draft is then refused too.
        allow_unsigned: Whether to answer about a Descriptor that names a subject and has no
            signature. Anyone could have written it.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "preflight",
        [
            ("descriptor", descriptor),
            ("request", as_file(request)),
            ("listing", listing),
            ("revocation", revocation),
        ],
        {
            "offering": offering,
            "inputs": as_inputs(inputs),
            "subject": pin("subject", subject),
            "allow_unsigned": allow_unsigned or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return PreflightReport(answer)


def meets(
    descriptor: Document,
    requirements: JsonFile,
    *,
    handling: JsonFile | None = None,
    listing: Document | None = None,
    revocation: Document | None = None,
    subject: str | Unpinned = ANY,
    allow_unsigned: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> MeetsReport:
    """Says whether an agent's declarations meet a buyer's requirements.

    Silence meets none.

    Args:
        descriptor: The Descriptor. If it names a subject, that subject must have signed it.
        requirements: A requirements file.
        handling: The data-use declaration behind the Descriptor's `handling_ref`.
        listing: The agent's listing. If it says that the agent has retired, the question is
            refused.
        revocation: A revocation. If it is the subject's, the question is refused.
        subject: The public key that must be the subject's. A draft is then refused too.
        allow_unsigned: Whether to answer about a Descriptor that names a subject and has no
            signature. Anyone could have written it.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "meets",
        [
            ("descriptor", descriptor),
            ("requirements", as_file(requirements)),
            ("handling", as_file(handling)),
            ("listing", listing),
            ("revocation", revocation),
        ],
        {
            "subject": pin("subject", subject),
            "allow_unsigned": allow_unsigned or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return MeetsReport(answer)


def config(
    descriptor: Document,
    *,
    named: str | None = None,
    layers: JsonFile | None = None,
    set: Mapping[str, object] | None = None,
    not_owner: bool = False,
    listing: Document | None = None,
    revocation: Document | None = None,
    subject: str | Unpinned = ANY,
    allow_unsigned: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> ConfigReport:
    """Works out the settings that one run gets.

    Args:
        descriptor: The Descriptor. If it names a subject, that subject must have signed it.
        named: One of the author's named run configs.
        layers: A layers file, with what the closer layers say.
        set: Values for this run, by setting. Each is read as text by its setting's type.
        not_owner: True when the sender does not own the agent, and may set only `job_may_set`
            settings.
        listing: The agent's listing. If it says that the agent has retired, the question is
            refused.
        revocation: A revocation. If it is the subject's, the question is refused.
        subject: The public key that must be the subject's. A draft is then refused too.
        allow_unsigned: Whether to answer about a Descriptor that names a subject and has no
            signature. Anyone could have written it.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "config",
        [
            ("descriptor", descriptor),
            ("layers", as_file(layers)),
            ("listing", listing),
            ("revocation", revocation),
        ],
        {
            "named": named,
            "set": set,
            "not_owner": not_owner or None,
            "subject": pin("subject", subject),
            "allow_unsigned": allow_unsigned or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return ConfigReport(answer)


def quote(
    descriptor: Document,
    offering: str,
    delivered: datetime | str,
    used: int,
    *,
    steps: Sequence[str] | None = None,
    listing: Document | None = None,
    revocation: Document | None = None,
    subject: str | Unpinned = ANY,
    allow_unsigned: bool = False,
    edition: Edition | None = None,
    max_bytes: int | None = None,
    now: datetime | str | None = None,
) -> QuoteReport:
    """Says what a revision of delivered work costs.

    Args:
        descriptor: The Descriptor. If it names a subject, that subject must have signed it.
        offering: The offering's id.
        delivered: When the work was first delivered, in RFC 3339.
        used: How many revisions were made before this one.
        steps: The ids of the steps to do again.
        listing: The agent's listing. If it says that the agent has retired, the question is
            refused.
        revocation: A revocation. If it is the subject's, the question is refused.
        subject: The public key that must be the subject's. A draft is then refused too.
        allow_unsigned: Whether to answer about a Descriptor that names a subject and has no
            signature. Anyone could have written it.
        edition: The edition of the standard that decides conformance. The default is 0.26.
        max_bytes: The size of the largest document that is read. The default is 1 MiB.
        now: The time in RFC 3339, in place of the clock's.

    """
    answer = call(
        "quote",
        [
            ("descriptor", descriptor),
            ("listing", listing),
            ("revocation", revocation),
        ],
        {
            "offering": offering,
            "delivered": delivered,
            "used": used,
            "steps": steps,
            "subject": pin("subject", subject),
            "allow_unsigned": allow_unsigned or None,
            "edition": edition,
            "max_bytes": max_bytes,
            "now": now,
        },
    )
    return QuoteReport(answer)
