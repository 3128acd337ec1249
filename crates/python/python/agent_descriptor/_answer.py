"""What every answer has in common."""

import copy
from typing import Any, ClassVar


class Answer:
    """A read-only view of a JSON object that the toolkit gave."""

    _SECRETS: ClassVar[tuple[str, ...]] = ()
    """The members that `repr` leaves out."""

    def __init__(self, members: dict[str, Any]) -> None:
        self._members = members

    def to_dict(self) -> dict[str, Any]:
        """Return the members under their JSON names. A document among them is `bytes`."""
        return copy.deepcopy(self._members)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._members == self._members

    def __hash__(self) -> int:
        return hash(frozenset(self._members))

    def __repr__(self) -> str:
        shown = (
            f"{name}={_shown(value)}"
            for name, value in self._members.items()
            if name not in self._SECRETS
        )
        return f"{type(self).__name__}({', '.join(shown)})"


def _shown(value: object) -> str:
    return f"<{len(value)} bytes>" if isinstance(value, bytes) else repr(value)
