"""Parse, verify or sign A2A cards with the official Python SDK.

The arguments and answers are described in xtask/src/interop/cards/sdk.rs.
"""

import json
import sys
from pathlib import Path

from a2a.compat.v0_3.types import AgentCard as LegacyCard
from a2a.types import AgentCard
from a2a.utils.errors import InvalidParamsError
from a2a.utils.proto_utils import validate_proto_required_fields
from a2a.utils.signing import (
    InvalidSignaturesError,
    create_agent_card_signer,
    create_signature_verifier,
)
from google.protobuf import json_format
from keys import new_key, read_key
from pydantic import ValidationError


def read(path: str) -> AgentCard:
    """Read a 1.0 card, refusing unknown members."""
    return json_format.Parse(Path(path).read_bytes(), AgentCard())


def parse_current(path: str) -> str | None:
    """Say why a file is not a 1.0 card, if it is not."""
    try:
        validate_proto_required_fields(read(path))
    except json_format.ParseError as error:
        return str(error)
    except InvalidParamsError as error:
        return str(error.data)
    return None


def parse_legacy(path: str) -> str | None:
    """Say why a file is not a 0.3 card, if it is not."""
    try:
        LegacyCard.model_validate_json(
            Path(path).read_bytes(), strict=True, extra="forbid", by_name=False
        )
    except ValidationError as error:
        return str(error)
    return None


def verify(jwk_file: str, path: str) -> str | None:
    """Say why no signature on a card holds, if none does."""
    try:
        create_signature_verifier(*read_key(Path(jwk_file)))(read(path))
    except InvalidSignaturesError as error:
        return str(error)
    return None


def answers(arguments: list[str]) -> list[object]:
    """Give one answer for each card that the arguments name."""
    match arguments:
        case ["parse", "1.0", *paths]:
            return [parse_current(path) for path in paths]
        case ["parse", "0.3", *paths]:
            return [parse_legacy(path) for path in paths]
        case ["verify", jwk_file, *paths]:
            return [verify(jwk_file, path) for path in paths]
        case ["sign", algorithm, jwk_file, *paths]:
            key, kid = new_key(algorithm, Path(jwk_file))
            sign = create_agent_card_signer(
                key, {"alg": algorithm, "kid": kid, "jku": None, "typ": "JOSE"}
            )
            return [json_format.MessageToDict(sign(read(path))) for path in paths]
        case _:
            sys.exit("usage: cards.py (parse VERSION | verify JWK | sign ALGORITHM JWK) CARD...")


if __name__ == "__main__":
    for answer in answers(sys.argv[1:]):
        print(json.dumps(answer))
