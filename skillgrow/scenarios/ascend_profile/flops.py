"""The floating-point operations of a matmul or an attention kernel, from its recorded shapes.

matmul          2·batch·M·N·K, with M and N from the output's shape
grouped matmul  2·M·N·K over all rows, padding included
attention       2·batch·heads·Sq·Sk·(Dq + Dv), and twice that backward; recomputing is not counted

Attention's layout is inferred from its softmax statistics or its mask, unless it is given. TND needs the
samples' lengths. A kernel with inconsistent shapes is flagged, and gets no MFU.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal

from pydantic import Field, PositiveInt

from skillgrow.kit import Record

Shape = tuple[int, ...]

_SEQUENCE_AXIS = {"BNSD": 2, "BSND": 1, "BSH": 1, "SBH": 0}
_TILE = 16
_MOST_HEADS = 256
_WIDEST_HEAD = 576
_KEY_LENGTHS, _BLOCK_TABLE = 6, 14
"""Places among the inputs of FusedInferAttentionScore."""


class Uncountable(Exception):
    """The shapes contradict each other, or leave the count open."""


@dataclass(frozen=True)
class Arithmetic:
    flops: int
    sizes: dict[str, int]
    assumption: str = ""


class Attention(Record):
    """What a profile does not record about attention, where the user knows it."""

    layout: Literal["BNSD", "BSND", "BSH", "SBH", "TND"] | None = None
    sparse_mode: int | None = Field(default=None, ge=0, le=3)
    lengths: tuple[PositiveInt, ...] = ()
    """The length of each sample in the TND layout, for queries and keys alike."""


def parse_shapes(text: str) -> list[Shape]:
    """Tensors are separated by semicolons, and an absent one is empty."""
    try:
        tensors = [tensor.strip('"[]() ') for tensor in text.split(";")]
        shapes = [tuple(int(size) for size in tensor.split(",")) if tensor else () for tensor in tensors]
    except ValueError:
        raise Uncountable("its shapes are not recorded") from None
    if any(size < 0 for shape in shapes for size in shape):
        raise Uncountable("its shapes are dynamic")
    return shapes


def untiled(shapes: Sequence[Shape], formats: str) -> list[Shape]:
    """FRACTAL_NZ stores an M x N matrix as N1, M1, M0, N0, with both sides padded to whole tiles."""
    names = formats.upper().split(";")
    return [
        (*shape[:-4], shape[-3] * shape[-2], shape[-4] * shape[-1])
        if index < len(names) and "NZ" in names[index] and len(shape) >= 4
        else shape
        for index, shape in enumerate(shapes)
    ]


def matmul(inputs: Sequence[Shape], outputs: Sequence[Shape], tiled: bool = False) -> Arithmetic:
    """2·batch·M·N·K. Either input may be transposed with no flag, so M and N come from the output."""
    if len(inputs) < 2 or min(len(inputs[0]), len(inputs[1]), len(outputs[0])) < 2:
        raise Uncountable("its shapes are not those of two matrices")
    left, right, result = inputs[0], inputs[1], outputs[0]
    if len(left) > len(right) == len(result):
        left = (math.prod(left[:-1]), left[-1])
    m, n = result[-2:]

    def same(one: int, other: int) -> bool:
        return math.ceil(one / _TILE) == math.ceil(other / _TILE) if tiled else one == other

    inner = [
        min(k, other_k)
        for rows, k in (left[-2:], left[:-3:-1])
        for other_k, columns in (right[-2:], right[:-3:-1])
        if same(rows, m) and same(columns, n) and same(k, other_k)
    ]
    batch = math.prod(result[:-2])
    if not inner or batch != _broadcast_size(left[:-2], right[:-2]):
        raise Uncountable("its input and output shapes are inconsistent")
    return Arithmetic(2 * batch * m * n * inner[0], {"batch": batch, "m": m, "n": n, "k": inner[0]})


def grouped_matmul(inputs: Sequence[Shape], outputs: Sequence[Shape], tiled: bool = False) -> Arithmetic:
    """Each row meets one group's weight, so the work is one matmul's, however the rows are shared out."""
    results = [shape for shape in outputs if shape]
    if not results or len(inputs) < 2 * len(results):
        raise Uncountable("its shapes are not those of grouped matrices")
    if len(results) > 1:
        count = len(results)
        parts = [matmul([inputs[at], inputs[count + at]], [results[at]], tiled) for at in range(count)]
        return Arithmetic(sum(part.flops for part in parts), {"groups": count})
    left, right, result = inputs[0], inputs[1], results[0]
    # A weight's gradient has the groups in its output, and shares out the inner axis.
    groups = next((shape[0] for shape in (right, result) if len(shape) == 3), 1)
    work = matmul([left, right[-2:]], [result[-2:] if len(left) == 2 else result], tiled)
    return Arithmetic(work.flops, work.sizes | {"groups": groups}, "every row counted, padding included")


def _broadcast_size(left: Shape, right: Shape) -> int | None:
    pairs = list(zip_longest(reversed(left), reversed(right), fillvalue=1))
    return math.prod(map(max, pairs)) if all(a == b or 1 in (a, b) for a, b in pairs) else None


def attention(inputs: Sequence[Shape], outputs: Sequence[Shape], known: Attention) -> Arithmetic:
    """2·batch·heads·Sq·Sk·(Dq + Dv), less what a causal mask leaves out."""
    ranks = {len(shape) for shape in inputs[:3]}
    if len(inputs) < 3 or ranks not in ({3}, {4}) or not all(map(all, inputs[:3])):
        raise Uncountable("its shapes are not those of a query, a key and a value")
    query, key, value = inputs[:3]
    if key[:-1] != value[:-1]:
        raise Uncountable("its key and value shapes are inconsistent")
    layout = known.layout or _infer_layout(query, key, [*inputs[3:], *outputs])
    if layout == "TND":
        if len(query) != 3 or {query[0], key[0]} != {sum(known.lengths)}:
            raise Uncountable(f"the TND layout needs sample lengths that add up to {query[0]}")
        samples = [(length, length) for length in known.lengths]
    elif _fits(layout, query, key):
        axis = _SEQUENCE_AXIS[layout]
        samples = [(query[axis], key[axis])] * query[layout.index("B")]
    else:
        raise Uncountable(f"its shapes are inconsistent with the {layout} layout")
    width = math.prod(query) // sum(length for length, _ in samples)
    scores = sum(_scores(*sample, known.sparse_mode) for sample in samples)
    sizes = {"batch": len(samples), "query": max(samples)[0], "key": max(samples)[1], "width": width}
    mask = "" if known.sparse_mode is not None else ", counted in full (a causal mask halves it)"
    return Arithmetic(round(2 * scores * width * (1 + value[-1] / key[-1])), sizes, f"{layout}{mask}")


def inference_attention(inputs: Sequence[Shape], outputs: Sequence[Shape], known: Attention) -> Arithmetic:
    """As `attention`. The keys may be a cache, of which the profile does not say how much is in use."""
    if any(inputs[_BLOCK_TABLE : _BLOCK_TABLE + 1]):
        raise Uncountable("its keys are a paged cache, whose used length is not recorded")
    if inputs and len(inputs[0]) == 3 and not known.layout:
        if inputs[0][-1] <= _WIDEST_HEAD:
            raise Uncountable("its layout may be BSH or TND")
        known = known.model_copy(update={"layout": "BSH"})
    work = attention(inputs, outputs, known)
    if any(inputs[_KEY_LENGTHS : _KEY_LENGTHS + 1]) and known.layout != "TND":
        return replace(work, assumption=f"{work.assumption}, with the keys' padding")
    return work


def _scores(queries: int, keys: int, sparse_mode: int | None) -> float:
    """The area of the score matrix that is computed. Mode 2 is causal from the top left, 3 from the end."""
    triangle = min(queries, keys) ** 2 / 2
    if sparse_mode == 2:
        return triangle + max(queries - keys, 0) * keys
    if sparse_mode == 3:
        return triangle + max(keys - queries, 0) * queries
    return queries * keys


def _fits(layout: str, query: Shape, key: Shape) -> bool:
    if len(layout) != len(query) or query[layout.index("B")] != key[layout.index("B")]:
        return False
    heads = layout.index("N" if "N" in layout else "H")
    return query[heads] % key[heads] == 0 and ("D" not in layout or query[-1] == key[-1])


def _infer_layout(query: Shape, key: Shape, others: Sequence[Shape]) -> str:
    """The one layout that the softmax statistics (B, N, S, 8), or else the mask (..., Sq, Sk), bear out."""
    if len(query) == 3 and (*query[:2], 8) in others:
        return "TND"
    layouts = [layout for layout in _SEQUENCE_AXIS if _fits(layout, query, key)]
    if not layouts:
        raise Uncountable("its query and key shapes are inconsistent")
    statistics = {(shape[0], shape[2]) for shape in others if len(shape) == 4 and shape[3] == 8}
    masks = {shape[-2:] for shape in others if shape not in (query, key)}
    sides = {layout: (query[_SEQUENCE_AXIS[layout]], key[_SEQUENCE_AXIS[layout]]) for layout in layouts}
    for fitting in (
        [layout for layout in layouts if (query[layout.index("B")], sides[layout][0]) in statistics],
        [layout for layout in layouts if sides[layout] in masks],
        layouts,
        [layout for layout in layouts if "N" in layout and query[layout.index("N")] <= _MOST_HEADS],
    ):
        if len({sides[layout] for layout in fitting}) == 1:
            return fitting[0]
    raise Uncountable(f"its layout may be {' or '.join(layouts)}")
