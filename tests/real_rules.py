"""python-chess's variants, with each rule put right where chesscore differs on purpose.

docs/variants.md lists the same differences.
"""

import chess
import chess.variant


class _NoCastling:
    def clean_castling_rights(self):
        return 0


class AntichessBoard(_NoCastling, chess.variant.AntichessBoard):
    def _effective_promoted(self):
        return 0  # a promoted king differs only in that it cannot castle


class RacingKingsBoard(_NoCastling, chess.variant.RacingKingsBoard):
    def generate_legal_ep(self, from_mask=chess.BB_ALL, to_mask=chess.BB_ALL):
        return (m for m in super().generate_legal_ep(from_mask, to_mask) if not self.gives_check(m))


class CrazyhouseBoard(chess.variant.CrazyhouseBoard):
    def can_claim_fifty_moves(self):
        return False


class AtomicBoard(chess.variant.AtomicBoard):
    def has_insufficient_material(self, color):
        """A bishop mates a king that two of its own hem in."""
        ours, theirs = (self.pieces(chess.BISHOP, side) for side in (color, not color))
        return super().has_insufficient_material(color) and not (ours and len(theirs) >= 2)


class HordeBoard(chess.variant.HordeBoard):
    def has_insufficient_material(self, color):
        """A knight and two bishops mate a bare king, even if they share a colour."""
        knights, bishops = (self.pieces(kind, color) for kind in (chess.KNIGHT, chess.BISHOP))
        return super().has_insufficient_material(color) and not (knights and len(bishops) >= 2)
