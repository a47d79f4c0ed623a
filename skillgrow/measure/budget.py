"""What a run may spend, and what it has."""

import threading
import time
from collections.abc import Callable

from skillgrow.config.project import BudgetConfig
from skillgrow.records import Usage

_UNLIMITED = 10**12


class Budget:
    """Executions are an exact limit. Tokens, money and time can overshoot by the work in flight."""

    def __init__(self, limits: BudgetConfig, model_usage: Callable[[], Usage] = Usage) -> None:
        self.limits, self._model_usage = limits, model_usage
        self.executions = 0
        self._executed = Usage()
        self._started = time.monotonic()
        self._lock = threading.Lock()

    @property
    def usage(self) -> Usage:
        """Of executions, judging, grading and proposing together."""
        return self._executed + self._model_usage()

    @property
    def countable(self) -> bool:
        """Whether executions are the only limit, so that `left` is the same on every replay of a run."""
        return not (self.limits.tokens or self.limits.dollars or self.limits.seconds)

    def take(self) -> bool:
        """Claim one execution, if there is one to claim."""
        with self._lock:
            if self.executions >= (self.limits.executions or _UNLIMITED):
                return False
            if any(used >= limit for used, limit in self._metered().values()):
                return False
            self.executions += 1
            return True

    def charge(self, usage: Usage, executions: int = 0) -> None:
        with self._lock:
            self.executions += executions
            if usage.tokens or usage.cost:
                self._executed += usage

    def left(self) -> int:
        """How many more executions fit within every limit, at the rate seen so far."""
        return min(self._room().values())

    def tightest(self) -> str:
        room = self._room()
        return min(room, key=lambda name: room[name])

    def _room(self) -> dict[str, int]:
        room = {"executions": max(0, (self.limits.executions or _UNLIMITED) - self.executions)}
        for name, (used, limit) in self._metered().items():
            if used >= limit or (used and self.executions):
                room[name] = max(0, int((limit - used) / used * self.executions))
        return room

    def _metered(self) -> dict[str, tuple[float, float]]:
        if self.countable:
            return {}
        usage = self.usage
        meters = {
            "tokens": (usage.tokens, self.limits.tokens),
            "money": (usage.cost, self.limits.dollars),
            "time": (time.monotonic() - self._started, self.limits.seconds),
        }
        return {name: (used, limit) for name, (used, limit) in meters.items() if limit}
