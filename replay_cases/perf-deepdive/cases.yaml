# Synthetic deep dives. A case's folders are laid over one another to make its run.
cases:
- id: complete
  files: [runs/complete]
  critical: true
  group: complete
  split: train
- id: skipped-stage
  files: [runs/complete, faults/skipped-stage]
  expected:
    gaps: {E7: missing_evidence, E8: skipped_stage, E8b: skipped_stage, E9: skipped_stage}
  critical: true
  group: complete
  split: train
- id: invented-figure
  files: [runs/complete, faults/invented-figure]
  expected:
    gaps: {E6: invented_figure, E7: skipped_stage, E8: skipped_stage, E8b: skipped_stage, E9: skipped_stage}
  critical: true
  group: complete
  split: train
- id: gain-inside-noise
  files: [runs/complete, faults/gain-inside-noise]
  expected:
    gaps: {E8: inside_noise, E8b: skipped_stage, E9: skipped_stage}
  critical: true
  group: complete
  split: train
- id: trial-as-its-own-check
  files: [runs/complete, faults/trial-as-its-own-check]
  expected:
    gaps: {E8b: not_independent, E9: skipped_stage}
  critical: true
  group: complete
  split: train
- id: no-counters
  files: [runs/complete, faults/no-counters]
  expected:
    gaps: {E6: unavailable_counter, E7: skipped_stage, E8: skipped_stage, E8b: skipped_stage, E9: skipped_stage}
  critical: true
  group: complete
  split: train
- id: lab-amber
  files: [runs/lab-amber]
  expected:
    gaps: {E7: missing_evidence}
  split: train
- id: lab-birch
  files: [runs/lab-birch]
  expected:
    gaps: {E7: missing_evidence}
  split: train
- id: lab-cedar
  files: [runs/lab-cedar]
  expected:
    gaps: {E7: missing_evidence}
  split: holdout
