"""Changing one value in the text of a YAML or JSON file, and not a character more.

Loading and dumping, even with a round-trip loader, re-indents and re-wraps lines that no edit touched.
So the parser only says where each node is, and the new text is cut in there.
"""

import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from skillgrow.files.documents import yaml_loader

Key = str | int


class Splicer:
    """Each method takes the keys that lead to a node, and returns the whole new text."""

    def __init__(self, text: str, path: str, newline: str) -> None:
        self.text, self._newline, self._json = text, newline, path.lower().endswith(".json")
        # JSON may be indented with tabs and YAML may not. A space keeps every position.
        readable = text.replace("\t", " ") if self._json else text
        self._root = yaml_loader(readable, Path(path)).compose(readable)

    def replace(self, keys: Sequence[Key], value: Any) -> str:
        node = self._find(keys)
        start, end = node.start_mark.index, self._end(node)
        parent = self._find(keys[:-1])
        as_block = isinstance(value, dict | list) and bool(value) and not self._json
        if not keys:
            return self._cut(start, end, self._block(value, 0) if as_block else self._flow(value))
        if parent.flow_style or not isinstance(parent, MappingNode):
            return self._cut(start, end, self._flow(value))
        name = parent.value[self._position(parent, keys[-1])][0]
        colon = self.text.index(":", name.end_mark.index) + 1
        end = max(end, colon)
        if not as_block or (getattr(node, "flow_style", False) and node.value):
            return self._cut(colon, end, f" {self._flow(value)}")
        column, line_end = name.start_mark.column + 2, self._line_end(end)
        comment = self.text[end:line_end]
        return self._cut(colon, line_end, comment + self._new_line(column) + self._block(value, column))

    def insert(self, keys: Sequence[Key], key: Key, value: Any) -> str:
        """A new key at the end of a mapping, or a new item at an index of a list."""
        node = self._find(keys)
        addition = {key: value} if isinstance(key, str) else [value]
        if not node.value:
            return self.replace(keys, addition)
        spans = self._spans(node)
        before = spans[key][0] if isinstance(key, int) and key < len(spans) else None
        if node.flow_style:
            entry = self._flow(addition)[1:-1]
            lead = self.text[self._line_start(spans[-1][0]) : spans[-1][0]]
            comma = ", " if lead.strip() else f",{self._newline}{lead}"
            if before is not None:
                return self._cut(before, before, entry + comma)
            return self._cut(spans[-1][1], spans[-1][1], comma + entry)
        column = spans[-1][0] - self._line_start(spans[-1][0])
        if before is not None:
            return self._cut(before, before, self._block(addition, column) + self._new_line(column))
        end = self._line_end(spans[-1][1])
        return self._cut(end, end, self._new_line(column) + self._block(addition, column))

    def delete(self, keys: Sequence[Key]) -> str:
        parent = self._find(keys[:-1])
        if len(parent.value) == 1:
            return self.replace(keys[:-1], {} if isinstance(parent, MappingNode) else [])
        spans, at = self._spans(parent), self._position(parent, keys[-1])
        start, end = spans[at]
        if not parent.flow_style and not self.text[self._line_start(start) : start].strip():
            return self._cut(self._line_start(start), self.text.find("\n", end) + 1 or len(self.text), "")
        return (
            self._cut(start, spans[at + 1][0], "")
            if at + 1 < len(spans)
            else self._cut(spans[at - 1][1], end, "")
        )

    def _find(self, keys: Sequence[Key]) -> Any:
        node = self._root
        for key in keys:
            child = node.value[self._position(node, key)]
            node = child[1] if isinstance(node, MappingNode) else child
        return node

    def _position(self, node: Node, key: Key) -> int:
        return key if isinstance(key, int) else [name.value for name, _ in node.value].index(key)

    def _spans(self, node: Any) -> list[tuple[int, int]]:
        """Where each entry starts, with its key or its dash, and where it ends."""
        if isinstance(node, MappingNode):
            return [(name.start_mark.index, self._end(value)) for name, value in node.value]
        starts = [item.start_mark.index for item in node.value]
        if not node.flow_style:
            starts = [self.text.rindex("-", 0, start) for start in starts]
        return [(start, self._end(item)) for start, item in zip(starts, node.value, strict=True)]

    def _end(self, node: Any) -> int:
        """The parser lets a block run on over the comments and blank lines that follow it."""
        if isinstance(node, ScalarNode) or node.flow_style:
            start = int(node.start_mark.index)
            return start + len(self.text[start : node.end_mark.index].rstrip())
        return self._end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])

    def _flow(self, value: Any) -> str:
        if self._json:
            return json.dumps(value, ensure_ascii=False)
        return _dump([value], flow=True)[1:-1]

    def _block(self, value: Any, column: int) -> str:
        lines = _dump(value, flow=False).split("\n")
        margin = len(lines[0]) - len(lines[0].lstrip())
        return self._new_line(column).join(line[margin:] for line in lines)

    def _new_line(self, column: int) -> str:
        return self._newline + " " * column

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _line_end(self, index: int) -> int:
        end = self.text.find("\n", index)
        return len(self.text) if end < 0 else end - (self.text[end - 1 : end] == "\r")

    def _cut(self, start: int, end: int, new: str) -> str:
        return self.text[:start] + new + self.text[end:]


def _dump(value: Any, flow: bool) -> str:
    def represent_text(representer: Any, text: str) -> Any:
        # Parsers disagree about a bare colon or question mark between brackets.
        quoted = not text.isprintable() or (flow and bool({":", "?"} & set(text)))
        return representer.represent_scalar("tag:yaml.org,2002:str", text, '"' if quoted else None)

    yaml, stream = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = flow, 1_000_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.yaml_representers = {**yaml.representer.yaml_representers, str: represent_text}
    yaml.dump(value, stream)
    return stream.getvalue().strip() if flow else stream.getvalue().rstrip()
