"""Serves a built site from inside an agent."""

from pathlib import Path

from starlette.routing import BaseRoute, Route
from starlette.staticfiles import StaticFiles


def site_routes(site: Path) -> list[BaseRoute]:
    """Route the site's paths to its files, whose bytes are served unchanged."""
    files = StaticFiles(directory=site)
    paths = ["/.well-known/{name}", "/v1/versions.json", "/v1/descriptors/{hex}", "/agentdoc.html"]
    return [Route(path, files) for path in paths]
