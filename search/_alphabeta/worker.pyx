"""The native side of a search: one Worker for each thread.

It is built twice: with constant parameters, and as the tuning build, in which they can be set.
"""

cimport chesscore.search._alphabeta.parameters as tuned
cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from cpython.object cimport PyObject
from libc.stdint cimport UINT64_MAX, int16_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from chesscore._bits cimport MoveCode
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore._machine.clock cimport now
from chesscore._machine.intrinsics cimport load_relaxed
from chesscore._status cimport TOO_MUCH_MATERIAL, status_of
from chesscore._values.move cimport shared_move
from chesscore.search._alphabeta.stopper cimport Stopper
from chesscore.search._alphabeta.table cimport (
    BUCKET_SIZE,
    Entry,
    Slot,
    TranspositionTable,
    bound_of,
    opened,
    searches_ago,
)
from chesscore.search._classical.evaluator cimport Evaluator
from chesscore.search._compiled cimport CompiledFunction
from chesscore.search._network.layers cimport Layers, Refresh, refresh_count
from chesscore.search._network.record cimport Record
from chesscore.syzygy._probing cimport Tables

include "state.pxi"
include "stopping.pxi"
include "leaves.pxi"
include "steps.pxi"
include "threats.pxi"
include "ordering.pxi"
include "correction.pxi"
include "tablebases.pxi"
include "estimates.pxi"
include "quiescence.pxi"
include "pruning.pxi"
include "negamax.pxi"
include "mates.pxi"
include "root.pxi"
include "pace.pxi"
include "proofs.pxi"
include "textbook.pxi"
include "selfplay.pxi"

MATE_SCORE = MATE
MATE_THRESHOLD = MATE_FOUND
TABLEBASE_SCORE = TABLEBASE_WIN
MAX_DEPTH = MAX_SEARCH_DEPTH
MAX_GAME_LENGTH = MAX_GAME_PLIES

cdef Evaluator NO_WEIGHTS = Evaluator({})
fill_reductions()


def set_parameter(int index, int value):
    """For the whole process. The caller keeps the value within the table's limits."""
    if not tuned.are_variable or not 0 <= index < <int>(sizeof(tuned.VALUES) // sizeof(int)):
        raise ValueError(f"this build has no variable parameter {index}")
    (<int*>tuned.VALUES)[index] = value
    fill_reductions()


@cython.final
@cython.no_gc_clear  # the context points into the objects held here
cdef class Worker:
    """One thread's search. Its owner sees to it that only one thread uses it at a time.

    `evaluation` is an Evaluator, Layers or a function. `table` is zeroed memory that Workers share;
    only `textbook` works without one.
    """

    cdef Context* context
    cdef Root* root
    cdef char* network_memory
    cdef Py_buffer table_memory
    cdef object evaluation
    cdef object error
    cdef Stopper stopper
    cdef Tables tables

    def __cinit__(self, evaluation, table):
        self.context = <Context*>PyMem_RawCalloc(1, sizeof(Context))
        self.root = <Root*>PyMem_RawCalloc(1, sizeof(Root))
        if not self.context or not self.root:
            raise MemoryError("no memory for a search thread")
        cdef Context* context = self.context
        self.evaluation = evaluation
        context.worker = <PyObject*>self
        context.model = &NO_WEIGHTS.model
        if isinstance(evaluation, Evaluator):
            context.model = &(<Evaluator>evaluation).model
        elif isinstance(evaluation, Layers):
            self.use_network(<Layers>evaluation)
        else:
            context.calls_function = True
        if isinstance(evaluation, CompiledFunction):
            context.compiled = (<CompiledFunction>evaluation).call
            context.compiled_detail = (<CompiledFunction>evaluation).detail
        if table is not None:
            PyObject_GetBuffer(table, &self.table_memory, PyBUF_WRITABLE)
            context.table.bucket_count = self.table_memory.len // (BUCKET_SIZE * sizeof(Slot))
            context.table.slots = <Slot*>self.table_memory.buf

    cdef int use_network(self, Layers layers) except -1:
        cdef Context* context = self.context
        cdef size_t cached = refresh_count(&layers.net.shape)
        cdef size_t values = (MAX_PLY + 2) * 2 * layers.net.shape.width
        self.network_memory = <char*>PyMem_RawCalloc(1, 64 + cached * sizeof(Refresh) + 2 * values)
        if not self.network_memory:
            raise MemoryError("no memory for a search thread")
        context.net, context.kernel = &layers.net, layers.kernel[0]
        context.refresh_cache = <Refresh*>(
            self.network_memory + -<uintptr_t>self.network_memory % 64
        )
        context.accumulators = <int16_t*>(context.refresh_cache + cached)
        return 0

    def __dealloc__(self):
        PyBuffer_Release(&self.table_memory)
        PyMem_RawFree(self.context)
        PyMem_RawFree(self.root)
        PyMem_RawFree(self.network_memory)

    def prepare(self, Board board not None, moves, Stopper stopper not None, bint is_main):
        """Starts a search of a valid position among some of its legal moves."""
        cdef Context* context = self.context
        cdef Frame* frame = &context.frames[<int>LOOK_BACK]
        cdef int index
        self.stopper = None
        if status_of(position_of(board), position_of(board).castling) & ~TOO_MUCH_MATERIAL:
            raise ValueError("the position is impossible")
        frame.position = position_of(board)[0]
        frame.reversible = min(
            board.history.length, <Py_ssize_t>PAST_PLIES, max(0, frame.position.halfmove_clock)
        )
        context.keys[<int>PAST_PLIES] = frame.position.key
        for index in range(1, frame.reversible + 1):
            context.keys[PAST_PLIES - index] = (
                board.history.records[board.history.length - index].key
            )
        context.chess960 = board.is_chess960
        context.signals = &stopper.signals
        context.corrects = context.net != NULL or context.model.has_everything
        context.watches_signals, context.aborted = is_main, False
        context.next_signal_check = now() + 50_000_000
        begin_search(context, self.root)
        self.keep_root_moves(set(moves))
        self.stopper = stopper

    def use_tables(self, Tables tables, int men, bint fifty_move_rule, int depth):
        """For positions of at most that many men. None probes nothing."""
        self.tables, self.context.fifty_move_rule = tables, fifty_move_rule
        self.context.library = NULL if tables is None else &tables.library
        self.context.tablebase_men = 0 if tables is None else min(men, tables.library.most_men)
        self.context.tablebase_depth = depth

    cdef int keep_root_moves(self, set wanted) except -1:
        cdef int index, kept = 0
        for index in range(self.root.count):
            if shared_move(self.root.lines[index].moves[0], self.context.chess960) in wanted:
                self.root.lines[kept].moves[0] = self.root.lines[index].moves[0]
                kept += 1
        self.root.count = kept
        return 0

    cdef int require(self, int depth, bint needs_table) except -1:
        if self.stopper is None or not self.root.count or not 1 <= depth <= MAX_DEPTH:
            raise ValueError("the worker has no search to run")
        if needs_table and not self.context.table.bucket_count:
            raise ValueError("the worker has no table")
        return 0

    cdef bint finish(self) except -1:
        """Raises what the evaluation or a signal handler raised; else, whether all was searched."""
        error, self.error = self.error, None
        if error is not None:
            raise error
        return not self.context.aborted

    def iterate(self, int first_depth, int last_depth, int line_count, is_enough=None, int mate=0):
        """Deepens until stopped, or until `is_enough(depth)` says so after an iteration."""
        cdef PyObject* judge = NULL if is_enough is None else <PyObject*>is_enough
        cdef Plan plan = Plan(first_depth, last_depth, line_count, mate, UINT64_MAX, judge)
        self.require(first_depth, True)
        self.require(last_depth, True)
        if self.context.calls_function and not self.context.compiled:
            # Taking the GIL for each call would cost more than the call.
            iterate(self.context, self.root, plan)
        else:
            with nogil:
                iterate(self.context, self.root, plan)
        return self.finish()

    def prove_mates(self, int moves, int line_count):
        """Makes the mates in at most that many moves the best lines."""
        self.require(2 * moves - 1, True)
        with nogil:
            prove_mates(self.context, self.root, moves, line_count, UINT64_MAX // 2)
        return self.finish()

    def textbook(self, int depth, int margin, bint alpha_beta, bint refined):
        """Scores every root move, exactly if within `margin` of the best; False if stopped.

        `refined` adds ordering and quiescence, and leaves the moves sorted for the next pass.
        """
        cdef Context* context = self.context
        cdef Frame* frame = &context.frames[<int>LOOK_BACK]
        cdef Style style = Style(alpha_beta, refined, refined)
        cdef int index, place, score, alpha = -INFINITE
        cdef RootMove* line
        self.require(depth, False)
        if context.net:
            raise ValueError("the textbook searches do not keep a network's accumulator")
        with nogil:
            for index in range(self.root.count):
                line = &self.root.lines[index]
                enter(context, frame, line.moves[0])
                score = -textbook_search(context, frame + 1, style, -INFINITE, -alpha, depth - 1)
                if context.aborted:
                    break
                extend_pv(frame, line.moves[0])
                line.score, line.depth, line.length = score, depth, frame.pv_length
                memcpy(line.moves, frame.pv, frame.pv_length * sizeof(MoveCode))
                if alpha_beta:
                    alpha = max(alpha, score - margin - 1)
                place = index
                while refined and place and self.root.lines[place - 1].score < score:
                    place -= 1
                promote(self.root, index, place)
        return self.finish()

    def play_out(self, uint64_t nodes, bint to_the_end):
        """Plays the prepared position out against itself, and returns the game's records."""
        cdef Record records[MAX_GAME_PLIES]
        cdef int count
        self.require(1, True)
        with nogil:
            count = play_out(self.context, self.root, nodes or 1, to_the_end, records)
        self.finish()
        return (<char*>records)[:count * sizeof(Record)]

    def lines(self, int count):
        """The first lines as (score or None, depth, nodes spent, moves, whether it failed high)."""
        cdef RootMove* line
        cdef int index, ply
        cdef bint chess960 = self.context.chess960
        found = []
        for index in range(min(count, self.root.count)):
            line = &self.root.lines[index]
            moves = [shared_move(line.moves[ply], chess960) for ply in range(line.length)]
            score = None if line.score == NO_SCORE else line.score
            found.append((score, line.depth, line.nodes, moves, line.failed_high))
        return found

    @property
    def static_score(self):
        """The root's evaluation, for a search stopped before it had scored any move."""
        cdef int score = self.context.frames[<int>LOOK_BACK].evaluation
        return 0 if score == NO_SCORE else score

    @property
    def time_share(self):
        """The share of a typical move's time after which no further iteration is worth starting."""
        return time_share(self.root)

    @property
    def nodes(self):
        return load_relaxed(&self.context.nodes)

    @property
    def tablebase_hits(self):
        return load_relaxed(&self.context.tablebase_hits)

    @property
    def selective_depth(self):
        return self.context.selective_depth

    @property
    def hashfull(self):
        """How many of the table's first thousand slots this search has written."""
        cdef TranspositionTable* table = &self.context.table
        cdef Entry entry
        cdef int index, used = 0
        for index in range(<int>min(<uint64_t>1000, BUCKET_SIZE * table.bucket_count)):
            entry = opened(load_relaxed(&table.slots[index].data))
            used += bound_of(entry) != 0 and searches_ago(table, entry) == 0
        return used
