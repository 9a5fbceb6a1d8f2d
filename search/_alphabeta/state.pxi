# What one thread knows while it searches. Part of worker.pyx.

from cpython.object cimport PyObject
from libc.stdint cimport int16_t, uint64_t, uint8_t

from chesscore._bitboard cimport MAX_MOVES, Position
from chesscore._bits cimport Bitboard, MoveCode
from chesscore._checks cimport Checks
from chesscore.search._alphabeta.stopper cimport Signals
from chesscore.search._alphabeta.table cimport TranspositionTable
from chesscore.search._classical.evaluator cimport PAWN_CACHE_SIZE, Model, Pair, PawnEntry
from chesscore.search._compiled cimport Call
from chesscore.search._network.layers cimport Kernel, Net, Refresh
from chesscore.syzygy._probing cimport Library

cdef enum:
    MAX_PLY = 128
    MAX_SEARCH_DEPTH = 100
    LOOK_BACK = 4  # blank frames before the root, so that no node has to check its ply
    PAST_PLIES = 100  # the fifty-move rule ends any longer wait for a repetition
    POLL_NODES = 1024
    COMPILED_POLL_NODES = 64
    CORRECTION_KINDS = 4
    CORRECTION_BITS = 13

    MATE = 32000  # less one for each ply to the mate
    MATE_FOUND = MATE - 2 * MAX_PLY
    TABLEBASE_WIN = 30000  # less one for each ply to the position that was looked up
    DECISIVE = TABLEBASE_WIN - 2 * MAX_PLY  # from here on a score is knowledge, and not a guess
    INFINITE = MATE + 1
    NO_SCORE = -32768

cdef struct Frame:
    Position position
    uint8_t types[64]  # of the piece on each square, which the bitboards are slow to tell
    Pair placement
    int ply
    int reversible  # how many earlier positions could repeat here
    int raw_evaluation
    int evaluation  # with its correction
    Bitboard threats  # the squares that the opponent attacks
    Bitboard unsafe[7]  # by type: those that a lesser piece attacks
    Checks checks  # that the mover could give
    int cutoffs_below  # by the children of this node and of its siblings
    int piece  # that made `move`, as 7 * colour + type
    bint in_check
    bint may_not_pass
    bint is_prepared  # whether `prepare_and_look_up` has done its work for this position
    MoveCode move  # the one being searched from here
    MoveCode excluded
    MoveCode killers[2]
    int16_t* continuation  # the continuation history for replies to `move`
    int16_t* corrections[CORRECTION_KINDS]  # this position's entries in that history
    int pv_length
    MoveCode pv[MAX_PLY + 1]
    MoveCode moves[MAX_MOVES]
    int scores[MAX_MOVES]

cdef struct Histories:  # what carries over from one search to the next
    int16_t quiets[2][4][64 * 64]  # by side, exposure and move
    int16_t captures[14 * 64][7]
    int16_t continuation[14 * 64][14 * 64]
    int16_t corrections[CORRECTION_KINDS][1 << CORRECTION_BITS][2]

cdef struct Context:
    Signals* signals
    TranspositionTable table
    const Library* library
    int tablebase_men  # 0 to probe nothing
    int tablebase_depth  # the least at which that many men are probed
    bint fifty_move_rule  # whether cursed wins count as draws
    uint64_t tablebase_hits
    uint64_t proof_salt  # keeps the mate prover's entries apart from the others in the table
    uint64_t proof_deadline  # in nodes
    const Model* model
    const Net* net  # NULL without a network
    Kernel kernel
    int16_t* accumulators  # by ply
    Refresh* refresh_cache
    PyObject* worker
    Call compiled  # NULL unless the evaluation is a compiled function
    void* compiled_detail
    bint calls_function  # of either kind
    bint watches_signals
    bint chess960
    bint aborted
    bint corrects  # a user's evaluation is taken at its word
    int root_depth
    int selective_depth
    uint64_t nodes
    uint64_t reported_nodes
    uint64_t next_poll
    uint64_t next_signal_check
    uint64_t keys[PAST_PLIES + MAX_PLY + 2]
    Frame frames[LOOK_BACK + MAX_PLY + 2]
    Histories histories
    PawnEntry pawn_cache[PAWN_CACHE_SIZE]
