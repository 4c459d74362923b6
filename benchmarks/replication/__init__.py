"""The tables of docs/replication.md. Run: python -m benchmarks.replication [Manchester.zip]"""
