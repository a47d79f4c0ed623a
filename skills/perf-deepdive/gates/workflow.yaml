# The stages of a deep dive. `skillgrow perf deepdive` computes facts/; you write judgements/.
parameters:
  noise_band: 3 # percent

stages:
  - id: S0
    title: Which benchmark?
    facts: facts/S0.json
    gates:
      - {name: both sides use one unit, cause: not_comparable, value: facts.same_unit, equals: true}

  - id: S1
    title: Are the sides comparable?
    needs: [S0]
    facts: facts/S1.json
    gates:
      - {name: both environments are recorded, value: facts.platforms.*}
      - {name: both did the same work, cause: not_comparable, value: facts.different_work, equals: []}

  - id: E1
    title: Is the gap real?
    needs: [S1]
    facts: facts/E1.json
    gates:
      - {name: the gap is above the noise band, cause: inside_noise, value: facts.gap_percent, above: noise_band}
      - {name: its interval excludes 0, cause: inside_noise, value: facts.low_percent, above: 0}

  - id: E2
    title: Is the same code hot?
    needs: [E1]
    facts: facts/E2.json
    gates:
      - {name: the function has one shape, cause: different_code, value: facts.same_shape, equals: true}
      - {name: it is the hottest on both sides, cause: different_code, value: facts.hottest_is_studied, equals: true}

  - id: E3
    title: Which HIR nodes differ?
    needs: [E2]
    facts: facts/E3.json
    gates:
      - {name: the counts match the compiler's, cause: damaged_dump, value: facts.miscounted, equals: []}
      - {name: the difference is located to nodes, cause: not_located, value: facts.located}

  - id: E4
    title: Where does the time go?
    needs: [E3]
    facts: facts/E4.json
    gates:
      - {name: both sides made the same calls, cause: not_comparable, value: facts.same_calls, equals: true}
      - {name: the wall clock agrees with pyperf, cause: not_aligned, value: facts.agrees_with_pyperf, equals: true}
      - {name: there are enough samples, cause: too_few_samples, value: facts.samples.*, above: 100}
      - {name: time aligns with LIR sections, cause: not_aligned, value: facts.aligned_percent.*, above: 70}

  - id: E5
    title: Which instructions differ?
    needs: [E4]
    facts: facts/E5.json
    gates:
      - {name: instructions align by origin, cause: not_aligned, value: facts.aligned_percent.*, above: 70}

  - id: E6
    title: What is the cause?
    needs: [E5]
    facts: facts/E6.json
    judgement: judgements/E6.yaml
    gates:
      - {name: cycles were counted on both sides, cause: unavailable_counter, value: facts.counters.cycles.ratio}
      - {name: instructions were counted on both sides, cause: unavailable_counter, value: facts.counters.instructions.ratio}
      - {name: sampling was probed, value: facts.sampling.*}
      - {name: there is a cause, value: judgement.causes}
      - {name: each cause has an id, value: judgement.causes.*.id}
      - name: each cause is at a level below the compiler's
        cause: shallow_cause
        value: judgement.causes.*.level
        one_of: [isa, microarchitecture, hardware]
      - {name: each cause rests on counters or code, cause: unbacked_claim, value: judgement.causes.*.why, cites: [E5, E6]}

  - id: E7
    title: What could be done?
    needs: [E6]
    judgement: judgements/E7.yaml
    gates:
      - {name: each strategy has an id, value: judgement.strategies.*.id, matches: '^[A-Za-z][\w-]*$'}
      - {name: each strategy says what to do, value: judgement.strategies.*.action}
      - {name: each cause has a strategy, cause: unanswered_cause, value: E6.judgement.causes.*.id, within: judgement.strategies.*.cause}
      - {name: each strategy has a cause, cause: unbacked_claim, value: judgement.strategies.*.cause, within: E6.judgement.causes.*.id}

  - id: E8
    title: Did a trial gain?
    needs: [E7]
    facts: facts/E8.json
    judgement: judgements/E8.yaml
    gates:
      - {name: the verdict cites the trial, cause: unbacked_claim, value: judgement.verdict, cites: [E8]}
      - {name: each trial is of a strategy, cause: unbacked_claim, value: facts.trials.*.strategy, within: E7.judgement.strategies.*.id}
      - {name: it starts from the slower side, cause: not_isolated, value: facts.trials.*.unlike_slower_side, equals: []}
      - {name: only what was meant to change did, cause: not_isolated, value: facts.trials.*.changed.*, within: judgement.changes.*}
      - {name: the gain is above the noise band, cause: inside_noise, value: facts.trials.*.gain_percent, above: noise_band}
      - {name: its interval excludes 0, cause: inside_noise, value: facts.trials.*.low_percent, above: 0}

  - id: E8b
    title: Is the trial credible?
    needs: [E8]
    facts: facts/E8b.json
    judgement: judgements/E8b.yaml
    gates:
      - {name: the check has its own files, cause: not_independent, separate_from: E8}
      - {name: the check has its own processes, cause: not_independent, value: facts.trials.*.shared_processes, equals: 0}
      - {name: the verdict cites the repeat, cause: not_independent, value: judgement.verdict, cites: [E8b]}
      - {name: it is set up as the trial was, cause: not_isolated, value: facts.trials.*.unlike_trial, equals: []}
      - {name: the gain is above the noise band, cause: inside_noise, value: facts.trials.*.gain_percent, above: noise_band}
      - {name: its interval excludes 0, cause: inside_noise, value: facts.trials.*.low_percent, above: 0}
      - {name: its interval overlaps the trial's, cause: not_repeatable, value: facts.trials.*.agrees, equals: true}

  - id: E9
    title: Is it worth it?
    needs: [E8b]
    judgement: judgements/E9.yaml
    gates:
      - {name: there is an option, value: judgement.options}
      - {name: each option was tried, cause: unbacked_claim, value: judgement.options.*.strategy, within: E8b.facts.trials.*.strategy}
      - {name: its gain is the repeat's, cause: unbacked_claim, value: judgement.options.*.gain, cites: [E8b]}
      - {name: its cost is a figure, cause: unbacked_claim, value: judgement.options.*.cost, cites: []}
