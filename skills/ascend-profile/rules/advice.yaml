# What to suggest for each kind of finding.
hot_spot: Look for a fused form of the operator, then profile it alone with `msprof op` to see which pipe limits it.
# For a hot spot whose type is in one of the lists of operators.yaml.
hot_matmul: See how near the peak each shape runs with `operator mfu`. If it is near, only less work or a narrower dtype helps.
hot_attention: See how near the peak it runs with `operator mfu`, and check that a causal mask is passed as a sparse mode.
hot_attention_backward: See how near the peak it runs with `operator mfu`, and check that a causal mask is passed as a sparse mode.
hot_conversion: It only moves or converts data. Find the operators before and after it in the timeline, and give them one format and dtype.
conversion: Keep tensors in one format and dtype between neighbouring operators, so that these conversions drop out.
ai_cpu: Find the dtype or shape that has no AI Core kernel (often int64 or float64), and change it or the operator.
untyped: Collect at profiler level 1 or above to get operator types and shapes.
damaged_rows: Export the profile again, and check that it was copied whole.
over_peak: Check the chip with `npu-smi info`, and its peak in rules/hardware.yaml. For causal attention, pass --sparse-mode.
no_peak: Pass --peak, or add the dtype to the chip in rules/hardware.yaml.
uncounted: Check these rows in the file. For attention, pass --layout, and --lengths for TND.
low_mfu: Give the kernel more work a call (a larger batch, or merged projections), and keep its sides multiples of 16.
slow_host: Look at this rank's host for a busy or unbound CPU core, a slow data loader, garbage collection or a call that synchronises.
slow_compute: Compare `operator totals` for this rank and a peer. More kernels mean uneven work; the same kernels running longer point to the chip's clock or to dynamic shapes.
slow_communication: Check this rank's links for retransmission and a wrong topology, then whether it waits for a peer in another stage.
slow_node: Look at what these ranks share, such as the host's load, power and cooling, and the network card. Try the job without the node.
slow_link: Check the link's port and cable, its retransmission counters, and that buffers are aligned to 512 bytes.
uneven_communication: The rank with less communication time reaches the collectives later. Profile more ranks and steps to see whether it always does.
stage_idle: The host dispatches too slowly on every rank. Fuse small operators, remove synchronising calls, and profile without stacks, which add host time.
stage_communication: Overlap communication with computing, send larger buckets, or revisit the parallel layout.
unknown_stages: Pass --stages, or run `msprof-analyze cluster` and read its output.
