"""Merge the statements of all shards into one graph."""
