"""docmill turns a pile of documents into a validated knowledge graph."""
