"""Finding the JSON in a reply, and saying what is wrong with it."""

import json
import re
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Schema = TypeVar("Schema", bound=BaseModel)

_MOST_STARTS = 50


def parse(text: str, schema: type[Schema]) -> Schema:
    """The first JSON object in the text that fits, whatever prose or fences surround it.

    The ValueError that is raised otherwise is worded for the model, which is asked to repair its reply.
    """
    complaint = None
    decoder = json.JSONDecoder(strict=False)
    end = 0
    for opening in islice(re.finditer(r"\{", text), _MOST_STARTS):
        if opening.start() < end:
            continue
        try:
            data, end = decoder.raw_decode(text, opening.start())
            return schema.model_validate_json(json.dumps(data))
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            complaint = complaint or "the reply does not fit the schema: " + "; ".join(problems)
        except (ValueError, RecursionError) as error:
            complaint = complaint or f"the reply is not valid JSON ({error})"
    raise ValueError(complaint or "the reply holds no JSON object")
