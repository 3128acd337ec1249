"""Servers from the official MCP SDK 1.x, which knows only the handshake."""

from functools import partial

from mcp.server.fastmcp import FastMCP
from serving import Site, serve
from starlette.types import ASGIApp


def server(site: Site, *, json_response: bool) -> ASGIApp:
    """Make a server with one tool."""
    mcp = FastMCP("Sorter", json_response=json_response, log_level="WARNING")
    mcp.add_tool(site.count_run, name="sort")
    return mcp.streamable_http_app()


if __name__ == "__main__":
    serve(
        {
            "json": partial(server, json_response=True),
            "event-stream": partial(server, json_response=False),
        }
    )
