import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted((ROOT / "docs").glob("*.md"))
READMES = sorted(ROOT.glob("README*.md"))

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    """A page's fenced blocks in these languages, as (language, text)."""
    return [block for block in _BLOCK.findall(page.read_text(encoding="utf-8")) if block[0] in languages]


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))
