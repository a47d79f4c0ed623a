"""Executing the skill: its rules, applied to one report."""

import os
import zlib
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from skillgrow.kit import Concurrency, InputError, Output, Task, digest, file_digest, source_digest
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.parsers import extract_parsed
from skillgrow.scenarios.financial_pdf.reading.file import Reader, reader_fingerprint
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import RuleError
from skillgrow.scenarios.financial_pdf.statements.facts import name_facts

_RECENT: OrderedDict[str, bytes] = OrderedDict()
"""Most candidates differ only in their concepts, which change no table. Compressed, one takes 15 kB."""
_KEEP = 2048


@dataclass(frozen=True)
class PdfRunner:
    cache: Path
    reader: Reader = "pymupdf"
    deterministic: ClassVar[bool] = True
    concurrency: ClassVar[Concurrency] = "processes"

    @property
    def fingerprint(self) -> str:
        return digest(source_digest(Path(__file__).parent), reader_fingerprint(), self.reader)

    def __call__(self, skill: Path, task: Task) -> Output:
        try:
            return Output(value=self.extract(task, load_rules(skill)).model_dump(mode="json"))
        except RuleError as error:
            return Output(failure=str(error))

    def extract(self, task: Task, rules: Rules) -> Extraction:
        if not task.files:
            raise InputError(
                "it names no file.", file=f'case "{task.id}"', hint="List its PDF under `files`."
            )
        if parsed := extract_parsed(task.files, rules):
            return parsed
        path = task.files[0]
        content = file_digest(path) if os.access(path, os.R_OK) and path.is_file() else None
        key = digest(content, path.name, self.reader, rules.model_dump(exclude={"concepts"}))
        if packed := _RECENT.get(key):
            _RECENT.move_to_end(key)
            known = Extraction.model_validate_json(zlib.decompress(packed))
            return known.model_copy(update={"facts": name_facts(known.tables, rules)})
        extraction = read_report(path, rules, self.cache, self.reader)[1]
        _RECENT[key] = zlib.compress(extraction.model_dump_json(exclude={"facts"}).encode(), 1)
        if len(_RECENT) > _KEEP:
            _RECENT.popitem(last=False)
        return extraction
