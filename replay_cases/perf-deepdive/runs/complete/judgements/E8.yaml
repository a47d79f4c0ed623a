verdict: Sinking the box saves 27.8% [E8.trials.sink-box.gain_percent] of head's time.
changes: [python_options]
