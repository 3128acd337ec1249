"""The command that the package installs."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND, Registry

import agent_descriptor as ad


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-m", "agent_descriptor"]])
def test_exit_statuses(command: list[str], draft: bytes, tmp_path: Path) -> None:
    def run(*arguments: str, stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
        line = [*command, *arguments]
        return subprocess.run(line, input=stdin, cwd=tmp_path, capture_output=True, check=False)

    assert run("--version").stdout.decode() == f"agent-descriptor {ad.__version__}\n"
    assert run("check", "-", stdin=draft).returncode == 0
    assert run("check", "-", stdin=b"{}").returncode == 1
    assert run("check", "missing.json").returncode == 2
    assert b"Usage: agent-descriptor" in run("chek").stderr


def test_the_library_answers_as_the_command_does(signed: bytes, tmp_path: Path) -> None:
    name = os.fsdecode(b"not-utf-8-\xff.json" if sys.platform == "linux" else b"agent.json")
    tampered = signed.replace(b"Reviews", b"Rewrites")
    (tmp_path / name).write_bytes(tampered)
    for verb, report in (("check", ad.check(tampered)), ("verify", ad.verify(tampered))):
        line = [COMMAND, verb, name, "--format=json"]
        printed = subprocess.run(line, cwd=tmp_path, capture_output=True, check=False).stdout
        assert json.loads(printed) | {"path": None} == report.to_dict() | {"path": None}


def test_ctrl_c_stops_a_command_that_waits(tmp_path: Path) -> None:
    line, pipe = [COMMAND, "conformance", "harness"], subprocess.PIPE
    with subprocess.Popen(line, cwd=tmp_path, stdin=pipe, stdout=pipe, bufsize=0) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(b"{}\n")
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_ctrl_c_stops_the_registry_in_good_order(registry: Registry) -> None:
    registry.process.send_signal(signal.SIGINT)
    assert registry.process.wait(60) == 0
