"""The one operation that needs randomness."""

import secrets

from ._call import call
from ._types import KeyPair


def keygen() -> KeyPair:
    """Make a key pair from the system's randomness. Keep its `seed` secret."""
    return KeyPair(call("keygen", [("random", secrets.token_bytes(32))], {}))
