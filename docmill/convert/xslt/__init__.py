"""Users' stylesheets as converters."""
