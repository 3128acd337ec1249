"""Times one subject: `bench.py package|reference THREADS SCHEMA FILE`.

FILE holds signed Descriptors with a NUL between them. It prints the mean nanoseconds for one.
"""

import base64
import hashlib
import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import agent_descriptor as ad
import jsonschema_rs
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

subject, threads, schema, file = sys.argv[1:]
VALIDATOR = jsonschema_rs.validator_for(json.loads(Path(schema).read_bytes()))


def reference(data: bytes) -> bool:
    """Do what a user would write without the package: a schema, a signature and a digest."""
    hashlib.sha256(data).hexdigest()
    document = json.loads(data)
    is_valid = VALIDATOR.is_valid(document)
    signature = base64.b64decode(document.pop("signatures")[0]["sig"])
    key = Ed25519PublicKey.from_public_bytes(base64.b32decode(document["subject"]["id"])[1:33])
    key.verify(signature, b"descriptor-statement-v1\n" + rfc8785.dumps(document))
    return is_valid


def package(data: bytes) -> bool:
    """Check it with the package."""
    report = ad.check(data)
    return report.ok and report.signature == "verified"


def mean_nanoseconds(check: Callable[[bytes], bool], documents: list[bytes], count: int) -> int:
    """Share the documents among `count` threads."""
    shares = [documents[first::count] for first in range(count)]
    with ThreadPoolExecutor(count) as pool:
        started = time.perf_counter_ns()
        all_hold = all(pool.map(lambda share: all(map(check, share)), shares))
        elapsed = time.perf_counter_ns() - started
    if not all_hold:
        sys.exit("a document did not pass")
    return elapsed // len(documents)


chosen = {"package": package, "reference": reference}[subject]
signed = Path(file).read_bytes().split(b"\0")
mean_nanoseconds(chosen, signed[:100], 1)  # To warm up.
print(mean_nanoseconds(chosen, signed, int(threads)))
