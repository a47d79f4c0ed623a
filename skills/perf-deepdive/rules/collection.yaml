# Where each kind of evidence is, as glob patterns inside base/ and head/.
files:
  pyperf:
    - pyperf.json
    - pyperf.json.gz
  # Every match is read, so HIR, LIR and assembly can be in one file or in several.
  jit:
    - jit.log
    - "*hir.txt"
    - "*lir.txt"
    - "*asm.txt"
  profile:
    - profile.json
  samples:
    - samples.txt
  stat:
    - stat.txt
  sampling:
    - sampling.txt

# What --collect asks `perf stat` for.
counters:
  - task-clock
  - cycles
  - instructions
  - branches
  - branch-misses
  - cache-misses
  - page-faults
