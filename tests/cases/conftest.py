import pytest

from skillgrow import Output
from skillgrow.cases.fixtures import laid_out
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.measure.grader import Grader
from skillgrow.sandboxes import open_sandbox


@pytest.fixture
def passes(tmp_path):
    """Whether each of a case's checks passes on an output."""

    def grade(case, output):
        output = output if isinstance(output, Output) else Output(value=output)
        grader = Grader(tmp_path, open_sandbox(SandboxConfig()))
        return [check.passed for check in grader(laid_out(case, tmp_path / ".cache"), output)]

    return grade
