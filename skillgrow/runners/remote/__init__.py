"""Execute another runner on the workers of a Dask cluster, which share no disk with this machine."""

from skillgrow.runners.remote.runner import RemoteRunner

__all__ = ["RemoteRunner"]
