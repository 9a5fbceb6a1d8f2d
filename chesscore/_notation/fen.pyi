# Nothing for Python: fen.pxd declares what other extensions use.
