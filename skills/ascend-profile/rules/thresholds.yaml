# A rank is slow when its time exceeds the median of its pipeline stage by this share of a step.
host_excess: 0.05
compute_excess: 0.05
communication_excess: 0.1

# A rank stalls when it loses this share of a step on some steps only, and others wait for it.
stall_excess: 0.1

# A whole stage is held up when its median rank spends this share of a step idle, or on
# communication that computing does not hide.
idle_share: 0.1
communication_share: 0.3

# A link is slow when it falls short of the median link of its transport by this share, or is under
# the floor. Smaller transfers measure latency, not bandwidth, and are left out.
link_shortfall: 0.3
link_floor_gb_per_s: 2
link_transfer_mb: 1

# Shares of compute time that are worth a finding.
hot_spot_share: 0.1
conversion_share: 0.1
ai_cpu_share: 0.005

low_mfu: 0.2
