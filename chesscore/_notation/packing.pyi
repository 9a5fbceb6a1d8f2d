# Nothing for Python: packing.pxd declares what other extensions use.
