"""Reports share no schema, so what a figure is about is read from the keys and fields above it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

Node = Mapping[str, Any]

BASELINES = ("baseline", "base", "before", "old", "original", "reference", "torch", "pytorch", "aclnn")
"""The names that are taken for the baseline, the likeliest first."""
_IMPLEMENTATIONS = {*BASELINES, "ascendc", "pypto", "triton", "tilelang", "catlass", "candidate", "optimized"}
_MEASURING = r"profil\w+|msprof|perf(ormance)?|timings?|latency|bench(marks?)?|measurements?|npu|events?"
_CHECKING = r"correctness|precision|accuracy|compar\w+"
_REPORTING = r"metrics|stats|data|raw|results?|records|reports?|final|parsed|summary|breakdown|details|table"
_GROUPING = r"batch(es)?|cases|tests|shapes|per|by|all|implementations|variants|routes"
_STRUCTURE = re.compile("|".join((_MEASURING, _CHECKING, _REPORTING, _GROUPING)))
"""A word of a report's structure, such as `results`. It names no case, as `large` or `fp16` does."""
_BATCH = re.compile(r"(?<![a-z0-9])(?:b|bs|batch)[ _=]?(\d+)(?![a-z0-9])")
_VARIANT_FIELDS = ("implementation", "impl", "variant", "backend", "route", "framework", "version")
_NAME_FIELDS = ("case", "case_name", "case_id", "test", "name", "npu_name", "api_name", "label")


def words(text: str) -> list[str]:
    plain = re.sub(r"ascend[ _-]c\b", "ascendc", text.casefold().replace("μs", "us"))
    return re.findall(r"[^\W_]+", plain)


def own_words(text: str) -> list[str]:
    """The words that name something, without the batch and without those of a report's structure."""
    return [word for word in words(_BATCH.sub(" ", text.lower())) if not _STRUCTURE.fullmatch(word)]


def batch_in(text: str) -> str:
    found = re.fullmatch(r"(\d+)(\.0+)?", text) or _BATCH.search(text.lower())
    return found[1] if found else ""


def names_implementation(text: str) -> bool:
    return not _IMPLEMENTATIONS.isdisjoint(words(text))


def number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


@dataclass(frozen=True)
class ReportPlace:
    """A mapping in a report, with what the mappings around it say."""

    file: Path
    node: Node = field(default_factory=dict)
    trail: tuple[str | int, ...] = ()
    fields: Node = field(default_factory=dict)
    """Its own fields and those above it; the nearest wins."""
    variants: tuple[str, ...] = ()
    """Every key and field above it that might name an implementation, the outermost first."""
    declared: str = ""
    """The outermost field that says that it does."""
    labels: Node = field(default_factory=dict)
    """Like `fields`, without the top of the document, which describes the whole report."""

    @property
    def keys(self) -> list[str]:
        return [key for key in self.trail if isinstance(key, str)]

    @property
    def known_variant(self) -> str:
        """The implementation, where a field or a familiar name gives it."""
        familiar = [name for name in self.variants if names_implementation(name)]
        if not familiar and not self.declared:
            familiar = [word for word in words(self.file.stem) if names_implementation(word)]
            if len(familiar) != 1:
                return ""
            familiar = [self.file.stem] if batch_in(self.file.stem) else familiar
        return "_".join(own_words(familiar[-1] if familiar else self.declared))

    @property
    def batch(self) -> str:
        stated = next(
            (str(self.fields[key]) for key in ("batch", "batch_size", "b") if key in self.fields), ""
        )
        texts = (*reversed(self.keys), stated, str(self.labels.get("label", "")), self.file.stem)
        return next(filter(None, map(batch_in, texts)), "")

    def name(self, variant: str) -> str:
        """What the case is called, apart from its implementation and its batch."""
        stated = next((self.labels[key] for key in _NAME_FIELDS if self.labels.get(key)), "")
        if stated and not _BATCH.search(str(stated).lower()):
            return "" if own_words(str(stated)) == words(variant) else str(stated)
        texts = [*self.keys, str(stated or self.labels.get("batch", ""))]
        texts = [text for text in texts if number(text) is None]
        found = [word for text in texts for word in own_words(text) if word not in words(variant)]
        return "_".join(word for word in dict.fromkeys(found) if word not in ("case", self.batch))

    def enter(self, step: str | int | None, mapping: Node) -> "ReportPlace":
        node = {"_".join(words(key)): value for key, value in mapping.items()}
        own = {key: value for key, value in node.items() if not isinstance(value, dict)}
        stated = [own[key] for key in _VARIANT_FIELDS if isinstance(own.get(key), str)]
        declared = [name for name in stated if name != own.get("version") or step is not None]
        named = [name for name in (step, own.get("name")) if isinstance(name, str)]
        return replace(
            self,
            node=node,
            trail=self.trail if step is None else (*self.trail, step),
            fields={**self.fields, **own},
            variants=(*self.variants, *named, *reversed(declared)),
            declared=self.declared or next(iter(declared), ""),
            labels=self.labels if step is None else {**self.labels, **own},
        )


def walk(document: Any, file: Path) -> Iterator[ReportPlace]:
    """Every mapping in a document, outermost first. Keys that begin with `_` are a tool's own notes."""

    def visit(value: Any, above: ReportPlace, step: str | int | None) -> Iterator[ReportPlace]:
        if isinstance(value, dict):
            place = above.enter(step, value)
            yield place
            for key, child in value.items():
                if not key.startswith("_"):
                    yield from visit(child, place, key)
        elif isinstance(value, list):
            holder = above if step is None else above.enter(step, {})
            for index, child in enumerate(value):
                yield from visit(child, holder, index)

    return visit(document, ReportPlace(file), None)
