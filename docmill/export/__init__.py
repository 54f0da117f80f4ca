"""The exports that a dataset may ask for, and publishing its graph."""
