"""One reader for each format. To add one, subclass Reader and list it here."""

from collections.abc import Sequence

from skillgrow.traces.formats.atif import Atif
from skillgrow.traces.formats.chat import Chat
from skillgrow.traces.formats.claude import ClaudeSession, ClaudeStream
from skillgrow.traces.formats.codex_exec import CodexExec
from skillgrow.traces.formats.codex_rollout import CodexRollout
from skillgrow.traces.formats.copilot import CopilotCli
from skillgrow.traces.formats.cursor import Cursor
from skillgrow.traces.formats.gemini import GeminiCli
from skillgrow.traces.formats.kitagent import KitAgent
from skillgrow.traces.formats.langfuse import Langfuse
from skillgrow.traces.formats.langsmith import LangSmith
from skillgrow.traces.formats.mini_swe_agent import MiniSweAgent
from skillgrow.traces.formats.msagent import MsAgent
from skillgrow.traces.formats.native import Native
from skillgrow.traces.formats.openclaw import OpenClaw
from skillgrow.traces.formats.opencode import OpenCode
from skillgrow.traces.formats.otel import Otel
from skillgrow.traces.formats.qwen import QwenCode
from skillgrow.traces.formats.swe_agent import SweAgent
from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json

READERS: tuple[type[Reader], ...] = (
    Native,
    ClaudeStream,
    ClaudeSession,
    QwenCode,
    GeminiCli,
    CopilotCli,
    OpenCode,
    CodexExec,
    CodexRollout,
    OpenClaw,
    MsAgent,
    KitAgent,
    Atif,
    SweAgent,
    Langfuse,
    LangSmith,
    Otel,
    Chat,
    MiniSweAgent,
    Cursor,
)


def detect(sample: Sequence[Json]) -> type[Reader] | None:
    """The reader that claims most records, or a dialect of it that claims any."""
    claimed = {reader: count for reader in READERS if (count := sum(map(reader.claims, sample)))}
    if not claimed:
        return None
    best = max(claimed, key=claimed.__getitem__)
    return [reader for reader in claimed if issubclass(reader, best)][-1]


def is_foreign(record: Json, reader: Reader) -> bool:
    """A record of a type that nobody knows is not foreign: agents add types with every release."""
    if reader.claims(record):
        return False
    owners = [other for other in READERS if other.claims(record)]
    return not isinstance(reader, tuple(owners)) if owners else "type" not in record
