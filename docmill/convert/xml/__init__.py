"""The built-in converter for XML."""
