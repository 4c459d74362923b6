"""What tests and benchmarks both need: a server, and a visitor in a real browser."""
