"""Applying a patch to a skill's files in memory, keeping their encoding and line ends."""

import codecs
from pathlib import Path, PurePosixPath

from skillgrow.errors import InputError
from skillgrow.files.text import decode
from skillgrow.records import Add, Append, Create, Edit, Remove, Replace, Set
from skillgrow.skill import Tree
from skillgrow.wording import phrase

RULE_SUFFIXES = (".yaml", ".yml", ".json")


class Refused(InputError):
    """A patch that must not, or cannot, be applied."""


def apply_edit(tree: Tree, edit: Edit) -> Tree:
    entry = tree.entries.get(edit.path)
    if isinstance(edit, Create):
        if entry:
            raise Refused(
                phrase("it exists already."), file=edit.path, hint=phrase("Change it with replace or append.")
            )
        return tree.with_file(edit.path, edit.text.encode())
    if entry is None or entry.kind != "file":
        raise Refused(
            phrase("there is no such file."), file=edit.path, hint=phrase("Make it with a create edit.")
        )
    return tree.with_file(edit.path, _edited(entry.data, edit))


def _edited(data: bytes, edit: Append | Replace | Set | Add | Remove) -> bytes:
    try:
        text, encoding = decode(data, Path(edit.path))
        newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        if isinstance(edit, Append):
            text = _appended(text, edit.text, newline)
        elif isinstance(edit, Replace):
            text = _replaced(text, edit, newline)
        elif PurePosixPath(edit.path).suffix.lower() in RULE_SUFFIXES:
            from skillgrow.patch.rules import edit_rules

            text = edit_rules(text, edit, newline)
        else:
            raise Refused(
                phrase("{op} works on YAML and JSON files.", op=edit.op),
                file=edit.path,
                hint=phrase("Use replace or append."),
            )
        if data.startswith(codecs.BOM_UTF16_BE):
            return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise Refused(
            phrase("its encoding cannot hold the new text."), file=edit.path, hint=phrase("Save it as UTF-8.")
        ) from error
    except InputError as error:
        raise Refused(error.message) from error


def _appended(text: str, more: str, newline: str) -> str:
    if not more.strip():
        return text
    if text and not text.endswith("\n"):
        text += newline
    return text + _with(newline, more.removesuffix("\n") + "\n")


def _replaced(text: str, edit: Replace, newline: str) -> str:
    old = edit.old if _with(newline, edit.old) not in text else _with(newline, edit.old)
    first = text.find(old) if old else -1
    if first < 0:
        raise Refused(
            phrase("the anchor {text} is missing.", text=repr(edit.old[:80])),
            file=edit.path,
            hint=phrase("Quote the text exactly."),
        )
    if text.find(old, first + 1) >= 0:
        raise Refused(
            phrase("the anchor {text} is ambiguous: it occurs more than once.", text=repr(edit.old[:80])),
            file=edit.path,
            hint=phrase("Quote more of the text round it."),
        )
    return text.replace(old, _with(newline, edit.new))


def _with(newline: str, text: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", newline)
