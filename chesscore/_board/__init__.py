"""The board classes."""
