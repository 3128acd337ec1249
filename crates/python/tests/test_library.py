"""The pure functions, as a Python program meets them."""

import inspect
import json
import pickle
import re
import sys
import threading
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import pytest
from conftest import EXAMPLES

import agent_descriptor as ad


def rules(report: ad.Report) -> list[str]:
    return [finding.rule for finding in report.findings if finding.severity == "error"]


def test_the_readme_runs() -> None:
    readme = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(example, {})  # noqa: S102


def test_text_and_every_kind_of_bytes_give_one_answer(signed: bytes) -> None:
    report = ad.check(signed)
    assert (report.ok, report.state, report.signature) == (True, "bound", "verified")
    assert report.digest == ad.digest(signed)
    for form in (signed.decode(), bytearray(signed), memoryview(signed)):
        assert ad.check(form) == report


@pytest.mark.parametrize("document", [b"", b"\xff\xfe", "[" * 100_000, '"\ud800"', b" " * 2**21])
def test_bad_input_is_judged_and_never_raised(document: bytes | str, signed: bytes) -> None:
    for report in (
        ad.check(document),
        ad.verify(document),
        ad.meets(document, {}),
        ad.meets(signed, document),
        ad.preflight(document, "review"),
        ad.diff(signed, document),
        ad.drift(signed, document),
    ):
        assert not report
        assert rules(report)


def test_a_document_is_never_taken_from_a_dict(signed: bytes) -> None:
    with pytest.raises(TypeError, match="`document` must be bytes or str, not dict"):
        ad.verify(json.loads(signed))


@pytest.mark.parametrize("subject", ["", "nonsense", False, 0, "\ud800"])
def test_a_bad_pin_fails_the_verification(signed: bytes, subject: Any) -> None:  # noqa: ANN401
    assert rules(ad.verify(signed, subject=subject)) == ["file-invalid"]


def test_a_pin_that_is_none_is_an_error(signed: bytes) -> None:
    unset: Any = None
    calls: list[Callable[[], object]] = [
        lambda: ad.verify(signed, subject=unset),
        lambda: ad.verify(signed, digest=unset),
        lambda: ad.meets(signed, {}, subject=unset),
        lambda: ad.preflight(signed, "review", subject=unset),
        lambda: ad.fetch("agent.example", subject=unset),
    ]
    for call in calls:
        with pytest.raises(TypeError, match="is None"):
            call()


def test_a_refusal_carries_its_report(key: ad.KeyPair) -> None:
    with pytest.raises(ad.RefusedError, match="json-syntax") as refusal:
        ad.sign(b"{", key.seed)
    assert rules(refusal.value.report) == ["json-syntax"]
    assert pickle.loads(pickle.dumps(refusal.value)).report == refusal.value.report  # noqa: S301


def test_no_seed_is_shown(draft: bytes, signed: bytes, key: ad.KeyPair) -> None:
    with pytest.raises(ad.RefusedError) as refusal:
        ad.sign(draft, key.seed[:-1])
    for shown in (key, refusal.value, ad.verify(signed, subject=key.seed)):
        assert key.seed[4:40] not in repr(shown) + str(shown)


def test_a_seed_is_taken_as_its_file_holds_it(draft: bytes, key: ad.KeyPair) -> None:
    assert ad.sign(draft, f"{key.seed}\n".encode()) == ad.sign(draft, key.seed)


def test_a_finding_has_its_place_and_its_fix() -> None:
    slip = '{"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts mail.",}'
    finding = ad.check(slip).findings[0]
    assert finding.fix is not None
    assert (finding.rule, finding.line, finding.fix.applicability) == ("json-syntax", 1, "safe")
    fixed = ad.fix(slip)
    assert (fixed.ok, fixed.fixed, fixed.document) == (True, 1, slip.replace(",}", "}").encode())


def test_a_caller_gets_typed_answers(signed: bytes) -> None:
    met = ad.meets(signed, {"promises": {"no_training"}, "max_retention_days": 7})
    assert [one.result for one in met.requirements or []] == ["met", "not_met"]
    assert rules(ad.meets(signed, {"promisses": []})) == ["file-invalid"]

    pdf: ad.FileInput = {"size": 1000, "media_type": "application/pdf"}
    advice = ad.preflight(signed, "review", {"party": "Acme", "contract": pdf})
    assert (advice.ok, advice.seal) == (True, "must_not")
    assert ad.preflight(signed, "renewals", {"contract": b"Any file."})
    untyped = ad.preflight(signed, "review", {"party": "Acme", "contract": b"No known type."})
    assert rules(untyped) == ["input-kind"]

    settings = ad.config(signed, set={"max_pages": 12}).settings or {}
    assert (settings["max_pages"].value, settings["max_pages"].from_) == (12, "run")

    delivered, now = (datetime(2030, month, 1, tzinfo=timezone.utc) for month in (1, 2))
    quote = ad.quote(signed, "review", delivered, 0, steps=["flag"], now=now)
    assert (quote.amount_micro, quote.currency) == (1_500_000, "EUR")


def test_projections_agree_with_their_descriptor(signed: bytes, key: ad.KeyPair) -> None:
    deployment = json.loads((EXAMPLES / "deployment.json").read_bytes())
    card = ad.project_a2a(signed, deployment, seed=key.seed).document
    drift = ad.drift(signed, card)
    assert (drift.ok, drift.kind, drift.signature) == (True, "card", "verified")
    page = ad.project_agentdoc(signed, deployment, sources=[card], format="html")
    assert b"Review a contract" in page.document
    assert "Review a contract" in ad.show(signed)


def test_other_threads_run_while_it_works(draft: bytes) -> None:
    document = json.dumps(json.loads(draft) | {"refusals": "Signs nothing. " * 50_000})
    may_start, has_run = threading.Event(), threading.Event()

    def run() -> None:
        may_start.wait()
        has_run.set()

    thread, interval = threading.Thread(target=run), sys.getswitchinterval()
    # With this, the other thread can run only while this one has let go of the GIL.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        may_start.set()
        assert any(ad.check(document).digest and has_run.is_set() for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_everything_public_is_documented() -> None:
    public = [getattr(ad, name) for name in ad.__all__]
    own = [one for one in public if getattr(one, "__module__", "").startswith(ad.__name__)]
    assert len(own) > 50
    assert [one for one in own if not inspect.getdoc(one)] == []
