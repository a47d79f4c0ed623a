verdict: Head executes more instructions; it does not stall more.
causes:
  - id: boxing
    level: isa
    why: >-
      Head retires 1.58x [E6.counters.instructions.ratio] the instructions of base, because it
      calls the allocator for a float that base keeps in a register.
