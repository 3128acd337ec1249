"""Writes fixtures.json with the `cryptography` package. The private keys are thrown away."""

import base64
import json
from pathlib import Path

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, utils

PAYLOAD = b'{"name":"Sorter"}'
HASHES = {"256": hashes.SHA256(), "384": hashes.SHA384(), "512": hashes.SHA512()}

keys: dict[str, dict[str, str]] = {}
signatures: dict[str, dict[str, str]] = {}


def encode(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def integer(value: int, size: int = 0) -> str:
    return encode(value.to_bytes(size or (value.bit_length() + 7) // 8))


def protected(algorithm: str, kid: str) -> str:
    return encode(json.dumps({"alg": algorithm, "kid": kid}).encode())


def message(algorithm: str, kid: str) -> bytes:
    return f"{protected(algorithm, kid)}.{encode(PAYLOAD)}".encode()


def record(algorithm: str, kid: str, signature: bytes, remark: str = "") -> None:
    entry = {"protected": protected(algorithm, kid), "signature": encode(signature)}
    signatures[f"{algorithm} {kid} {remark}".strip()] = entry


def add_ed25519() -> None:
    key = ed25519.Ed25519PrivateKey.generate()
    x = encode(key.public_key().public_bytes_raw())
    keys["ed25519"] = {"kty": "OKP", "crv": "Ed25519", "x": x}
    # The last four are sound Ed25519 signatures under a header that names something else.
    for algorithm in ["EdDSA", "Ed25519", "none", "HS256", "ES256", "ES256K"]:
        record(algorithm, "ed25519", key.sign(message(algorithm, "ed25519")))


def add_curve(curve: ec.EllipticCurve, bits: str) -> None:
    key, size = ec.generate_private_key(curve), (curve.key_size + 7) // 8
    kid, algorithm, point = f"p{curve.key_size}", f"ES{bits}", key.public_key().public_numbers()
    x, y = integer(point.x, size), integer(point.y, size)
    keys[kid] = {"kty": "EC", "crv": f"P-{curve.key_size}", "x": x, "y": y}
    der = key.sign(message(algorithm, kid), ec.ECDSA(HASHES[bits]))
    r, s = utils.decode_dss_signature(der)
    low, high = sorted([s, curve.group_order - s])
    record(algorithm, kid, r.to_bytes(size) + low.to_bytes(size), "low-s")
    record(algorithm, kid, r.to_bytes(size) + high.to_bytes(size), "high-s")
    record(algorithm, kid, der, "der")


def add_rsa(kid: str, size: int, algorithms: list[str], exponent: int = 65537) -> rsa.RSAPrivateKey:
    key = rsa.generate_private_key(exponent, size)
    assert key.key_size == size
    keys[kid] = {"kty": "RSA", "n": integer(key.public_key().public_numbers().n), "e": integer(exponent)}
    for algorithm in algorithms:
        digest = HASHES[algorithm[2:]]
        pss = padding.PSS(padding.MGF1(digest), digest.digest_size)
        scheme = pss if algorithm.startswith("PS") else padding.PKCS1v15()
        record(algorithm, kid, key.sign(message(algorithm, kid), scheme, digest))
    return key


def main() -> None:
    add_ed25519()
    add_curve(ec.SECP256R1(), "256")
    add_curve(ec.SECP384R1(), "384")
    add_curve(ec.SECP521R1(), "512")
    key = add_rsa("rsa2048", 2048, [scheme + bits for scheme in ["RS", "PS"] for bits in HASHES])
    unsalted = padding.PSS(padding.MGF1(HASHES["256"]), 0)
    record("PS256", "rsa2048", key.sign(message("PS256", "rsa2048"), unsalted, HASHES["256"]), "unsalted")
    add_rsa("rsa2048e3", 2048, ["RS256"], exponent=3)
    for size in [2040, 2047, 8192, 8200]:
        add_rsa(f"rsa{size}", size, ["RS256", "PS256"])
    key_set = [{"kid": kid, **jwk} for kid, jwk in keys.items()]
    fixtures = {"keys": key_set, "signatures": signatures}
    Path(__file__).with_name("fixtures.json").write_text(json.dumps(fixtures, indent=2) + "\n")


main()
