"""The keys with which both Python SDKs sign and verify."""

import json
from collections.abc import Callable
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from jwt import InvalidKeyError, PyJWK, get_algorithm_by_name

PrivateKey = ed25519.Ed25519PrivateKey | ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey

KEY_MAKERS: dict[str, Callable[[], PrivateKey]] = {
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "RS256": lambda: rsa.generate_private_key(public_exponent=65537, key_size=2048),
}


def new_key(algorithm: str, jwk_file: Path) -> tuple[PyJWK, str]:
    """Make a key, write its public half to a file, and return the key and its id."""
    key, kid = KEY_MAKERS[algorithm](), f"python-{algorithm}"
    to_jwk = get_algorithm_by_name(algorithm).to_jwk
    public = {**to_jwk(key.public_key(), as_dict=True), "kid": kid}
    jwk_file.write_text(json.dumps(public), encoding="utf-8")
    return PyJWK(to_jwk(key, as_dict=True), algorithm), kid


def read_key(jwk_file: Path) -> tuple[Callable[[str | None, str | None], PyJWK], list[str]]:
    """Read a public key, as the key provider and the algorithms that a verifier takes."""
    jwk = PyJWK.from_json(jwk_file.read_text(encoding="utf-8"))

    def find_key(kid: str | None, _jku: str | None) -> PyJWK:
        if kid != jwk.key_id:
            raise InvalidKeyError(kid)
        return jwk

    return find_key, [jwk.algorithm_name]
