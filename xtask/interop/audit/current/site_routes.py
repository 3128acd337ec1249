"""Serves a built site from inside an agent."""

from pathlib import Path

from starlette.routing import BaseRoute, Match, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope


def site_routes(site: Path) -> list[BaseRoute]:
    """Serve the site's files unchanged, and leave every other path to the routes that follow."""
    files = StaticFiles(directory=site)

    class IfBuilt(Route):
        def matches(self, scope: Scope) -> tuple[Match, Scope]:
            match, child = super().matches(scope)
            if match is Match.FULL:
                file = site / self.path[1:].format(**child["path_params"])
                if file in file.parent.glob("*"):
                    return match, child
            return Match.NONE, {}

    paths = ["/.well-known/{name}", "/v1/versions.json", "/v1/descriptors/{hex}", "/agentdoc.html"]
    return [IfBuilt(path, files) for path in paths]
