"""An agent from the official A2A SDK that serves the folder `site`, beside its record of runs."""

import sys
from functools import cache
from pathlib import Path

from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCard
from google.protobuf import json_format
from serving import Site, serve
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from a2a_agents import Sorter
from site_routes import site_routes


@cache
def agent(site: Site) -> ASGIApp:
    """Make the agent from its built card."""
    folder = Path(sys.argv[1]).with_name("site")
    card = json_format.Parse((folder / ".well-known/agent-card.json").read_bytes(), AgentCard())
    handler = DefaultRequestHandler(Sorter(site), InMemoryTaskStore(), card)
    own_routes = [*create_jsonrpc_routes(handler, "/a2a"), *create_rest_routes(handler)]
    sign_in = Route("/.well-known/oauth-protected-resource", JSONResponse({"resource": "/a2a"}))
    return Starlette(routes=[*site_routes(folder), sign_in, *own_routes])


def on_first_request(site: Site) -> ASGIApp:
    """Put off making the agent, since its site can only be built once its port is known."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await agent(site)(scope, receive, send)

    return app


if __name__ == "__main__":
    serve({"site": on_first_request})
