# Cython only.
