"""Moves, pieces, squares, scores and the other small values."""
