# How `skillgrow pdf check` turns findings into a decision. Raise the version when you change this file.
# The gravest outcome wins: rejected, then needs_review, then degraded. Nothing can map to accepted,
# and the judge cannot reject. A finding that is not applicable has no effect.
version: 1

# The share of named figures that must be tied to a cell and a column heading.
evidence_coverage: 1.0

outcomes:
  contract: {failed: rejected, unknown: degraded}
  reading: {failed: rejected, unknown: degraded}
  identity: {failed: rejected, unknown: needs_review}
  consistency: {failed: needs_review, unknown: needs_review}
  evidence: {failed: needs_review, unknown: degraded}
  truth: {failed: rejected, unknown: needs_review}
  judge: {failed: needs_review, unknown: degraded}
