"""Speed benchmarks, reported as ratios within one run. Run: python -m benchmarks CORPORA"""
