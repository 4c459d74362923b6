"""The store that computes a child's counts from transcripts, training models on demand."""
