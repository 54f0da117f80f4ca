"""Live pages and Wayback captures, fetched into WARC files."""
