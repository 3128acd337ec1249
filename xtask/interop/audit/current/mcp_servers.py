"""Servers from the official MCP SDK 2.x, which speaks 2026-07-28 and the older handshake."""

from functools import partial

from mcp.server.extension import Extension
from mcp.server.mcpserver import MCPServer
from serving import Site, serve
from starlette.types import ASGIApp


class Postmarks(Extension):
    """An extension that is offered, and adds nothing."""

    identifier = "example.mail/postmarks"


def server(site: Site, *, json_response: bool) -> ASGIApp:
    """Make a server with one tool."""

    def sort(letter: str, boxes: list[str] | None = None) -> None:
        """Sort a letter."""
        del letter, boxes
        site.count_run()

    mcp = MCPServer("Sorter", version="1.0.0", extensions=[Postmarks()], log_level="WARNING")
    mcp.add_tool(sort)
    return mcp.streamable_http_app(json_response=json_response)


if __name__ == "__main__":
    serve(
        {
            "json": partial(server, json_response=True),
            "event-stream": partial(server, json_response=False),
        }
    )
