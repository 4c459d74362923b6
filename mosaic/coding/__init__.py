"""Coding schemes and vocabularies, which assign each utterance a category."""
