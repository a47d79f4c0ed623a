missing: [This machine has no hardware counters.]
