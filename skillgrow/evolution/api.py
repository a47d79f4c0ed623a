"""Where 0.1.0 defined `evolve` and `Result`. Programs and pickles may name them by this path."""

from skillgrow.lazy import lazy_names

__all__ = ["Result", "evolve"]  # noqa: F822
__getattr__ = lazy_names(__name__, {"api": "Result evolve"})
