"""Add derived fields and named entities to documents."""
