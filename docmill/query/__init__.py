"""Ask a finished graph questions in SPARQL."""
