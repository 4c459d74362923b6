"""Measure the coder's precision, recall and sensitivity. Run: python -m benchmarks.coder CORPORA"""
