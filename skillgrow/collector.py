"""Python's cycle collector, set for the processes that SkillGrow owns. A caller's own is left alone."""

import atexit
import gc

_NEW_OBJECTS = 100_000


def collect_rarely() -> None:
    """Outputs are large trees with no cycles. By default, a tenth of a PDF replay goes on searching them."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)  # Nor is there anything to gain from a search as the process ends.
