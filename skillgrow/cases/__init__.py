"""Case files, and the split between train and holdout."""

from skillgrow.cases.load import load_cases

__all__ = ["load_cases"]
