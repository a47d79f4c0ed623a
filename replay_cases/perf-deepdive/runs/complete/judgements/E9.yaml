verdict: Sinking the box is worth its compile time.
evidence: [costs/compile-time.txt]
options:
  - strategy: sink-box
    gain: 28.0% [E8b.trials.sink-box.gain_percent]
    cost: Compiling takes 436 us [costs/compile-time.txt], up from 410 us [costs/compile-time.txt].
