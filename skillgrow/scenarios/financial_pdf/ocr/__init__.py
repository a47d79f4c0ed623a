"""Reading pages that have no usable text, through the optional `ocr` extra. The models come in its wheel."""

from importlib.util import find_spec


def available() -> bool:
    return all(find_spec(module) for module in ("rapidocr", "onnxruntime"))
