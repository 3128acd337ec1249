from typing import Any, final

__all__ = ["VERSION", "Client", "build", "call", "run"]

VERSION: str

def call(
    operation: str, arguments: str, documents: list[tuple[str, bytes]]
) -> tuple[str, list[tuple[str, bytes]]]: ...
def build(client: Client, arguments: dict[str, object]) -> dict[str, Any]: ...
def run(arguments: list[str]) -> int: ...

@final
class Client:
    def __new__(
        cls,
        *,
        allow_private: bool,
        timeout: float | None,
        headers: list[tuple[str, str]],
        proxy: str | None,
        edition: str | None,
        max_bytes: int | None,
    ) -> Client: ...
    def fetch(
        self,
        *,
        url: str | None,
        registry: str | None,
        subject: str | None,
        digest: str | None,
        allow_unsigned: bool,
    ) -> tuple[bytes, str]: ...
    def search(
        self,
        *,
        registry: str,
        filters: list[tuple[str, str]],
        requirements: bytes | None,
        limit: int | None,
        allow_unsigned: bool,
    ) -> tuple[list[dict[str, Any]], list[str]]: ...
    def fetch_card(self, url: str) -> bytes: ...
