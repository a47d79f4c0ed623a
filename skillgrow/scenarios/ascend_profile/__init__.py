"""Ascend profiles: find the bottleneck, its cause and what to do."""
