"""Perft on an NVIDIA card, through CuPy."""
