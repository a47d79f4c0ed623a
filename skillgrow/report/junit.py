"""A replay as JUnit XML, for a user's CI."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from skillgrow.files.writing import write_atomic
from skillgrow.records import CaseResult

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(
    path: Path, skill: str, results: Sequence[CaseResult], regressed: Collection[str] | None
) -> None:
    """Against another version, only the `regressed` cases fail. Those that failed there too are skipped."""
    suite = TestSuite(_legal(skill))
    suite.add_testcases([_test_case(skill, result, regressed) for result in results])
    document = JUnitXml()
    document.add_testsuite(suite)
    document.update_statistics()
    write_atomic(path, b'<?xml version="1.0" encoding="utf-8"?>\n' + document.tostring())


def _test_case(skill: str, result: CaseResult, regressed: Collection[str] | None) -> TestCase:
    test = TestCase(_legal(result.case.id), classname=_legal(f"{skill}.{result.split}"))
    lines = [
        _legal(f"{check.id}: {check.message or 'failed'}") for check in result.checks if not check.passed
    ]
    if result.error is not None:
        test.result = [Error(_legal(result.error))]
    elif result.case.id in regressed if regressed is not None else lines:
        failure = Failure(lines[0] if lines else "it scores lower than on the other version")
        failure.text = "\n".join(lines)
        test.result = [failure]
    elif lines:
        test.result = [Skipped(f"It fails, but this is no regression. {lines[0]}")]
    return test


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
