verdict: Sinking the box saves 28.0% [E8b.trials.sink-box.gain_percent] of head's time.
