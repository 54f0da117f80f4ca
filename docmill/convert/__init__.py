"""Turn source files into AXML, one part of the dataset at a time."""
