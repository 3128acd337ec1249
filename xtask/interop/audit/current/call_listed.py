"""Calls each endpoint of a search result, which is the only argument, with its official client."""

import asyncio
import json
import sys

from a2a.client import ClientConfig, create_client
from a2a.helpers import get_stream_response_text, new_text_message
from a2a.types import AgentCard, AgentInterface, Role, SendMessageRequest
from mcp import Client


async def call(endpoint: dict[str, str]) -> None:
    """Send one message or call one tool, knowing nothing but what the listing says."""
    if endpoint["protocol"] == "mcp":
        async with Client(endpoint["url"]) as tools:
            result = await tools.call_tool("sort", {"letter": "Dear all"})
            print("Failed." if result.is_error else "Called.")
        return
    interface = AgentInterface(
        url=endpoint["url"],
        protocol_binding=endpoint["binding"],
        protocol_version=endpoint["version"],
    )
    request = SendMessageRequest(message=new_text_message("Dear all", role=Role.ROLE_USER))
    config = ClientConfig(supported_protocol_bindings=[endpoint["binding"]])
    async with await create_client(AgentCard(supported_interfaces=[interface]), config) as client:
        async for response in client.send_message(request):
            print(get_stream_response_text(response))


if __name__ == "__main__":
    for one in json.loads(sys.argv[1])["endpoints"]:
        asyncio.run(call(one))
