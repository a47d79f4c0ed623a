"""The program behind action.yml: compare each changed skill with a commit, and write a job summary."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import git
import typer

from skillgrow import api, terminal
from skillgrow.cli import display
from skillgrow.errors import InputError, SkillGrowError
from skillgrow.project.drafting import runs_in_an_agent
from skillgrow.project.project import Project, Subject
from skillgrow.project.suite import Suite, load_suite
from skillgrow.report.comparison import comparison_page
from skillgrow.report.export import to_markdown
from skillgrow.report.page import Page
from skillgrow.wording import phrase, use_language

_FULL_HASH = re.compile("[0-9a-f]{40,64}")


class _Entry(NamedTuple):
    page: Page
    exit_code: int = 0


def check_changes(
    base: Annotated[str, typer.Option(help="The commit to compare with.")],
    budget: Annotated[int, typer.Option(min=1, help="The most executions for each skill.")],
    summary: Annotated[Path, typer.Option(help="The Markdown file to append to.")],
    keyless: Annotated[bool, typer.Option("--keyless", help="Skip the skills that need a key.")] = False,
) -> None:
    """Exit with 1 if a skill got worse, and otherwise with the code of the gravest error."""
    codes = set()
    for page, code in _entries(base, budget, keyless):
        with summary.open("a", encoding="utf-8") as stream:
            stream.write(terminal.printable(to_markdown(page)).rstrip() + "\n\n")
        terminal.say(page.headline)
        terminal.say(page.answer)
        codes.add(code)
    raise typer.Exit(1 if 1 in codes else max(codes))


def _entries(base: str, budget: int, keyless: bool) -> Iterator[_Entry]:
    try:
        with Project.require() as project:
            use_language(lambda: project.config.language or "en")
            if not base.strip("0"):  # The first push of a branch gives a hash of zeros.
                cause = phrase("there is no base commit.")
                raise InputError(cause, hint=phrase("Run on pull_request, or set the input `base`."))
            skills = [project.skill(name) for name in project.skills()]
            changed = [subject for subject in skills if _has_changed(subject, base)]
            for subject in changed:
                yield _entry(subject, base, budget, keyless)
            if not changed:
                checked = phrase("The project has {n:skill}. Nothing was run.", n=len(skills))
                yield _notice(phrase("No skill has changed"), checked)
    except SkillGrowError as error:
        yield _notice(phrase("Nothing could be compared"), error.message, error.exit_code)


def _has_changed(subject: Subject, base: str) -> bool:
    try:
        repository = git.Repo(subject.project.root, search_parent_directories=True)
    except git.InvalidGitRepositoryError as error:
        cause = phrase("this is not in a git repository.")
        raise InputError(cause, file=subject.project.root, hint=phrase("Check it out first.")) from error
    with repository:
        if not subject.folder.is_relative_to(Path(repository.working_dir).resolve()):
            return False
        if subject.tree(f"git:{base}") is None:
            return True
        return bool(repository.git.diff("--name-only", base, "--", f":(literal){subject.folder}"))


def _entry(subject: Subject, base: str, budget: int, keyless: bool) -> _Entry:
    """One skill's error does not keep the others from being compared."""
    skipped = phrase("{skill}: skipped", skill=subject.name)
    try:
        suite = load_suite(subject, optional=True)
        if not (suite.cases or suite.unreadable):
            return _notice(skipped, phrase("It changed, but it has no confirmed case to measure it on."))
        if keyless and _needs_a_key(subject, suite):
            why = phrase(
                "It changed, but was not measured: it needs a model's key, and a pull request from a fork "
                "or from Dependabot is given none. After reading the change, a maintainer can push it to a "
                "branch of this repository."
            )
            return _notice(skipped, why)
        before = "none" if subject.tree(f"git:{base}") is None else f"git:{_short(base)}"
        plan = api.plan_comparison(subject, before, "live", budget)
        with display.spending(plan.estimate(), yes=True) as observer:
            comparison = api.run_comparison(plan, observer)
    except SkillGrowError as error:
        return _notice(phrase("{skill}: not compared", skill=subject.name), error.message, error.exit_code)
    page = comparison_page(comparison, brief=True)
    if comparison.outcome == "worse" or comparison.worse:
        return _Entry(page, 1)
    return _Entry(page, InputError.exit_code if comparison.unreadable else 0)


def _needs_a_key(subject: Subject, suite: Suite) -> bool:
    """An agent, a rubric's grader, or a program that is passed variables which this job lacks."""
    running, grading = subject.model("run"), subject.model("judge")
    if runs_in_an_agent(subject) and (running is None or running.billed):
        return True
    has_rubric = any(check.type == "rubric" for case in suite.cases for check in case.checks)
    if has_rubric and grading and grading.billed:
        return True
    return not all(os.environ.get(name) for name in subject.config.sandbox.env)


def _short(base: str) -> str:
    return base[:12] if _FULL_HASH.fullmatch(base) else base


def _notice(headline: str, text: str, exit_code: int = 0) -> _Entry:
    return _Entry(Page(headline, "plain", answer=text, sections=(), cost="", advice=()), exit_code)


if __name__ == "__main__":
    typer.run(check_changes)
