"""Verify or sign A2A 0.3 cards with the official Python SDK for that version.

The arguments and answers are described in xtask/src/interop/cards/sdk.rs.
"""

import json
import sys
from pathlib import Path

from a2a.types import AgentCard
from a2a.utils import signing
from keys import new_key, read_key


def read(path: str) -> AgentCard:
    """Read a card as the SDK's own resolver does."""
    return AgentCard.model_validate(json.loads(Path(path).read_bytes()))


def verify(jwk_file: str, path: str) -> str | None:
    """Say why no signature on a card holds, if none does."""
    try:
        signing.create_signature_verifier(*read_key(Path(jwk_file)))(read(path))
    except signing.InvalidSignaturesError as error:
        return str(error)
    return None


def answers(arguments: list[str]) -> list[object]:
    """Give one answer for each card that the arguments name."""
    match arguments:
        case ["verify", jwk_file, *paths]:
            return [verify(jwk_file, path) for path in paths]
        case ["sign", algorithm, jwk_file, *paths]:
            key, kid = new_key(algorithm, Path(jwk_file))
            header = signing.ProtectedHeader(alg=algorithm, kid=kid, jku=None, typ="JOSE")
            cards = map(signing.create_agent_card_signer(key, header), map(read, paths))
            return [card.model_dump(mode="json", exclude_none=True) for card in cards]
        case _:
            sys.exit("usage: cards.py (verify JWK | sign ALGORITHM JWK) CARD...")


if __name__ == "__main__":
    for answer in answers(sys.argv[1:]):
        print(json.dumps(answer))
