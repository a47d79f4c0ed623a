"""Our own format: a Trajectory as JSON, alone, in a list or one a line."""

from skillgrow.files.validation import validate
from skillgrow.records import Trajectory
from skillgrow.traces.run import Reader, Recording
from skillgrow.traces.values import Json


class Native(Reader):
    format = "skillgrow"

    @staticmethod
    def claims(record: Json) -> bool:
        return "id" in record and "format" in record and isinstance(record.get("steps"), list)

    def read(self, record: Json) -> None:
        known = {key: value for key, value in record.items() if key in Trajectory.model_fields}
        facts = validate(Trajectory, known, "", f"trajectory {record['id']}").model_dump()
        if not facts["digest"]:
            # An id that no import gave may be any word, so it cannot be trusted to be unique.
            facts["session"] = facts["session"] or facts["id"]
            del facts["id"]
        steps, usage = list(facts.pop("steps")), facts.pop("usage")
        facts["source"] = facts["source"] or None
        self.finished.append(Recording({k: v for k, v in facts.items() if v is not None}, steps, usage))
