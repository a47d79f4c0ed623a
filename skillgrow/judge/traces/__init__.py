"""The judge that reads trajectories with no model."""
