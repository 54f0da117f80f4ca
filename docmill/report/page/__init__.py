"""report.html: one page that shows every dataset to a person."""
