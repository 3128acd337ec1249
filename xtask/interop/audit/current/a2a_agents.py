"""Agents from the official A2A SDK: both HTTP bindings, in 1.0 and its 0.3 compatibility."""

from functools import partial

from a2a.helpers import new_text_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH
from serving import Site, serve
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send


class Sorter(AgentExecutor):
    """Counts every time that it is asked for anything."""

    def __init__(self, site: Site) -> None:
        """Count runs for `site`."""
        self._site = site

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Answer with one message."""
        self._site.count_run()
        await event_queue.enqueue_event(new_text_message("Sorted.", context_id=context.context_id))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Count the request, since there is never a task to cancel."""
        del context, event_queue
        self._site.count_run()


def card(origin: str, *, declares_bearer: bool) -> AgentCard:
    """Describe the agent."""
    result = AgentCard(
        name="Sorter",
        description="Sorts mail.",
        version="1.0.0",
        capabilities=AgentCapabilities(streaming=False),
        supported_interfaces=[
            AgentInterface(url=origin + path, protocol_binding=binding, protocol_version=version)
            for version in ("1.0", "0.3")
            for binding, path in (("JSONRPC", "/rpc"), ("HTTP+JSON", "/rest"))
        ],
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="sort", name="Sort", description="Sorts a letter.", tags=["mail"])],
    )
    if declares_bearer:
        result.security_schemes["token"].http_auth_security_scheme.scheme = "Bearer"
        result.security_requirements.add().schemes["token"].SetInParent()
    return result


def agent(site: Site, *, declares_bearer: bool, speaks_0_3: bool = True) -> ASGIApp:
    """Make the SDK's server, which enforces nothing that its card declares."""
    agent_card = card(site.origin, declares_bearer=declares_bearer)
    handler = DefaultRequestHandler(Sorter(site), InMemoryTaskStore(), agent_card)
    return Starlette(
        routes=[
            *create_agent_card_routes(agent_card),
            *create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat=speaks_0_3),
            *create_rest_routes(handler, path_prefix="/rest", enable_v0_3_compat=speaks_0_3),
        ]
    )


def guarded_agent(site: Site) -> ASGIApp:
    """Put a demand for a bearer token in front of everything but the card."""
    inner = agent(site, declares_bearer=True)
    refusal = Response(status_code=401, headers={"WWW-Authenticate": 'Bearer realm="sorter"'})

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        is_admitted = (
            scope["type"] != "http"
            or scope["path"] == AGENT_CARD_WELL_KNOWN_PATH
            or (b"authorization", b"Bearer example") in scope["headers"]
        )
        await (inner if is_admitted else refusal)(scope, receive, send)

    return guard


if __name__ == "__main__":
    serve(
        {
            "open": partial(agent, declares_bearer=False),
            "unenforced": partial(agent, declares_bearer=True),
            "only-current": partial(agent, declares_bearer=False, speaks_0_3=False),
            "guarded": guarded_agent,
        }
    )
