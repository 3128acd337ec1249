"""A static host for the folder that holds the record of runs, and so for the sites built in it."""

import sys
from pathlib import Path

from serving import serve
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

if __name__ == "__main__":
    files = StaticFiles(directory=Path(sys.argv[1]).parent)
    serve({"host": lambda _: Starlette(routes=[Mount("/", files)])})
