# Synthetic profiles. The headings of the next release and the chip demo-npu are invented.
- id: host-jitter-1
  split: train
  files: [profiles/host-jitter-1/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {}
- id: host-jitter-2
  split: train
  files: [profiles/host-jitter-2/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {}
- id: host-jitter-3
  split: holdout
  files: [profiles/host-jitter-3/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {}
- id: mfu-1
  split: train
  files: [profiles/mfu-1/kernel_details.csv]
  input: {analysis: mfu, chip: 910B2}
  expected: {mfu: 0.7372}
- id: mfu-2
  split: train
  files: [profiles/mfu-2/kernel_details.csv]
  input: {analysis: mfu, chip: 910B2}
  expected: {mfu: 0.7802}
- id: mfu-3
  split: holdout
  files: [profiles/mfu-3/kernel_details.csv]
  input: {analysis: mfu, chip: 910B2}
  expected: {mfu: 0.6687}
- id: new-chip-1
  split: train
  files: [profiles/new-chip-1/kernel_details.csv]
  input: {analysis: mfu, chip: demo-npu}
  expected: {mfu: 0.6452}
- id: new-chip-2
  split: train
  files: [profiles/new-chip-2/kernel_details.csv]
  input: {analysis: mfu, chip: demo-npu}
  expected: {mfu: 0.6917}
- id: new-chip-3
  split: holdout
  files: [profiles/new-chip-3/kernel_details.csv]
  input: {analysis: mfu, chip: demo-npu}
  expected: {mfu: 0.6565}
- id: next-release-1
  split: train
  files: [profiles/next-release-1/kernel_details.csv]
  input: {analysis: totals}
  expected:
    totals:
    - {op_type: MatMulV2, total_us: 1777.6}
    - {op_type: Cast, total_us: 271.8}
    - {op_type: TransData, total_us: 78.1}
    - {op_type: Gelu, total_us: 149.2}
- id: next-release-2
  split: train
  files: [profiles/next-release-2/kernel_details.csv]
  input: {analysis: totals}
  expected:
    totals:
    - {op_type: MatMulV2, total_us: 1215.3}
    - {op_type: Cast, total_us: 69.2}
    - {op_type: TransData, total_us: 157.5}
    - {op_type: Gelu, total_us: 219.1}
- id: next-release-3
  split: holdout
  files: [profiles/next-release-3/kernel_details.csv]
  input: {analysis: totals}
  expected:
    totals:
    - {op_type: MatMulV2, total_us: 1264.4}
    - {op_type: TransData, total_us: 82.5}
    - {op_type: Cast, total_us: 206.9}
    - {op_type: Gelu, total_us: 230.0}
- id: slow-compute-1
  split: train
  files: [profiles/slow-compute-1/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {3: compute}
- id: slow-compute-2
  split: train
  files: [profiles/slow-compute-2/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {3: compute}
- id: slow-compute-3
  split: holdout
  files: [profiles/slow-compute-3/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {3: compute}
- id: slow-host-1
  split: train
  files: [profiles/slow-host-1/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {5: host}
- id: slow-host-2
  split: train
  files: [profiles/slow-host-2/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {7: host}
- id: slow-host-3
  split: holdout
  files: [profiles/slow-host-3/cluster_step_trace_time.csv]
  input: {analysis: ranks}
  expected:
    slow_ranks: {6: host}
- id: totals-1
  split: train
  files: [profiles/totals-1/kernel_details.csv]
  input: {analysis: totals}
  expected:
    totals:
    - {op_type: MatMulV2, total_us: 874.0}
    - {op_type: TransData, total_us: 139.6}
    - {op_type: Gelu, total_us: 118.7}
    - {op_type: Cast, total_us: 92.1}
- id: totals-2
  split: train
  files: [profiles/totals-2/kernel_details.csv]
  input: {analysis: totals}
  expected:
    totals:
    - {op_type: MatMulV2, total_us: 541.0}
    - {op_type: Gelu, total_us: 147.6}
    - {op_type: TransData, total_us: 205.0}
    - {op_type: Cast, total_us: 37.6}
- id: totals-3
  split: holdout
  files: [profiles/totals-3/kernel_details.csv]
  input: {analysis: totals}
  expected:
    totals:
    - {op_type: MatMulV2, total_us: 1823.9}
    - {op_type: Gelu, total_us: 84.9}
    - {op_type: TransData, total_us: 150.1}
    - {op_type: Cast, total_us: 135.1}
