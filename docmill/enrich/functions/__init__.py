"""Functions that derive fields from a document and the page or capture that it came from."""
