"""Run a YARRRML or RML mapping over enriched documents and files."""
