"""Check a graph against SHACL shapes."""
