"""Carries Python values to an operation, and its answer back."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from enum import Enum
from typing import Any, Final, TypeAlias

from . import _native

Document: TypeAlias = bytes | bytearray | memoryview | str
"""A document's exact bytes, or its text, which is taken as UTF-8."""

JsonFile: TypeAlias = Document | Mapping[str, object]
"""A file that nobody signs, such as requirements: its content, or the object that it would hold."""

_BINARY = (bytes, bytearray, memoryview)


class Unpinned(Enum):
    """The default of a pin that is left out."""

    ANY = "any"

    def __repr__(self) -> str:
        return "<any>"


ANY: Final = Unpinned.ANY


def pin(name: str, value: str | Unpinned | None) -> str | None:
    """Return a pin, or None if it was left out. None itself is most likely an unset variable."""
    if value is None:
        message = f"`{name}` is None; give the pin, or leave the argument out to accept any"
        raise TypeError(message)
    return None if value is ANY else value


def _plain(value: object) -> object:
    """Return a value as one that `json` can write."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=str)
    message = f"a value of type {type(value).__name__} has no form in JSON"
    raise TypeError(message)


_to_json = json.JSONEncoder(default=_plain).encode
_from_json = json.JSONDecoder().raw_decode


def as_bytes(name: str, document: object) -> bytes:
    """Return a document's bytes."""
    if isinstance(document, _BINARY):
        return bytes(document)
    if isinstance(document, str):
        # A lone surrogate goes through, so that the check can say where it is.
        return document.encode("utf-8", "surrogatepass")
    message = f"`{name}` must be bytes or str, not {type(document).__name__}"
    raise TypeError(message)


def as_file(file: object) -> Document | None:
    """Return the content of a file that may have been given as an object."""
    if file is None or isinstance(file, (*_BINARY, str)):
        return file
    return _to_json(file)


def as_inputs(inputs: object) -> object:
    """Return a request's inputs, with each that is bytes as a file of that size."""
    if not isinstance(inputs, Mapping):
        return inputs
    return {
        name: {"$bytes": memoryview(given).nbytes} if isinstance(given, _BINARY) else given
        for name, given in inputs.items()
    }


def each(name: str, documents: Iterable[Document] | None) -> list[tuple[str, object]]:
    """Return a list of documents, each under the list's name."""
    if isinstance(documents, (*_BINARY, str)):
        message = f"`{name}` must be a list of documents"
        raise TypeError(message)
    return [(name, as_bytes(name, document)) for document in documents or ()]


def call(
    operation: str, documents: list[tuple[str, object]], arguments: dict[str, object]
) -> dict[str, Any]:
    """Perform an operation. What is None is left out."""
    given = {name: value for name, value in arguments.items() if value is not None}
    answer, produced = _native.call(
        operation,
        _to_json(given) if given else "",
        [(name, as_bytes(name, document)) for name, document in documents if document is not None],
    )
    members: dict[str, Any] = _from_json(answer)[0]
    members.update(produced)
    return members
