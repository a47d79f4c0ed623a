"""The tables of skillgrow.toml, one module each."""
