"""The Corpus page, a file for each of its sections."""
