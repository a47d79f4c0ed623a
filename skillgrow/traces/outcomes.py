"""Whether a run passed, from the files that a verifier or a person left beside its transcript."""

import re
from functools import lru_cache
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.tables import read_sheets
from skillgrow.files.text import read_text
from skillgrow.traces.values import Json, first, mapping, mappings, number, word

_LABELS = "outcomes.csv"
_LEVELS = 6
"""Codex keeps a rollout this far below a Harbor trial: agent/sessions/YYYY/MM/DD."""
_PASSED = ("passed", "pass", "success", "ok", "true", "yes", "通过", "成功")
_FAILED = ("failed", "fail", "failure", "false", "no", "失败")


def outcome_of(reward: float | None) -> Json:
    """A reward below 1 is a failure, as a check's score is."""
    return {} if reward is None else {"reward": reward, "outcome": "passed" if reward >= 1 else "failed"}


class Outcomes:
    """Finds the Trajectory fields that a transcript's neighbours supply. Each folder is read once."""

    def __init__(self) -> None:
        self._trial = lru_cache(maxsize=256)(_read_trial)
        self._labels = lru_cache(maxsize=256)(_read_labels)

    def __call__(self, path: Path) -> Json:
        path = path.absolute()
        folders = path.parents[:_LEVELS]
        facts = next(filter(None, map(self._trial, folders)), {})
        own = (f"{path.stem}.reward.txt", f"{path.stem}.reward.json", "reward.txt", "reward.json")
        facts = facts | _read_reward([path.with_name(name) for name in own])
        for folder in folders:
            if labels := self._labels(folder):
                names = (path.relative_to(folder).as_posix(), path.name, path.stem)
                return facts | mapping(first(labels, *names))
        return facts


def _read_reward(candidates: list[Path]) -> Json:
    path = next(filter(Path.is_file, candidates), None)
    if path is None:
        return {}
    value = read_document(path) if path.suffix == ".json" else read_text(path).strip().replace(",", ".")
    if isinstance(value, dict):
        scores = [score for score in map(number, value.values()) if score is not None]
        value = value.get("reward", min(scores, default=None))
    if number(value) is None:
        raise InputError(
            "this is not a reward.", file=path, hint="Write one number: 1 for a pass, less for a failure."
        )
    return outcome_of(number(value))


def _read_trial(folder: Path) -> Json:
    """Harbor's layout, which SkillsBench and Terminal-Bench share."""
    verifier = folder / "verifier"
    if not verifier.is_dir():
        return {}
    facts = _read_reward([verifier / "reward.txt", verifier / "reward.json"])
    result, report = (
        mapping(read_document(path)) if path.is_file() else {}
        for path in (folder / "result.json", verifier / "ctrf.json")
    )
    tests = mappings(mapping(report.get("results")).get("tests"))
    if failed := [word(test.get("name")) for test in tests if test.get("status") == "failed"]:
        facts = {"outcome": "failed", "feedback": failed} | facts
    return facts | {"task_id": word(result.get("task_name")) or folder.name.partition("__")[0]}


def _read_labels(folder: Path) -> dict[str, Json]:
    path = folder / _LABELS
    if not path.is_file():
        return {}
    rows = [[str(cell) for cell in row] for row in read_sheets(path)[0].rows]
    names = [[cell.lower() for cell in row] for row in rows]
    top = next((index for index, row in enumerate(names) if {"file", "outcome"} <= set(row)), None)
    if top is None:
        raise InputError(
            'it has no columns headed "file" and "outcome".',
            file=path,
            hint="Put those headings in the first row.",
        )
    labels = {}
    for line, row in enumerate(rows[top + 1 :], top + 2):
        cells = dict(zip(names[top], row, strict=False))
        if cells.get("file") and cells.get("outcome", "").lower() != "outcome":
            labels[cells["file"].replace("\\", "/").removeprefix("./")] = _label(cells, path, line)
    return labels


def _label(cells: dict[str, str], path: Path, line: int) -> Json:
    said = cells.get("outcome", "").lower()
    facts: Json = {}
    if said in _PASSED + _FAILED:
        facts = {"outcome": "passed" if said in _PASSED else "failed"}
    elif re.fullmatch(r"-?\d+([.,]\d+)?", said):
        facts = outcome_of(number(said.replace(",", ".")))
    elif said not in ("", "unknown"):
        raise InputError(
            f'"{said}" is not an outcome.',
            file=path,
            place=f"row {line}",
            hint="Write passed, failed, or a reward from 0 to 1.",
        )
    if cells.get("task"):
        facts["task_id"] = cells["task"]
    if cells.get("note"):
        facts["feedback"] = [cells["note"]]
    return facts
