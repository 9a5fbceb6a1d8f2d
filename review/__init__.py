"""Asking an engine about positions: the mistakes of a game, and suites of problems."""
