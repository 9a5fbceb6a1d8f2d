"""The rules of standard chess and of each variant, as tables of functions."""
