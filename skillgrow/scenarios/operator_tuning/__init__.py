"""Operator tuning: keep a candidate only if it is correct and really faster."""
