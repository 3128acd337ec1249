"""Verifies the card of the agent whose base URL is the argument."""

import asyncio
import sys

import httpx
from a2a.client import A2ACardResolver
from a2a.utils.signing import create_signature_verifier
from jwt import InvalidKeyError, PyJWK, PyJWKClient


async def verify(base: str) -> None:
    """Raise an error unless a key that the same site publishes has signed the card."""

    def find_key(kid: str | None, jku: str | None) -> PyJWK:
        if not kid or not jku or jku != f"{base}/.well-known/jwks.json":
            raise InvalidKeyError(jku)
        return PyJWKClient(jku).get_signing_key(kid)

    async with httpx.AsyncClient() as client:
        card = await A2ACardResolver(client, base).get_agent_card()
    create_signature_verifier(find_key, ["EdDSA"])(card)


asyncio.run(verify(sys.argv[1]))
