# Built once for each kernel, as chesscore.search._NAME._neurons.

ENTRY_POINT: object
