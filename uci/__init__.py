"""The engine as a UCI program."""
