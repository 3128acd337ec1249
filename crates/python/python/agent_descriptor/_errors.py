"""The exceptions. The native module raises them by name."""

import json

from ._types import PinReport, Report


class Error(Exception):
    """The base of this package's exceptions."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class RefusedError(Error, ValueError):
    """A document was not produced or not handed over, for the reasons in `report`."""

    report: Report
    """The findings."""

    def __init__(self, message: str, report_json: str) -> None:
        super().__init__(message, report_json)
        self.report = Report(json.loads(report_json))


class ReviewNeededError(RefusedError):
    """An agent is not handed over, because a person must look at it first."""

    report: PinReport
    """What has changed, and the `verdict`."""

    def __init__(self, message: str, report_json: str) -> None:
        super().__init__(message, report_json)
        self.report = PinReport(json.loads(report_json))


class NetworkError(Error):
    """A request gave no answer that could be used."""


class AddressPolicyError(NetworkError):
    """The address policy forbids an address, so nothing was sent to it."""


class StatusError(NetworkError):
    """A server answered with an HTTP status that is of no use."""

    status: int
    """The HTTP status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)
        self.status = status


class SiteError(Error):
    """A site's files could not be read or written, or its history is not whole."""
