"""One deep dive: compute the facts, put the run through the skill's gates, and rank the options."""

import json
from pathlib import Path

from skillgrow.kit import InputError, workflow, write_atomic
from skillgrow.scenarios.perf_deepdive.collect import collect_evidence
from skillgrow.scenarios.perf_deepdive.facts import compute_facts
from skillgrow.scenarios.perf_deepdive.options import rank_options
from skillgrow.scenarios.perf_deepdive.plan import PLAN_FILE, DivePlan, read_plan
from skillgrow.scenarios.perf_deepdive.report import DiveReport, markdown
from skillgrow.scenarios.perf_deepdive.sides import load_rules
from skillgrow.scenarios.perf_deepdive.study import DiveStudy, Facts


def dive(skill: Path, run: workflow.RunFolder, plan: DivePlan, noise_band: float | None = None) -> DiveReport:
    """Reads the run and writes nothing."""
    declared = workflow.require_workflow(skill)
    if noise_band is not None:
        declared = declared.model_copy(
            update={"parameters": declared.parameters | {"noise_band": noise_band}}
        )
    study = DiveStudy(run, load_rules(skill), plan)
    facts = compute_facts(study)
    files = run.with_files(_fact_files(facts))
    table = workflow.build_table(declared, files)
    judgements = {
        s.id: workflow.read_stage(s, files).documents.get("judgement") for s in declared.stages if s.judgement
    }
    return DiveReport(
        table=table,
        options=tuple(rank_options(table, facts, judgements)),
        facts=facts,
        strays=(*study.base.strays, *study.head.strays),
    )


def dive_folder(
    skill: Path, run: Path, *, benchmark: str | None, noise_band: float | None, collect: bool
) -> DiveReport:
    """Dive into a folder, collecting first if asked, and leave the facts and the report in it."""
    files = workflow.RunFolder(run)
    if not any(name == PLAN_FILE or name.startswith(("base/", "head/")) for name in files):
        raise InputError(
            f"there is no base/, head/ or {PLAN_FILE} here.",
            file=run,
            hint="Put each side's pyperf result in base/ and head/, as pyperf.json.",
        )
    plan = read_plan(files)
    plan = plan.model_copy(update={"benchmark": benchmark or plan.benchmark})
    if collect:
        collect_evidence(skill, run, plan, redo=_sent_back(skill, run, plan))
    report = dive(skill, workflow.RunFolder(run), plan, noise_band)
    for name, content in _fact_files(report.facts).items():
        write_atomic(run / name, content)
    write_atomic(run / workflow.TABLE_FILE, report.table.model_dump_json(indent=2))
    write_atomic(run / "report.json", report.model_dump_json(indent=2))
    write_atomic(run / "report.md", markdown(report))
    return report


def _sent_back(skill: Path, run: Path, plan: DivePlan) -> list[str]:
    """The files of the stages that are sent back. Their hashes are saved, to tell the new from the old."""
    # The plan may name a new benchmark, which the results that are about to be replaced do not have.
    table = dive(skill, workflow.RunFolder(run), plan.model_copy(update={"benchmark": None})).table
    write_atomic(run / workflow.TABLE_FILE, table.model_dump_json(indent=2))
    return [name for row in table.rows if row.status == "sent_back" for name in row.evidence]


def _fact_files(facts: dict[str, Facts]) -> dict[str, bytes]:
    return {f"facts/{stage}.json": json.dumps(each, indent=2).encode() for stage, each in facts.items()}
