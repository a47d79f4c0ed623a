"""Finding a project, its skills and their cases, and wiring the parts that serve them."""
