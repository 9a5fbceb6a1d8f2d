# Built once for each kernel, as chesscore.perft._NAME._lanes.

ENTRY_POINT: object
