"""Measurements, each run as `python -m benchmarks.NAME`. docs/benchmarks.md leads to the figures."""

import logging
import os

# onnxruntime, behind OCR and the layout model that we compare with, reports usage unless told not to.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
logging.getLogger("skillgrow").addHandler(logging.NullHandler())  # Else each run prints its cautions.
