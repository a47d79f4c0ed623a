"""CinderX's JIT log: final HIR, the compiler's own counts, LIR and machine code, by function."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

FRAME = "(frame)"
"""The section of code that no HIR node gave rise to: entry, exit and deoptimisation."""
UNASSIGNED = "(unassigned)"

_HEADING = re.compile(r"^JIT: \S+ -- (.*)$", re.MULTILINE)
_TITLE = re.compile(
    r"(?P<kind>Stats|Optimized HIR|LIR|Disassembly) for (?P<function>[^\s:]+:[^\s:]+)(?P<rest>.*)"
)
_NODE = re.compile(r"(?:v\d+(?::.*?)? = )?([A-Z]\w*)(?:<.*>)?(?: v\d+)*(?: \{)?")
_LIR_INSTRUCTION = re.compile(r"(?:.*? = | +)([A-Z]\w*)")
_INSTRUCTION = re.compile(r"\s+0x([0-9a-f]+):\s+(\S+)")
_LONGEST_INSTRUCTION = 15
# The compiler adds these after it has counted.
_NOT_IN_STATS = {"UpdatePrevInstr"}


@dataclass(frozen=True)
class Instruction:
    address: int
    mnemonic: str
    section: str
    """The opcode of the HIR node that it came from, else FRAME or UNASSIGNED."""


@dataclass
class Compiled:
    """What the log says of one function. A later compilation replaces an earlier one."""

    hir: Counter[str] = field(default_factory=Counter)
    stats: dict[str, int] | None = None
    lir: dict[str, list[str]] = field(default_factory=dict)
    """The operations of the last LIR stage, by section."""
    code: list[Instruction] = field(default_factory=list)

    def miscounted(self) -> list[str]:
        """The opcodes on which our count and the compiler's disagree."""
        if self.stats is None:
            return []
        opcodes = self.stats.keys() | (self.hir.keys() - _NOT_IN_STATS)
        return sorted(name for name in opcodes if self.hir[name] != self.stats.get(name, 0))

    def holds(self, address: int) -> bool:
        return bool(self.code) and 0 <= address - self.code[0].address < self.size + _LONGEST_INSTRUCTION

    @property
    def size(self) -> int:
        """Bytes from the first instruction to the last."""
        return self.code[-1].address - self.code[0].address


def read_dumps(text: str) -> dict[str, Compiled]:
    functions: dict[str, Compiled] = defaultdict(Compiled)
    _, *parts = _HEADING.split(text)
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        if not (match := _TITLE.match(title)):
            continue
        compiled = functions[match["function"]]
        if match["kind"] == "Stats":
            compiled.stats = _stats(match["rest"])
        elif match["kind"] == "Optimized HIR":
            compiled.hir = _hir(body)
        elif match["kind"] == "LIR":
            compiled.lir = _lir(body)
        else:
            compiled.code = _code(body)
    return dict(functions)


def _stats(rest: str) -> dict[str, int]:
    """A line that was cut short counts nothing, and so disagrees with any HIR."""
    try:
        return dict(json.loads(rest.lstrip(": "))["instructions"])
    except (ValueError, KeyError, TypeError):
        return {}


def _hir(body: str) -> Counter[str]:
    # Instructions stand at the depth of a block. Frame states and live values are deeper.
    return Counter(re.findall(r"^ {4}(?:v\d+(?::.*?)? = )?([A-Z]\w*)", body, re.MULTILINE))


def _lir(body: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = defaultdict(list)
    section = FRAME
    for line in body.splitlines():
        if line.startswith("BB %"):
            section = FRAME
        elif line.startswith("#"):
            section = node[1] if (node := _NODE.fullmatch(line[2:].rstrip())) else section
        elif match := _LIR_INSTRUCTION.match(line):
            sections[section].append(match[1])
    return dict(sections)


def _code(body: str) -> list[Instruction]:
    code = []
    section = UNASSIGNED
    for line in map(str.rstrip, body.splitlines()):
        if match := _INSTRUCTION.match(line):
            code.append(Instruction(int(match[1], 16), match[2], section))
        elif line == "--unassigned--":
            section = UNASSIGNED
        elif line[:1].isalpha():
            node = _NODE.fullmatch(line)
            section = node[1] if node and node[1] != "Epilogue" else FRAME
    return sorted(code, key=lambda instruction: instruction.address)
