"""Find named entities, and give them IRIs."""
