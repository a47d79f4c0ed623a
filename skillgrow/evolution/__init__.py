"""The search, the gate, and the short loop that joins them."""
