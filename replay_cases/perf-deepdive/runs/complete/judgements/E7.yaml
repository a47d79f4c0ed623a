verdict: Keep the float in a register, or make the box cheaper.
strategies:
  - {id: inline-free-list, cause: boxing, action: Take floats from the free list without a call.}
  - {id: sink-box, cause: boxing, action: Turn on the pass that sinks a box to its last use.}
