"""Parse, verify or sign A2A cards with the official Python SDK.

The arguments and answers are described in xtask/src/interop/cards/sdk.rs.
"""

import json
import sys
from collections.abc import Callable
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
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from google.protobuf import json_format
from jwt import InvalidKeyError, PyJWK, get_algorithm_by_name
from pydantic import ValidationError

PrivateKey = ed25519.Ed25519PrivateKey | ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey

KEY_MAKERS: dict[str, Callable[[], PrivateKey]] = {
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "RS256": lambda: rsa.generate_private_key(public_exponent=65537, key_size=2048),
}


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


def verify(jwk: PyJWK, path: str) -> str | None:
    """Say why no signature on a card holds, if none does."""

    def find_key(kid: str | None, _jku: str | None) -> PyJWK:
        if kid != jwk.key_id:
            raise InvalidKeyError(kid)
        return jwk

    try:
        create_signature_verifier(find_key, [jwk.algorithm_name])(read(path))
    except InvalidSignaturesError as error:
        return str(error)
    return None


def new_signer(algorithm: str, jwk_file: Path) -> Callable[[AgentCard], AgentCard]:
    """Make a key, write its public half to a file, and return what signs with it."""
    key, kid = KEY_MAKERS[algorithm](), f"python-{algorithm}"
    to_jwk = get_algorithm_by_name(algorithm).to_jwk
    public = {**to_jwk(key.public_key(), as_dict=True), "kid": kid}
    jwk_file.write_text(json.dumps(public), encoding="utf-8")
    return create_agent_card_signer(
        PyJWK(to_jwk(key, as_dict=True), algorithm),
        {"alg": algorithm, "kid": kid, "jku": None, "typ": "JOSE"},
    )


def answers(arguments: list[str]) -> list[object]:
    """Give one answer for each card that the arguments name."""
    match arguments:
        case ["parse", "1.0", *paths]:
            return [parse_current(path) for path in paths]
        case ["parse", "0.3", *paths]:
            return [parse_legacy(path) for path in paths]
        case ["verify", jwk_file, *paths]:
            jwk = PyJWK.from_json(Path(jwk_file).read_text(encoding="utf-8"))
            return [verify(jwk, path) for path in paths]
        case ["sign", algorithm, jwk_file, *paths]:
            sign = new_signer(algorithm, Path(jwk_file))
            return [json_format.MessageToDict(sign(read(path))) for path in paths]
        case _:
            sys.exit("usage: cards.py (parse VERSION | verify JWK | sign ALGORITHM JWK) CARD...")


if __name__ == "__main__":
    for answer in answers(sys.argv[1:]):
        print(json.dumps(answer))
