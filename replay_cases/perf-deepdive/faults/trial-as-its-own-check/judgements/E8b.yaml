verdict: Sinking the box saves 27.8% [E8b.trials.sink-box.gain_percent] of head's time.
