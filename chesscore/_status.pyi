# Nothing for Python: _status.pxd declares what other extensions use.
