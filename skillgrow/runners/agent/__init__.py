"""The built-in agent: a model, a skill and a few tools, for replay and for a person."""

from skillgrow.runners.agent.runner import AgentRunner

__all__ = ["AgentRunner"]
