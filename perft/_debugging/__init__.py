"""Finding the fault in someone else's move generator."""
