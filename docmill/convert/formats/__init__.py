"""The built-in converters for everything but XML and web archives."""
