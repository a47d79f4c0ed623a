# Equal on broadcast shapes. The target is a speed-up over a plain loop that is timed in the same run.
- id: float16-same
  input: {dtype: float16, x: [8, 16, 24, 10], y: [8, 16, 24, 10]}
  expected: {speedup: 15}
- id: float16-channel
  input: {dtype: float16, x: [6, 32, 14, 12], y: [1, 32, 1, 1]}
  expected: {speedup: 15}
- id: float16-outer
  input: {dtype: float16, x: [24, 1, 20, 3], y: [1, 20, 20, 3]}
  expected: {speedup: 15}
- id: float16-row
  input: {dtype: float16, x: [5, 7, 3, 301], y: [301]}
  expected: {speedup: 15}
- id: float32-same
  input: {dtype: float32, x: [8, 16, 24, 10], y: [8, 16, 24, 10]}
  expected: {speedup: 15}
- id: float32-channel
  input: {dtype: float32, x: [6, 32, 14, 12], y: [1, 32, 1, 1]}
  expected: {speedup: 15}
- id: float32-outer
  input: {dtype: float32, x: [24, 1, 20, 3], y: [1, 20, 20, 3]}
  expected: {speedup: 15}
- id: float32-row
  input: {dtype: float32, x: [5, 7, 3, 301], y: [301]}
  expected: {speedup: 15}
- id: int8-same
  input: {dtype: int8, x: [8, 16, 24, 10], y: [8, 16, 24, 10]}
  expected: {speedup: 15}
- id: int8-channel
  input: {dtype: int8, x: [6, 32, 14, 12], y: [1, 32, 1, 1]}
  expected: {speedup: 15}
- id: int8-outer
  input: {dtype: int8, x: [24, 1, 20, 3], y: [1, 20, 20, 3]}
  expected: {speedup: 15}
- id: int8-row
  input: {dtype: int8, x: [5, 7, 3, 301], y: [301]}
  expected: {speedup: 15}
- id: int32-same
  input: {dtype: int32, x: [8, 16, 24, 10], y: [8, 16, 24, 10]}
  expected: {speedup: 15}
- id: int32-channel
  input: {dtype: int32, x: [6, 32, 14, 12], y: [1, 32, 1, 1]}
  expected: {speedup: 15}
- id: int32-outer
  input: {dtype: int32, x: [24, 1, 20, 3], y: [1, 20, 20, 3]}
  expected: {speedup: 15}
- id: int32-row
  input: {dtype: int32, x: [5, 7, 3, 301], y: [301]}
  expected: {speedup: 15}
- id: int64-same
  input: {dtype: int64, x: [8, 16, 24, 10], y: [8, 16, 24, 10]}
  expected: {speedup: 15}
- id: int64-channel
  input: {dtype: int64, x: [6, 32, 14, 12], y: [1, 32, 1, 1]}
  expected: {speedup: 15}
- id: int64-outer
  input: {dtype: int64, x: [24, 1, 20, 3], y: [1, 20, 20, 3]}
  expected: {speedup: 15}
- id: int64-row
  input: {dtype: int64, x: [5, 7, 3, 301], y: [301]}
  expected: {speedup: 15}
- id: bool-same
  input: {dtype: bool, x: [8, 16, 24, 10], y: [8, 16, 24, 10]}
  expected: {speedup: 15}
- id: bool-channel
  input: {dtype: bool, x: [6, 32, 14, 12], y: [1, 32, 1, 1]}
  expected: {speedup: 15}
- id: bool-outer
  input: {dtype: bool, x: [24, 1, 20, 3], y: [1, 20, 20, 3]}
  expected: {speedup: 15}
- id: bool-row
  input: {dtype: bool, x: [5, 7, 3, 301], y: [301]}
  expected: {speedup: 15}
