"""Positions and moves as text and bytes."""
