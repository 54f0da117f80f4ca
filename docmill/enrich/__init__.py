"""Find the named entities in documents."""
