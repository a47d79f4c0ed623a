"""Suites written for other tools, read in place. Each module knows one dialect.

evals       `assertions`, `expectations`, `expected_behavior` and `files`; `expected_output` where there is
            no assertion; NVIDIA's `ground_truth`, `expected_skill`, and `expected_script` as a tool call
triggers    whether the skill should be chosen, and any checks as in evals
waza        `expected`, fixtures, and graders of text, files, diffs, code, prompts, programs, schemas, tools
            and triggers
dotnet      assertions, `rubric`, `setup.files`, `expect_activation` and tools
vally       as dotnet, and the graders of skills invoked, tool calls, completion and an empty diff
skill_up    `expect`, the case's files, and judges by rule or by criteria
promptfoo   `defaultTest`, and the text, regex, JSON, rubric, Python, JavaScript and `skill-used` assertions
tessl       the checklist, weighted by `max_score`; `inputs/` and `resources/`

An assertion of an unknown type is a rubric only if it holds nothing but a sentence. So are a type that is a
sentence, such as `must_ask_first`, and the sentences under a key of the author's own, such as
`expected_coverage`. A promptfoo case's input is the first prompt filled in with its `vars`, less the system
message and SKILL.md, since the runner loads the version under test.

A suite's models, timeouts, repeats and rubric thresholds are not used. These checks cannot be run:
similarity, limits on cost, latency or tokens, the order of actions, transforms, templates with
logic, a tool's plug-in graders, and triggers where a program runs the skill.
"""

from typing import Any

from skillgrow.cases.dialects import dotnet, evals, promptfoo, skill_up, tessl, triggers, vally, waza
from skillgrow.cases.reading import CaseFile
from skillgrow.errors import InputError


def read_suite(file: CaseFile, data: Any) -> bool:
    """Add a suite's cases to `file`. False if the data is in none of the dialects."""
    dialect = next(
        (
            d
            for d in (tessl, promptfoo, waza, vally, skill_up, dotnet, evals)
            if d.recognises(file.path, data)
        ),
        None,
    )
    builders = [*(dialect.read(file, data) if dialect else ()), *triggers.read(file, data)]
    for builder in builders:
        try:
            file.cases.append(builder.build())
        except InputError as error:
            file.refuse(builder.id, error)
    return bool(dialect or builders)
