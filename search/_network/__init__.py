"""The network evaluation."""
