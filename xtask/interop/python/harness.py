"""A conformance harness that uses only the package's public API."""

import base64
import inspect
import json
import sys
from collections.abc import Callable
from typing import Any

import agent_descriptor as ad

Object = dict[str, Any]

# Any other operation has the function of its own name.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "bind": ad.sign_with_report,
    "check-projection": ad.check,
    "key": ad.parse_key,
    "kind": ad.parse_kind,
    "schema": ad.fits_schema,
    "sign": ad.signature,
}

# The results of the functions that return a plain value.
RESULTS: dict[str, Callable[[Any], Object]] = {
    "canonical": lambda canonical: {"ok": True, "canonical": canonical.decode()},
    "digest": lambda digest: {"digest": digest},
    "read": lambda document: {"document": document},
    "schema": lambda valid: {"valid": valid},
    "sign": lambda sig: {"ok": True, "sig": sig},
}


def as_json(document: bytes) -> object:
    """Read a document. The protocol has no place for a page, so a page is `None`."""
    return json.loads(document) if document.startswith(b"{") else None


def result_of_an_answer(answer: ad.Report) -> Object:
    """Give the answer's members, with each document as JSON."""
    members = answer.to_dict().items()
    return {name: as_json(one) if isinstance(one, bytes) else one for name, one in members}


def perform(request: Object) -> Object:
    """Call the operation's function with what it takes of the request."""
    operation = request["operation"]
    function = FUNCTIONS.get(operation) or getattr(ad, operation.replace("-", "_"))
    given = {role: base64.b64decode(text) for role, text in request["documents"].items()}
    given |= request["arguments"]
    renamed: Object = {"kind": given.get("as"), "sources": None}
    if "source" in given:
        renamed["sources"] = [given["source"]]
    taken = inspect.signature(function).parameters
    try:
        value = function(**{name: one for name, one in (given | renamed).items() if name in taken})
    except ad.RefusedError as error:
        return {"ok": False} if operation in RESULTS else error.report.to_dict()
    return RESULTS.get(operation, result_of_an_answer)(value)


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin.buffer):
        print(json.dumps({"id": request["id"], "result": perform(request)}), flush=True)
