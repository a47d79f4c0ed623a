"""Reading back the records that hold a skill's output."""

import json
from typing import TypeVar

from pydantic import ValidationError

from skillgrow.records import Record
from skillgrow.records.base import STORED

_Parsed = TypeVar("_Parsed", bound=Record)


def parse(model: type[_Parsed], document: bytes) -> _Parsed:
    try:
        return model.model_validate_json(document, context=STORED)
    except ValidationError as error:
        if "recursion limit" not in error.errors()[0]["msg"]:
            raise
        # Pydantic writes deeper JSON than it reads.
        return model.model_validate(json.loads(document), context=STORED)
