"""Text and lines on a page, in the fonts that PyMuPDF carries, so that no system font is needed."""

import re
from functools import cache
from typing import Literal

import pymupdf

Align = Literal["left", "centre", "right"]
_GREY = (0.82, 0.82, 0.82)


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


class Pen:
    """Draws one page. Nothing shows until `finish`."""

    def __init__(self, page: pymupdf.Page, *, serif: bool) -> None:
        self._page = page
        self._faces = ("tiro", "tibo") if serif else ("helv", "hebo")
        self._latin = page.new_shape()
        self._chinese = pymupdf.TextWriter(page.rect)

    def width(self, text: str, size: float, *, bold: bool = False) -> float:
        return float(_font(self._face(text, bold)).text_length(text, size))

    def write(
        self, x: float, y: float, text: str, size: float, align: Align = "left", *, bold: bool = False
    ) -> None:
        x -= self.width(text, size, bold=bold) * {"left": 0, "centre": 0.5, "right": 1}[align]
        face = self._face(text, bold)
        if face == "cjk":
            self._chinese.append((x, y), text, font=_font(face), fontsize=size)
        elif text:
            self._latin.insert_text((x, y), text, fontname=face, fontsize=size)

    def wrap(self, text: str, size: float, room: float) -> list[str]:
        lines = [""]
        for piece in re.findall(r"[!-~]+ ?|.", text):
            if lines[-1] and self.width(lines[-1] + piece, size, bold=True) > room:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]

    def line(self, x0: float, y0: float, x1: float, y1: float) -> None:
        self._latin.draw_line((x0, y0), (x1, y1))
        self._latin.finish(width=0.5, closePath=False)

    def watermark(self, text: str) -> None:
        centre = (self._page.rect.tl + self._page.rect.br) / 2
        writer = pymupdf.TextWriter(self._page.rect, color=_GREY)
        font = _font(self._face(text, bold=True))
        writer.append((centre.x - font.text_length(text, 54) / 2, centre.y - 90), text, font, 54)
        writer.write_text(self._page, morph=(centre, pymupdf.Matrix(35)))

    def finish(self) -> None:
        self._latin.commit()
        if not self._chinese.text_rect.is_empty:
            self._chinese.write_text(self._page)

    def _face(self, text: str, bold: bool) -> str:
        return "cjk" if any(ord(character) > 255 for character in text) else self._faces[bold]
