"""Web archives, WARC and ARC, as input."""
