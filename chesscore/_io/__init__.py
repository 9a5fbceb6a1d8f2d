"""Users' files, programs and objects."""
