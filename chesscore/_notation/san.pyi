# Nothing for Python: san.pxd declares what other extensions use.
