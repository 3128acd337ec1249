"""Does what an audit never may: `work.py a2a|mcp ORIGIN...` makes each server work once."""

import asyncio
import sys

import httpx
from mcp import Client


async def send_message(origin: str) -> None:
    """Send a valid message, with the token that the guarded agent wants."""
    message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "A letter."}]}
    async with httpx.AsyncClient(timeout=60) as client:
        response = await client.post(
            f"{origin}/rest/message:send",
            headers={"A2A-Version": "1.0", "Authorization": "Bearer example"},
            json={"message": message},
        )
    response.raise_for_status()


async def call_tool(origin: str) -> None:
    """Call the server's tool."""
    async with Client(f"{origin}/mcp") as client:
        await client.call_tool("sort", {"letter": "A letter."})


if __name__ == "__main__":
    work = {"a2a": send_message, "mcp": call_tool}[sys.argv[1]]
    for argument in sys.argv[2:]:
        asyncio.run(work(argument))
