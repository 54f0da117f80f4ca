"""Join documents by group-id and deal them into shards."""
