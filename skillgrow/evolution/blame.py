"""Finding the one edit that breaks a held-out case, so that the other edits need not be lost with it."""

from skillgrow.evolution.candidate import Candidate
from skillgrow.evolution.effects import Effects
from skillgrow.measure.pairs import Pairs
from skillgrow.measure.session import Session
from skillgrow.records import Patch

MOST_PROBES = 9
_SURE = 0.85


def culprit(session: Session, finalist: Candidate, harmed: Pairs) -> Patch | None:
    """Bisects on that case, which makes it a case that the search has seen."""
    effects = Effects()
    for name in finalist.ids:
        effects.add(name)
    for before, after in zip(harmed.before, harmed.after, strict=True):
        effects.observe([], before)
        effects.observe(finalist.ids, after)
    for _ in range(MOST_PROBES):
        picture = effects.picture()
        if picture.breaks.max() >= _SURE:
            return finalist.patches[int(picture.breaks.max(axis=0).argmax())]
        variant = finalist.only(picture.most_telling(int(picture.breaks.sum(axis=1).argmax())))
        [result] = session.sample([(variant.tree, harmed.case)])
        if result is None:
            break
        effects.observe(variant.ids, result)
    return None
