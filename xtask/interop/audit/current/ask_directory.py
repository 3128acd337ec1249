"""Searches a registry through the official MCP client, and prints what it was told.

Usage: ask_directory.py URL auto|legacy WORDS
"""

import asyncio
import json
import sys
from typing import Any

from mcp import Client


async def ask(url: str, mode: str, words: str) -> dict[str, Any]:
    """Search, describe the first result, and make one call that is wrong."""
    async with Client(url, mode=mode) as client:
        listed = await client.list_tools()
        found = await client.call_tool("search_agents", {"query": words, "accepts": ["PDF"]})
        first = found.structured_content["results"][0]
        described = await client.call_tool("describe_agent", {"subject": first["subject"]})
        wrong = await client.call_tool("describe_agent", {"subject": "nobody"})
        return {
            "version": client.protocol_version,
            "tools": [tool.name for tool in listed.tools],
            "first": first["name"],
            "described": described.structured_content,
            "refuses": wrong.is_error,
        }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(ask(*sys.argv[1:]))))
