# What to suggest for each kind of finding.
hot_spot: Look for a fused form of the operator, then profile it alone with `msprof op` to see which pipe limits it.
# For a hot spot whose type is in one of the lists of operators.yaml.
hot_matmul: See how near the peak each shape runs with `operator mfu`. If it is near, only less work or a narrower dtype helps.
hot_attention: See how near the peak it runs with `operator mfu`, and check that a causal mask is passed as a sparse mode.
hot_attention_backward: See how near the peak it runs with `operator mfu`, and check that a causal mask is passed as a sparse mode.
hot_grouped_matmul: See how near the peak it runs with `operator mfu`, and whether tokens are spread evenly over the experts.
hot_gpu: Look for a fused or library form of the kernel, then profile it alone with `ncu` to see what limits it.
hot_conversion: It only moves or converts data. Find the operators before and after it in the timeline, and give them one format and dtype.
conversion: Keep tensors in one format and dtype between neighbouring operators, so that these conversions drop out.
ai_cpu: Find the dtype or shape that has no AI Core kernel (often int64 or float64), and change it or the operator.
untyped: Collect the profile again with that option. references/collecting.md shows how.
damaged_rows: Export the profile again, and check that it was copied whole.
over_peak: Check the chip with `npu-smi info`, and its peak in rules/hardware.yaml. For causal attention, pass --sparse-mode.
no_peak: Pass --peak, or add the dtype to the chip in rules/hardware.yaml.
uncounted: Check these rows in the file. For attention, pass --layout, and --lengths for TND.
low_mfu: Give the kernel more work a call (a larger batch, or merged projections), and keep its sides multiples of 16.
slow_host: Look at this rank's host for a busy or unbound CPU core, a slow data loader, garbage collection or a call that synchronises.
slow_compute: Run `operator diff` on a peer and this rank. More kernels mean uneven work; the same kernels running longer point to the chip's clock or to dynamic shapes.
stall_host: Open those steps in the timeline, and look for garbage collection, a data loader that ran dry, a checkpoint or logging on this rank.
stall_compute: Compare those steps with the others for longer samples, unevenly routed tokens or a chip that throttles.
slow_communication: Check this rank's links for retransmission and a wrong topology, then whether it waits for a peer in another stage.
slow_node: Look at what these ranks share, such as the host's load, power and cooling, and the network card. Try the job without the node.
slow_link: Check the link's port and cable, its retransmission counters, and that buffers are aligned to 512 bytes.
uneven_compute: Run `operator diff` on a peer and this rank. It will hold the others up once the step is shorter.
uneven_communication: The rank with less communication time reaches the collectives later. Profile more ranks and steps to see whether it always does.
stage_idle: The host dispatches too slowly on every rank. Fuse small operators, remove synchronising calls, and profile without stacks, which add host time.
stage_communication: Overlap communication with computing, send larger buckets, or revisit the parallel layout.
unequal_steps: Pass --steps with the number of steps in each profile.
nothing_shared: Check that both come from one profiler at one level, since each names its kernels differently.
unknown_stages: Pass --stages, or run `msprof-analyze cluster` and read its output.
