"""A check's result: one line, which tells the host how to fix what is wrong."""

from typing import NamedTuple

import typer


class Finding(NamedTuple):
    mark: str
    subject: str
    text: str


def well(subject: str, text: str) -> Finding:
    return Finding("ok", subject, text)


def warning(subject: str, text: str) -> Finding:
    """A finding that works, but may not be what the host meant. It does not change the exit code."""
    return Finding("warn", subject, text)


def failure(subject: str, text: str) -> Finding:
    return Finding("FAIL", subject, text)


class Findings:
    def __init__(self) -> None:
        self.passed = True

    def add(self, *findings: Finding) -> None:
        for mark, subject, text in findings:
            typer.echo(f"{mark:<4}  {subject}: {text}")
            if mark == "FAIL":
                self.passed = False
