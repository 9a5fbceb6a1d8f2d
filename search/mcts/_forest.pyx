"""A tree for each board of a batch. They grow in rounds: `gather` leaves, evaluate, `settle`."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.math cimport INFINITY, isfinite, pow
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memset

from chesscore._bitboard cimport MAX_MOVES
from chesscore._machine.buffers cimport address_of
from chesscore._machine.growing cimport Growing, append, release, room_for
from chesscore._machine.intrinsics cimport prefetch
from chesscore._status cimport NOT_OVER, ending_of
from chesscore.batch._actions cimport ACTION_COUNT
from chesscore.batch._planes cimport LEELA, Encoder, policy_index, write_planes
from chesscore.batch._state cimport BoardState, copy_into
from chesscore.batch._store cimport Store

include "_nodes.pxi"

cdef enum:
    # Finished games need no evaluation. A round ends after this many, so that it cannot go on.
    MOST_ENDINGS = 64
    GROUP = 16  # trees that descend side by side
    KEPT_PLIES = 2  # how far below a root its successor is sought

cdef struct Tree:
    Node* root
    Node* lead  # where its next descent goes on from
    int32_t goal  # the root's visits when the search is over


cdef inline int pause(Py_ssize_t step) except -1 nogil:
    """For Ctrl-C, now and then."""
    if step & 1023 == 1023:
        with gil:
            PyErr_CheckSignals()
    return 0


cdef inline int index_of(const Node* node, int edge, Encoder encoder) noexcept nogil:
    if encoder.format.layout == LEELA:
        return policy_index(&node.state, LEELA, edges_of(node)[edge].move)
    return edges_of(node)[edge].action


cdef int most_visited(const Node* node) noexcept nogil:
    """But a mate before all else; and of equals, the one with the better value."""
    cdef const Branch* branches = node.branches
    cdef int slot, best = 0
    for slot in range(node.branch_count):
        if branches[slot].child.stage == MATED:
            return slot
        if branches[slot].visits > branches[best].visits or (
            branches[slot].visits == branches[best].visits
            and branches[slot].total > branches[best].total
        ):
            best = slot
    return best


cdef int drawn_slot(const Node* node, double temperature, double chance) noexcept nogil:
    """In proportion to the visits, raised to the power of 1 / temperature."""
    cdef double weights[MAX_MOVES]
    cdef double total = 0, share
    cdef int slot, best = most_visited(node)
    if not temperature or not node.visits or node.branches[best].child.stage == MATED:
        return best
    for slot in range(node.branch_count):
        share = <double>node.branches[slot].visits / node.branches[best].visits
        total += pow(share, 1 / temperature)
        weights[slot] = total
    for slot in range(node.branch_count):
        if chance * total < weights[slot]:
            return slot
    return best


cdef double value_of(const Node* node) noexcept nogil:
    cdef double total = node.value
    cdef int slot
    for slot in range(node.branch_count):
        if node.branches[slot].child.stage == MATED:
            return 1
        total += node.branches[slot].total
    return total / (1 + <double>node.visits)


@cython.final
cdef class Forest:
    """For one thread at a time."""

    cdef readonly Py_ssize_t count
    cdef readonly bint claim_draw
    cdef Tree* trees
    cdef Growing leaves  # those that wait, in the order of their rows
    cdef Growing owners  # the index of each one's tree, as an int64_t

    def __cinit__(self, Py_ssize_t count, bint claim_draw):
        self.trees = <Tree*>PyMem_RawCalloc(max(count, 1), sizeof(Tree))
        if not self.trees:
            raise MemoryError()
        self.count, self.claim_draw = max(count, 0), claim_draw

    def __dealloc__(self):
        for index in range(self.count):
            free_tree(self.trees[index].root)
        PyMem_RawFree(self.trees)
        release(&self.leaves)
        release(&self.owners)

    cdef int replant(self, Tree* tree, const BoardState* state, bint plays_on) except -1 nogil:
        cdef Node* kept = find_below(tree.root, state, KEPT_PLIES) if tree.root else NULL
        cdef BoardState own
        if kept and (kept.stage != EXPANDED or (
            not plays_on and ending_of(&state.position, state.repeats, self.claim_draw) != NOT_OVER
        )):
            kept = NULL
        if kept and kept.parent:
            kept.parent.branches[kept.slot].child, kept.parent = NULL, NULL
        if kept != tree.root:
            free_tree(tree.root)
        tree.root = kept
        if not kept:
            own.past = NULL
            copy_into(&own, state)
            tree.root = new_node(&own, self.claim_draw, plays_on)
        return 0

    def plant(self, Store boards not None, bint plays_on):
        """Moves each root to its board, keeping what is known of that position."""
        cdef Py_ssize_t index
        if boards.count != self.count:
            raise ValueError(f"expected {self.count} boards, not {boards.count}")
        self.abandon()
        with nogil:
            for index in range(self.count):
                self.replant(&self.trees[index], &boards.states[index], plays_on)
                self.trees[index].goal = 0
                pause(index)

    cdef Node* root(self, Py_ssize_t index) except NULL nogil:
        if not 0 <= index < self.count or not self.trees[index].root:
            with gil:
                raise IndexError("no such tree has been planted")
        return self.trees[index].root

    def aim(self, int64_t simulations):
        """Asks for that many more of each tree."""
        cdef Py_ssize_t index
        for index in range(self.count):
            self.trees[index].goal = min(INT32_MAX - 1, self.root(index).visits + simulations)

    def edge_count(self):
        return sum([self.root(index).edge_count for index in range(self.count)])

    def add_noise(self, samples, double share):
        """Gamma variates, one for each of the roots' edges. A root takes noise only once."""
        cdef const double* noise = <double*>address_of(samples, 8 * self.edge_count(), 8, False)
        cdef Py_ssize_t index
        cdef double total
        cdef Node* root
        cdef int edge
        for index in range(self.count):
            root, total = self.root(index), 0
            for edge in range(root.edge_count):
                total += noise[edge]
            if total and not root.has_noise:
                for edge in range(root.edge_count):
                    edges_of(root)[edge].prior *= 1 - share
                    edges_of(root)[edge].prior += share * (noise[edge] / total)
                root.has_noise = True
                bring_forward_likeliest(root)
            noise += root.edge_count

    cdef int lead_down(self, Py_ssize_t start, Py_ssize_t stop, double c_puct) except -1 nogil:
        """Takes some trees down their known moves a ply at a time, so that their waits for memory
        overlap."""
        cdef Tree* going[GROUP]
        cdef Node* node
        cdef int count = stop - start, index, kept, slot
        for index in range(count):
            going[index] = &self.trees[start + index]
            going[index].lead = self.root(start + index)
        while count:
            for index in range(count):
                prefetch(going[index].lead.branches)
                prefetch(<char*>going[index].lead.branches + 64)
            kept = 0
            for index in range(count):
                node = going[index].lead
                slot = choose_slot(node, c_puct) if node.stage == EXPANDED else node.branch_count
                if slot < node.branch_count:
                    going[kept], kept = going[index], kept + 1
                    going[index].lead = node.branches[slot].child
                    prefetch(&going[index].lead.parent)
                    prefetch(edges_of(going[index].lead) + 2)
            count = kept
        return 0

    cdef bint gather_from(self, Py_ssize_t index, int most, double c_puct) except -1 nogil:
        """Returns whether the tree wanted more."""
        cdef Node* root = self.root(index)
        cdef Node* leaf
        cdef int found = 0, endings = 0
        cdef int64_t owner = index
        while found < most and endings < MOST_ENDINGS and (
            root.stage == FRESH or root.stage == EXPANDED and root.visits < self.trees[index].goal
        ):
            room_for(&self.leaves, sizeof(leaf))
            room_for(&self.owners, sizeof(owner))
            leaf = descend(self.trees[index].lead, c_puct, self.claim_draw)
            self.trees[index].lead = root
            if leaf.stage == WAITING:
                break
            if leaf.stage == FRESH:
                leaf.stage, found = WAITING, found + 1
                update_path(leaf, 0, 1, 0)
                append(&self.leaves, &leaf, sizeof(leaf))
                append(&self.owners, &owner, sizeof(owner))
            else:
                update_path(leaf, 1, 0, leaf.value)
                endings += 1
        return found + endings > 0

    def gather(self, int most, double c_puct):
        """Up to `most` leaves from each tree. Returns how many, or None if the search is over."""
        cdef bint is_busy = False
        cdef Py_ssize_t index
        with nogil:
            for index in range(self.count):
                if index % GROUP == 0:
                    self.lead_down(index, min(index + GROUP, self.count), c_puct)
                is_busy |= self.gather_from(index, most, c_puct)
                pause(index)
        return self.leaf_count() if is_busy else None

    cdef inline Py_ssize_t leaf_count(self) noexcept nogil:
        return self.leaves.size // sizeof(Node*)

    cdef inline Node* leaf(self, Py_ssize_t row) noexcept nogil:
        return (<Node**>self.leaves.data)[row]

    def board_indices(self):
        """As int64 bytes, the tree that each leaf belongs to."""
        return bytearray(self.owners.data[:self.owners.size] if self.owners.size else b"")

    def encode(self, Encoder encoder not None, planes, masks):
        cdef Py_ssize_t count = self.leaf_count(), size = encoder.format.planes_size, row
        cdef uint8_t* cells = <uint8_t*>address_of(planes, count * size, 1, True)
        cdef uint8_t* mask = <uint8_t*>address_of(masks, count * encoder.format.mask_size, 1, True)
        cdef int edge
        with nogil:
            for row in range(count):
                write_planes(&self.leaf(row).state, &encoder.format, cells + row * size)
                memset(mask, 0, encoder.format.mask_size)
                for edge in range(self.leaf(row).edge_count):
                    mask[index_of(self.leaf(row), edge, encoder)] = True
                mask += encoder.format.mask_size
                pause(row)

    def settle(self, Encoder encoder not None, logits, values):
        """Takes float32 arrays with a row for each leaf."""
        cdef Py_ssize_t count = self.leaf_count(), width = encoder.format.mask_size, row
        cdef const float* all_logits = <float*>address_of(logits, 4 * count * width, 4, False)
        cdef const float* worth = <float*>address_of(values, 4 * count, 4, False)
        cdef float legal[MAX_MOVES]
        cdef float highest
        cdef Node* leaf
        cdef int edge
        with nogil:
            for row in range(count):
                leaf, highest = self.leaf(row), -INFINITY
                for edge in range(leaf.edge_count):
                    legal[edge] = all_logits[row * width + index_of(leaf, edge, encoder)]
                    highest = max(highest, legal[edge])
                if not isfinite(highest):
                    with gil:
                        raise ValueError(
                            f"the highest logit of a legal action from evaluate is {highest}, "
                            f"in row {row}"
                        )
                expand(leaf, legal, max(-1, min(1, worth[row])))
                pause(row)
        self.leaves.size = self.owners.size = 0

    def abandon(self):
        """Forgets the leaves that still wait."""
        cdef Py_ssize_t row
        for row in range(self.leaf_count()):
            if self.leaf(row).stage == WAITING:
                self.leaf(row).stage = FRESH
                update_path(self.leaf(row), 0, -1, 0)
        self.leaves.size = self.owners.size = 0

    def report(self, double temperature, chances, visits, values, actions):
        """Fills in zeroed arrays. `chances` has a random number from 0 to 1 for each tree."""
        cdef const double* chance = <double*>address_of(chances, 8 * self.count, 8, False)
        cdef int32_t* counts = <int32_t*>address_of(visits, 4 * ACTION_COUNT * self.count, 4, True)
        cdef float* worth = <float*>address_of(values, 4 * self.count, 4, True)
        cdef int64_t* chosen = <int64_t*>address_of(actions, 8 * self.count, 8, True)
        cdef Py_ssize_t index
        cdef Node* root
        cdef int slot
        with nogil:
            for index in range(self.count):
                root = self.root(index)
                for slot in range(root.branch_count):
                    counts[edges_of(root)[slot].action] = root.branches[slot].visits
                worth[index], chosen[index] = value_of(root), -1
                if root.edge_count:
                    slot = drawn_slot(root, temperature, chance[index])
                    chosen[index] = edges_of(root)[slot].action
                counts += ACTION_COUNT
                pause(index)

    def line(self, Py_ssize_t index):
        """The actions that one tree expects."""
        cdef Node* node = self.root(index)
        actions = []
        while node.branch_count:
            actions.append(edges_of(node)[most_visited(node)].action)
            node = node.branches[most_visited(node)].child
        return actions
