"""A conformance harness to copy, written from docs/implementers.md.

Usage: agent-descriptor conformance run -- python3 harness.py [SCHEMA]
"""

import base64
import binascii
import hashlib
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rfc8785
from jsonschema import Draft202012Validator
from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

Object = dict[str, Any]

DEFAULT_SCHEMA = Path(__file__).parent / "../../../schemas/agent-descriptor-v1.schema.json"
SCHEMA = Path(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_SCHEMA
VALIDATOR = Draft202012Validator(json.loads(SCHEMA.read_bytes()))

STATEMENT = "descriptor-statement-v1"
PUBLIC, SEED = b"\xa0", b"\x95\x00"
KEY_BYTES = 32
MAX_STATEMENTS = 16
# 64 bytes in one of the two base64 alphabets, with zero spare bits.
SIG = re.compile(r"(?:[A-Za-z0-9+/]{85}|[A-Za-z0-9_-]{85})[AQgw](?:==)?")

VALUE_KINDS = {
    "text": "text/plain",
    "identifier": "text/plain",
    "url": "text/plain",
    "document": "application/octet-stream",
}
NAME = r"[A-Za-z0-9][A-Za-z0-9!#$&^_.+-]{0,126}"
TOKEN = r"[A-Za-z0-9!#$%&'*+.^_`|~-]+"  # noqa: S105 (HTTP's grammar, not a password)
QUOTED = r'"(?:[ !#-\[\]-~]|\\[ -~])*"'
MEDIA_TYPE = re.compile(rf"({NAME}/{NAME})(?: *; *{TOKEN}=(?:{TOKEN}|{QUOTED}))*")


def without_duplicates(pairs: list[tuple[str, object]]) -> Object:
    """Build an object, where `json` alone would keep the last of two equal keys."""
    members = dict(pairs)
    if len(members) != len(pairs):
        message = "duplicate key"
        raise ValueError(message)
    return members


def parse(document: bytes) -> Any:  # noqa: ANN401 (any JSON value)
    """Read strict JSON, with every number as a double, or raise ValueError."""
    text = document.decode("utf-8-sig")
    value = json.loads(text, object_pairs_hook=without_duplicates, parse_int=float)
    rfc8785.dumps(value)  # Refuses lone surrogates, NaN and numbers beyond a double.
    return value


def encode_key(prefix: bytes, raw: bytes) -> str:
    """Spell 32 bytes as an nkey."""
    body = prefix + raw
    crc = binascii.crc_hqx(body, 0).to_bytes(2, "little")
    return base64.b32encode(body + crc).decode().rstrip("=")


def decode_key(prefix: bytes, text: str) -> bytes:
    """Return the 32 bytes of an nkey, or raise ValueError."""
    if prefix == SEED:
        text = text.removeprefix("\ufeff").strip()
    raw = base64.b32decode(text + "=" * (-len(text) % 8))[len(prefix) : -2]
    # Spelling it again checks the prefix, the checksum and the spare bits at once.
    if len(raw) != KEY_BYTES or encode_key(prefix, raw) != text:
        message = "not a user nkey"
        raise ValueError(message)
    return raw


def signed_bytes(tag: str, value: Object) -> bytes:
    """Return what a signature covers."""
    content = {name: member for name, member in value.items() if name != "signatures"}
    return f"{tag}\n".encode() + rfc8785.dumps(content)


def holds(entry: Object, subject: str, message: bytes) -> bool:
    """Say whether one entry of `signatures` is the subject's signature of `message`."""
    by, alg, sig = entry.get("by"), entry.get("alg", "ed25519"), entry.get("sig")
    if by != subject or alg != "ed25519" or not (isinstance(sig, str) and SIG.fullmatch(sig)):
        return False
    raw = base64.urlsafe_b64decode(sig.rstrip("=").replace("+", "-").replace("/", "_") + "==")
    try:
        # libsodium itself refuses small-order points and a non-canonical S.
        VerifyKey(decode_key(PUBLIC, subject)).verify(message, raw)
    except BadSignatureError:
        return False
    return True


def subject_id(value: Object) -> str | None:
    """Return `subject.id`, or None if there is none."""
    match value:
        case {"subject": {"id": str(subject)}}:
            return subject
    return None


def signature_state(value: Object) -> str:
    """Judge every statement signature of a Descriptor."""
    subject = subject_id(value)
    try:
        if subject is not None:
            decode_key(PUBLIC, subject)
    except ValueError:
        return "not_checked"
    listed = value.get("signatures")
    entries = listed if isinstance(listed, list) else []
    statements = [e for e in entries if isinstance(e, dict) and e.get("tag") == STATEMENT]
    if not statements:
        return "unsigned"
    if subject is None or len(statements) > MAX_STATEMENTS:
        return "failed"
    message = signed_bytes(STATEMENT, value)
    return "verified" if all(holds(e, subject, message) for e in statements) else "failed"


def digest(document: bytes, _: Object) -> Object:
    """Hash the exact bytes."""
    return {"digest": "sha256:" + hashlib.sha256(document).hexdigest()}


def canonical(document: bytes, _: Object) -> Object:
    """Write the RFC 8785 form."""
    try:
        return {"ok": True, "canonical": rfc8785.dumps(parse(document)).decode()}
    except ValueError:
        return {"ok": False}


def kind(_: bytes, arguments: Object) -> Object:
    """Coarsen a kind to its mode."""
    media_type = MEDIA_TYPE.fullmatch(arguments["text"])
    mode = media_type[1].lower() if media_type else VALUE_KINDS.get(arguments["text"])
    return {"valid": True, "mode": mode} if mode else {"valid": False}


def key(_: bytes, arguments: Object) -> Object:
    """Read a public key, or derive one from a seed."""
    try:
        if arguments["type"] == "seed":
            raw = bytes(SigningKey(decode_key(SEED, arguments["text"])).verify_key)
        else:
            raw = decode_key(PUBLIC, arguments["text"])
    except ValueError:
        return {"valid": False}
    return {"valid": True, "public": encode_key(PUBLIC, raw), "hex": raw.hex()}


def sign(document: bytes, arguments: Object) -> Object:
    """Sign an object under a tag."""
    try:
        value, signer = parse(document), SigningKey(decode_key(SEED, arguments["seed"]))
    except ValueError:
        return {"ok": False}
    if not isinstance(value, dict):
        return {"ok": False}
    sig = signer.sign(signed_bytes(arguments["tag"], value)).signature
    return {"ok": True, "sig": base64.b64encode(sig).decode()}


def verify(document: bytes, arguments: Object) -> Object:
    """Check the statement signatures, and each pin that is given."""
    try:
        value = parse(document)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        return {"ok": False}
    state = signature_state(value)
    sha256 = hashlib.sha256(document).hexdigest()
    accepted: Object = {"digest": [sha256, f"sha256:{sha256}"], "subject": [subject_id(value)]}
    pinned = all(arguments[pin] in accepted[pin] for pin in accepted if pin in arguments)
    return {"ok": state == "verified" and pinned, "signature": state}


def schema(document: bytes, _: Object) -> Object:
    """Validate against the published JSON Schema."""
    try:
        value = parse(document)
    except ValueError:
        return {"valid": False}
    return {"valid": VALIDATOR.is_valid(value)}


OPERATIONS: dict[str, Callable[[bytes, Object], Object]] = {
    "canonical": canonical,
    "digest": digest,
    "key": key,
    "kind": kind,
    "schema": schema,
    "sign": sign,
    "verify": verify,
}


def answer(request: Object) -> Object:
    """Answer one request. A fault of the harness is an error, never a refusal."""
    operation = OPERATIONS.get(request["operation"])
    if operation is None:
        return {"unsupported": True}
    try:
        document = base64.b64decode(request["documents"].get("document", ""))
        return {"result": operation(document, request["arguments"])}
    except Exception as error:  # noqa: BLE001 (it fails this case, and the rest still run)
        return {"error": repr(error)}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin.buffer):
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
