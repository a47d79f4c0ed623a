"""The `ascend-profile` scenario."""

from collections.abc import Sequence

from skillgrow.kit import (
    Block,
    Case,
    CaseResult,
    Judge,
    Proposer,
    Runner,
    Scenario,
    Scorer,
    TextBlock,
    phrase,
)
from skillgrow.scenarios.ascend_profile import blocks
from skillgrow.scenarios.ascend_profile.judge import judge
from skillgrow.scenarios.ascend_profile.mfu import Mfu
from skillgrow.scenarios.ascend_profile.proposer import propose
from skillgrow.scenarios.ascend_profile.ranks import Ranks
from skillgrow.scenarios.ascend_profile.replay import ProfileRunner, ProfileScorer, expected_of, request_of
from skillgrow.scenarios.ascend_profile.totals import Totals
from skillgrow.scenarios.ascend_profile.validation import Validation


class AscendProfile(Scenario):
    """Skills that read profiler dumps. Their headings, peaks and thresholds are learnt from failed cases."""

    def runner(self) -> Runner:
        return ProfileRunner()

    def scorer(self) -> Scorer:
        return ProfileScorer()

    def check_case(self, case: Case) -> None:
        expected_of(case)

    def judge(self) -> Judge:
        return judge

    def proposer(self) -> Proposer:
        return propose

    def view(self, result: CaseResult) -> Sequence[Block]:
        value = result.output.value
        if not isinstance(value, dict):
            return ()
        if "refused" in value:
            return [TextBlock(title=phrase("The profile was not read"), text=str(value["refused"]))]
        match request_of(result.case).analysis:
            case "totals":
                return list(blocks.totals_blocks(Totals.model_validate(value)))
            case "mfu":
                return list(blocks.mfu_blocks(Mfu.model_validate(value)))
            case "ranks":
                return list(blocks.ranks_blocks(Ranks.model_validate(value)))
            case "validate":
                return list(blocks.validation_blocks(Validation.model_validate(value)))
