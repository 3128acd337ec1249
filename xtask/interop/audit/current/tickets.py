"""A server from the official MCP SDK. usage: tickets.py RELEASE_FILE [PORT].

Without a port it speaks over stdio. The file holds `1` or `2`, and release 2 narrows an enum.
"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

Ticket = Annotated[int, Field(ge=1)]


class Link(BaseModel):
    """A chain of related tickets."""

    id: int
    next: "Link | None" = None


def first(ticket: Ticket, reason: Literal["fixed", "stale"], link: Link | None = None) -> Link:
    """Close a ticket."""
    del reason
    return Link(id=ticket, next=link)


def second(ticket: Ticket, reason: Literal["fixed"], link: Link | None = None) -> Link:
    """Close a ticket."""
    return first(ticket, reason, link)


if __name__ == "__main__":
    server = MCPServer("tickets", version="1.0.0", log_level="WARNING")
    server.add_tool(
        first if Path(sys.argv[1]).read_text(encoding="utf-8") == "1" else second,
        name="close_ticket",
        annotations=ToolAnnotations(destructive_hint=True),
    )
    if sys.argv[2:]:
        uvicorn.run(server.streamable_http_app(), port=int(sys.argv[2]), log_level="warning")
    else:
        server.run()
