"""The judge that reads trajectories with no model."""

from skillgrow.judge.traces.judge import TraceJudge

__all__ = ["TraceJudge"]
