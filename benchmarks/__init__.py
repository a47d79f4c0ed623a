"""Measurements, each run as `python -m benchmarks.NAME`. docs/benchmarks.md holds the current figures."""

import os

# onnxruntime, behind OCR and the layout model that we compare with, reports usage unless told not to.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
