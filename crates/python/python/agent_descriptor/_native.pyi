from typing import Any, final

__all__ = ["VERSION", "Client", "Guard", "build", "call", "resolve", "run"]

VERSION: str

def call(
    operation: str, arguments: str, documents: list[tuple[str, bytes]]
) -> tuple[str, list[tuple[str, bytes]]]: ...
def build(client: Client, arguments: dict[str, object]) -> dict[str, Any]: ...
def resolve(
    client: Client, arguments: dict[str, object]
) -> tuple[str, bytes | None, bytes | None]: ...
def run(arguments: list[str]) -> int: ...

@final
class Guard:
    def __new__(
        cls, files: list[tuple[str, bytes]], paths: list[str] | None, max_body_bytes: int | None
    ) -> Guard: ...
    @staticmethod
    def served_as(path: str) -> str | None: ...
    @staticmethod
    def is_read_at_the_start(path: str) -> bool: ...
    @property
    def max_body_bytes(self) -> int: ...
    @property
    def requests_per_hour(self) -> float | None: ...
    @property
    def site_path(self) -> str: ...
    def watches(self, path: str) -> bool: ...
    def judge(
        self, path: str, content_type: str, content_encoding: str, body: bytes, wait: int | None
    ) -> tuple[int, tuple[int, bytes, str] | None]: ...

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
