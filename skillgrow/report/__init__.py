"""Reports as plain blocks, and the formats that they are written in."""
