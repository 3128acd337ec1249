"""Serves several applications, each on a free loopback port, until stdin closes.

Prints one line: a JSON object from each application's name to its origin. Whenever an application
does work, a line with its name is added to the file that is the script's only argument.
"""

import asyncio
import json
import socket
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp


@dataclass(frozen=True)
class Site:
    """Where one application is served."""

    name: str
    origin: str

    def count_run(self) -> None:
        """Record that the application did work."""
        with Path(sys.argv[1]).open("a", encoding="utf-8") as runs:
            print(self.name, file=runs)


def serve(factories: Mapping[str, Callable[[Site], ASGIApp]]) -> None:
    """Serve what each factory makes."""
    asyncio.run(_serve(factories))


async def _serve(factories: Mapping[str, Callable[[Site], ASGIApp]]) -> None:
    origins, tasks = {}, []
    for name, factory in factories.items():
        listener = socket.create_server(("127.0.0.1", 0))
        origins[name] = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(factory(Site(name, origins[name])), log_level="warning")
        server = uvicorn.Server(config)
        tasks.append(asyncio.create_task(server.serve([listener])))
    print(json.dumps(origins), flush=True)
    await asyncio.to_thread(sys.stdin.read)
