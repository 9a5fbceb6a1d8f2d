"""Chess facts in words, for people."""
