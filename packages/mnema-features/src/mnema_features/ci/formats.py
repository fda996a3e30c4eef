"""A report's findings for other programs: GitHub's annotations, and SARIF."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from mnema.sdk import text
from mnema_features.ci.report import Finding, Report

ANNOTATIONS = {"fail": "error", "warn": "warning", "approved": "notice"}
SARIF_LEVELS = {"fail": "error", "warn": "warning", "approved": "note"}
SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def annotations(report: Report) -> Iterator[str]:
    """The workflow commands that put each finding on its file and line."""
    for finding in report.findings:
        title = f"mnema: {finding.rule or finding.code}"
        given = {"file": finding.path, "line": finding.line, "title": title}
        properties = ",".join(f"{name}={_property(said)}" for name, said in given.items() if said)
        yield f"::{ANNOTATIONS[finding.level]} {properties}::{_data(text.line(finding.message))}"


def sarif(report: Report) -> Iterator[str]:
    """The report as SARIF 2.1.0."""
    rules = {
        _rule_id(finding): {
            "id": _rule_id(finding),
            "shortDescription": {"text": finding.item.title if finding.item else finding.code},
            **({"help": {"text": finding.item.body}} if finding.item else {}),
        }
        for finding in report.findings
    }
    run = {
        "tool": {"driver": {"name": "mnema", "rules": list(rules.values())}},
        "results": [_result(finding) for finding in report.findings],
    }
    yield json.dumps({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding) -> dict[str, Any]:
    # Code scanning takes no result that lacks a place, so one about no file goes on the record.
    place = {
        "artifactLocation": {"uri": quote(finding.path or ".mnema", errors="surrogateescape")},
        "region": {"startLine": finding.line or 1},
    }
    # Square brackets would make a link.
    message = text.line(finding.message).replace("[", "\\[").replace("]", "\\]")
    return {
        "ruleId": _rule_id(finding),
        "level": SARIF_LEVELS[finding.level],
        "message": {"text": message},
        "locations": [{"physicalLocation": place}],
    }


def _rule_id(finding: Finding) -> str:
    return finding.rule or finding.code


def _data(said: str) -> str:
    return said.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(said: object) -> str:
    return _data(str(said)).replace(":", "%3A").replace(",", "%2C")
