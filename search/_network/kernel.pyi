# Built once for each kernel, as chesscore.search._network._NAME.kernel.

ENTRY_POINT: object
