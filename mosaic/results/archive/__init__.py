"""Saved results: a zip archive of counts, without transcripts. See docs/saved-results.md."""
