"""Run a YARRRML mapping over enriched documents."""
