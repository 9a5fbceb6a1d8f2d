"""The classical evaluation."""
