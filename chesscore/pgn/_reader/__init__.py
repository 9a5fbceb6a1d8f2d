"""The native PGN reader: from bytes to games, tokens and moves."""
