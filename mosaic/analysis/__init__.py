"""Pure functions from `Results` to tidy tables, each of which carries what made it."""
