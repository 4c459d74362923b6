"""One builder for each analysis. It returns the tables, sentences and warnings to display."""
