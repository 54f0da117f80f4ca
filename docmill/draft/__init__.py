"""Draft a mapping from sample pages, and try it on them."""
