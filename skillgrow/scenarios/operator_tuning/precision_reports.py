"""The cases of a precision report. A stated PASS stands only if the figures beside it allow it."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence

from skillgrow.scenarios.operator_tuning.measured import PrecisionCase, Status
from skillgrow.scenarios.operator_tuning.places import Node, ReportPlace, number, words
from skillgrow.scenarios.operator_tuning.precision import PEAK_FACTOR, TOLERANCES, Rule, dtype_in, is_exact

_STATUS_KEY = re.compile(
    r"status|result|verdict|pass(ed)?|(is_)?correct(ness)?|allclose|accuracy_reached_or_not|all_\w*pass(ed)?"
)
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("pass", "passed", "yes", "true", "通过"), "passed"),
    **dict.fromkeys(("fail", "failed", "no", "false", "error", "mismatch", "失败", "不通过"), "failed"),
}
_SECTION = {"correctness", "precision", "accuracy"}
_ERRORS = {
    "max_abs": re.compile(r"max_?(abs(olute)?_?(diff|err|error)?|diff|err|error)"),
    "max_rel": re.compile(r"max_?rel(ative)?_?(diff|err|error)?|mare"),
    "mean_rel": re.compile(r"mean_?rel(ative)?_?(diff|err|error)?|mere"),
    "cosine": re.compile(r"cosine_?(sim|similarity)?"),
}
_SPECIAL_COUNTS = {"nan": "NaN", "inf": "infinity", "zero": "signed zero"}
_SPECIAL_NAMES = {
    "NaN": r"nans?",
    "infinity": r"infs?|infinity|overflow",
    "zero": r"zeros?",
    "subnormal": r"subnormals?|denormals?|underflow",
}
_MSPROBE_COSINE, _MSPROBE_ERROR = 0.99, 0.001


def precision_cases(places: Sequence[ReportPlace], rule: Rule) -> Iterator[PrecisionCase]:
    for place in places:
        if case := _case(place, rule):
            yield case
        if _in_section(place):
            # A summary such as {"torch": "PASS", "ascendc": "FAIL: wrong shape"}.
            for key, value in place.node.items():
                claims = isinstance(value, str) and re.match(r"PASS|FAIL|BLOCKED|PARTIAL|LIMITED", value)
                about = claims and not _STATUS_KEY.fullmatch(key) and not re.search("note|detail", key)
                if about and (case := _case(place.enter(key, {"status": value}), rule)):
                    yield case


def _in_section(place: ReportPlace) -> bool:
    return any(_SECTION.intersection(words(key)) for key in place.keys)


def _case(place: ReportPlace, rule: Rule) -> PrecisionCase | None:
    node = place.node
    said = next((v for k, v in node.items() if _STATUS_KEY.fullmatch(k) and isinstance(v, str | bool)), None)
    stated = _STATUSES.get(next(iter(words(str(said))), ""))
    errors, counts = _errors(node), _mismatches(node)
    has_figures = bool(errors or counts) or isinstance(node.get("bitwise_equal"), bool)
    is_result = isinstance(place.trail[-1], int) if place.trail else False
    if not (stated or has_figures or (said and (_in_section(place) or is_result or "error" in node))):
        return None
    variant = place.known_variant
    name, dtype = place.name(variant), _dtype(place)
    fault = "" if stated == "failed" else _fault(place, dtype, errors, counts, stated == "passed", rule)
    status = "failed" if fault else stated or ("passed" if has_figures and not said else "skipped")
    notes = (str(node[key]) for key in ("error", "err_message", "detail") if node.get(key))
    note = textwrap.shorten(next(notes, f"marked {said}"), 200)
    figures = ", ".join(f"{key} {value:.10g}" for key, value in (counts | errors).items() if value)
    overruled = f"marked {said}, but " if fault and stated == "passed" else ""
    about_many = any(key.startswith("all_") and _STATUS_KEY.fullmatch(key) for key in node)
    return PrecisionCase(
        variant=variant,
        name=name,
        dtype=dtype,
        shape=_shape(place),
        status=status,
        special=_special(name, counts) if status == "failed" else "",
        detail="" if status == "passed" else overruled + (fault or figures or note),
        summary=not has_figures and (about_many or not (name or place.batch or is_result)),
        source=place.file.name,
    )


def _errors(node: Node) -> dict[str, float]:
    return {
        name: size
        for key, value in node.items()
        for name, pattern in _ERRORS.items()
        if pattern.fullmatch(key) and (size := number(value)) is not None
    }


def _mismatches(node: Node) -> dict[str, float]:
    counts = {key: number(value) for key, value in node.items() if "mismatch" in key}
    return {key: count for key, count in counts.items() if count is not None}


def _fault(place: ReportPlace, dtype: str, errors: Node, counts: Node, said_to_pass: bool, rule: Rule) -> str:
    """What the figures show to be wrong. A largest error of 0 clears nothing: it skips NaN and infinity."""
    # Floats may differ in their bits and still be within tolerance, if the report says by how much.
    bits_matter = is_exact(dtype) or not (errors or said_to_pass)
    wrong = {
        key: count
        for key, count in counts.items()
        if count and "signed_zero" not in key and (bits_matter or not re.search("bitwise|numeric", key))
    }
    if wrong:
        return ", ".join(f"{key} {count:.10g}" for key, count in wrong.items())
    if bits_matter and not counts and place.node.get("bitwise_equal") is False:
        return "it is not bitwise equal"
    if not math.isfinite(errors.get("max_abs", 0)):
        return f"the largest error is {errors['max_abs']}"
    if errors.get("cosine", 1) < _MSPROBE_COSINE and errors.get("max_abs", math.inf) > _MSPROBE_ERROR:
        return f"the cosine similarity is {errors['cosine']:g}"
    return _over_tolerance(place, dtype, errors, said_to_pass, rule)


def _over_tolerance(place: ReportPlace, dtype: str, errors: Node, said_to_pass: bool, rule: Rule) -> str:
    absolute, relative = errors.get("max_abs", math.inf), errors.get("max_rel")
    if is_exact(dtype):
        return f"{dtype} must match exactly, and is off by {absolute:g}" if errors.get("max_abs") else ""
    atol, rtol = _stated_tolerance(place, "atol"), _stated_tolerance(place, "rtol")
    if atol is not None or rtol is not None:
        # With both tolerances, the two maxima may belong to different elements, each of which passes.
        beyond = absolute > (atol or 0) and (not rtol or (not said_to_pass and (relative or math.inf) > rtol))
        return f"an error of {absolute:g} is over its tolerance" if beyond and "max_abs" in errors else ""
    limit = TOLERANCES.get(dtype, max(TOLERANCES.values()))
    if "cosine" in errors or (said_to_pass and absolute <= limit):
        return ""
    # One element near zero can have any relative error. The other figures show whether it is alone.
    near_zero = errors.get("mean_rel", math.inf) < limit and absolute < PEAK_FACTOR * limit
    if rule == "close" and (near_zero or (said_to_pass and absolute < PEAK_FACTOR * TOLERANCES["float32"])):
        return ""
    if errors.get("mean_rel", 0) >= limit or (relative or 0) >= PEAK_FACTOR * limit:
        worst = relative or errors["mean_rel"]
        return f"a relative error of {worst:.3g} is over the tolerance of {dtype or 'any dtype'}"
    if not said_to_pass and relative is None and errors.get("max_abs", 0) >= PEAK_FACTOR * limit:
        return f"it is off by {absolute:g}, and the report gives no tolerance that allows it"
    return ""


def _stated_tolerance(place: ReportPlace, name: str) -> float | None:
    """From a field, or from a text such as "atol=0.01, rtol=0.01"."""
    if name in place.fields:
        return number(place.fields[name])
    texts = " ".join(value for value in place.fields.values() if isinstance(value, str))
    found = re.search(rf"{name}\s*[=:]\s*(\d*\.?\d+(?:e-?\d+)?)", texts)
    return float(found[1]) if found else None


def _dtype(place: ReportPlace) -> str:
    """The output's dtype decides the tolerance."""
    keys = sorted((key for key in place.fields if "dtype" in key), key=lambda key: "out" not in key)
    texts = [str(place.fields[key]) for key in keys if "accum" not in key]
    texts += [*reversed(place.keys), str(place.fields.get("reference_type"))]
    return next(filter(None, map(dtype_in, texts)), "")


def _shape(place: ReportPlace) -> str:
    shape = next((value for key, value in place.labels.items() if key.endswith("shape")), None)
    return str(shape) if shape else f"batch {place.batch}" if place.batch else ""


def _special(name: str, counts: Node) -> str:
    """By the commonest kind of mismatch where the report counts them, and else by the case's name."""
    for key in sorted(counts, key=lambda key: -counts[key]):
        if counts[key] and (kinds := _SPECIAL_COUNTS.keys() & words(key)):
            return _SPECIAL_COUNTS[min(kinds)]
    named = (
        kind for kind, pattern in _SPECIAL_NAMES.items() for w in words(name) if re.fullmatch(pattern, w)
    )
    return next(named, "")
