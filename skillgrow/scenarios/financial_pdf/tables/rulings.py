"""The straight lines drawn on a page, whether as strokes, as thin bars or as the edges of shading."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from skillgrow.kit import Box
from skillgrow.scenarios.financial_pdf.document import Page

if TYPE_CHECKING:
    import pymupdf

NEAR = 3.0
"""Points. Lines closer than this are one line, and a line this short of another meets it."""
_PADDING = 8.0
_MOST_PATHS = 20_000
_MOST_DIVIDERS = 500
"""A page with more of either is a map or a plot."""


class Ruling(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - NEAR <= position <= self.end + NEAR


@dataclass(frozen=True)
class Rulings:
    across: list[Ruling] = field(default_factory=list)
    down: list[Ruling] = field(default_factory=list)
    sketches: list[Box] = field(default_factory=list)
    """Curves and slanting lines, which mark a chart."""
    drawn: list[Ruling] = field(default_factory=list)
    """Those of `down` that are lines, and not merely where shading ends."""


def read_rulings(source: "pymupdf.Page", page: Page) -> Rulings:
    """The rulings of a page, in the frame of its upright words."""
    import pymupdf

    paths = source.get_cdrawings()
    if len(paths) > _MOST_PATHS:
        return Rulings()
    turn = source.rotation_matrix * pymupdf.Matrix(page.turn)
    corner = (source.rect * pymupdf.Matrix(page.turn)).tl
    a, b, c, d, e, f = turn * pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)
    across, down, sketches, shades = [], [], [], []
    for path in paths:
        for kind, (x0, y0, x1, y1) in _shapes(path):
            left, right = sorted((a * x0 + c * y0 + e, a * x1 + c * y1 + e))
            top, bottom = sorted((b * x0 + d * y0 + f, b * x1 + d * y1 + f))
            if bottom - top <= min(NEAR, right - left):
                across.append(Ruling((top + bottom) / 2, left, right))
            elif right - left <= NEAR:
                down.append(Ruling((left + right) / 2, top, bottom))
            elif kind == "line":
                sketches.append((left, top, right, bottom))
            elif min(path.get("fill") or (1,)) < 0.98:
                shades.append((left, top, right, bottom))
    drawn = _joined(down)
    if len(drawn) > _MOST_DIVIDERS:
        return Rulings(sketches=sketches)
    for left, top, right, bottom in _outer(shades, drawn):
        across += [Ruling(top, left, right), Ruling(bottom, left, right)]
        down += [Ruling(left, top, bottom), Ruling(right, top, bottom)]
    return Rulings(_joined(across), _joined(down), sketches, drawn)


def _shapes(path: dict[str, Any]) -> Iterator[tuple[Literal["line", "area"], Box]]:
    stroked = "s" in path["type"]
    for kind, *points in path["items"]:
        if kind in {"re", "qu"}:
            xs, ys = (points[0][0::2], points[0][1::2]) if kind == "re" else zip(*points[0], strict=True)
            x0, y0, x1, y1 = min(xs), min(ys), max(xs), max(ys)
            sides = ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1))
            for box in sides if stroked else [(x0, y0, x1, y1)]:
                yield "line" if stroked else "area", box
        elif stroked or min(path.get("fill") or (1,)) < 0.98:
            yield "line", (*points[0], *points[-1])


def _outer(shades: list[Box], drawn: list[Ruling]) -> Iterator[Box]:
    """The shading that marks a cell. Word shades each line of a cell's text again, inside the padding."""
    for index, (left, top, right, bottom) in enumerate(shades):
        sides = [rule.at for rule in drawn if rule.covers((top + bottom) / 2)]
        ruled = all(any(abs(at - x) < _PADDING for at in sides) for x in (left, right))
        nested = any(
            0 < left - x0 < _PADDING and 0 < x1 - right < _PADDING and y0 - 1 <= top and bottom <= y1 + 1
            for x0, y0, x1, y1 in shades[max(index - 12, 0) : index]
        )
        if not ruled and not nested:
            yield left, top, right, bottom


def _joined(rulings: list[Ruling]) -> list[Ruling]:
    """Snap near lines together, and join the pieces of each."""
    snapped, level = [], float("-inf")
    for ruling in sorted(rulings):
        level = ruling.at if ruling.at - level > NEAR else level
        snapped.append(Ruling(level, ruling.start, ruling.end))
    joined: list[Ruling] = []
    for ruling in sorted(snapped):
        if joined and joined[-1].at == ruling.at and ruling.start <= joined[-1].end + NEAR:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, ruling.end))
        else:
            joined.append(ruling)
    return [ruling for ruling in joined if ruling.end - ruling.start > 2 * NEAR]
