"""The judge that reads trajectories with no model.

skill_not_loaded, never_triggered                 the skill failed to load, or was not chosen
missing_file, wrong_path, missing_dependency      something that the skill relies on was not found
script_failed, example_crashed, own_code_crashed  its script, its example or, repeatedly, the agent's code
call_failed                                       a call in SKILL.md was refused, or a failure recurred
oversized_input, unclear_output, repeated_call    the agent kept trying the same read or call
user_correction                                   the user objected, interrupted or refused a call
skipped_call, extra_call, other_arguments         how a failed run differs from a passing run of its task
failed_check, out_of_steps_or_context             a verifier or a person said so, or the run hit a limit

The environment is at fault for skill_not_offered, blocked, quota_exceeded, rate_limited,
authentication_failed, provider_unavailable, no_response and aborted.

A step belongs to the skill that was loaded last, or to ours if the trace names none. Diagnoses are ranked by
the runs that they explain, and a failure that a forked session repeats counts once.
"""
