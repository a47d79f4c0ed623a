"""Figures from English and Chinese financial reports, read by rules that the loop can improve."""
