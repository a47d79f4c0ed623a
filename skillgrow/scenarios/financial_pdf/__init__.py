"""Figures from financial reports, read by rules that the loop can improve."""
