"""The variants that a standard FEN can describe."""

from chesscore import BB_ALL, Square, SquareSet
from chesscore.variant._base import Variant

# The signatures of Syzygy tables, which python-chess's reader asks a class for.
_SUICIDE_TABLES = ".stbw", ".stbz", b"\x7b\xf6\x93\x15", b"\xe4\xcf\xe7\x23"
_GIVEAWAY_TABLES = ".gtbw", ".gtbz", b"\xbc\x55\xbc\x21", b"\xd6\xf5\x1b\x50"


class SuicideBoard(Variant):
    """Captures are compulsory, and losing every man wins. In stalemate, the smaller side wins."""

    __rules__ = uci_variant = xboard_variant = "suicide"
    aliases = ["Suicide", "Suicide chess"]
    packed_variants = [128]
    connected_kings = captures_compulsory = True
    one_king = False
    tbw_suffix, tbz_suffix, tbw_magic, tbz_magic = _SUICIDE_TABLES
    pawnless_tbw_suffix, pawnless_tbz_suffix, pawnless_tbw_magic, pawnless_tbz_magic = (
        _GIVEAWAY_TABLES
    )

    def pin_mask(self, color: bool | int, square: Square) -> int:
        return BB_ALL

    def pin(self, color: bool | int, square: Square) -> SquareSet:
        return SquareSet(BB_ALL)

    def is_pinned(self, color: bool | int, square: Square) -> bool:
        return False

    def king(self, color: bool | int) -> Square | None:
        king = self.kings & self.occupied_co[bool(color)] & ~self._effective_promoted()
        return king.bit_length() - 1 if king.bit_count() == 1 else None

    def _packed_variant_data(self) -> bytes:
        return (self._effective_promoted() if self.clean_castling_rights() else 0).to_bytes(8)

    def _read_packed_variant_data(self, data: bytes) -> None:
        promoted = self._read_promoted(data, self.kings)
        self.promoted = promoted if self.castling_rights else 0


class GiveawayBoard(SuicideBoard):
    """Like suicide, but stalemate is won by the side that cannot move."""

    __rules__ = uci_variant = xboard_variant = "giveaway"
    aliases = ["Giveaway", "Giveaway chess", "Give away", "Give away chess"]
    packed_variants = [129]
    tbw_suffix, tbz_suffix, tbw_magic, tbz_magic = _GIVEAWAY_TABLES
    pawnless_tbw_suffix, pawnless_tbz_suffix, pawnless_tbw_magic, pawnless_tbz_magic = (
        _SUICIDE_TABLES
    )


class AntichessBoard(GiveawayBoard):
    """Giveaway without castling, as on Lichess."""

    __rules__ = uci_variant = "antichess"
    aliases = ["Antichess", "Anti chess", "Anti"]
    packed_variants = [6]
    starting_fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1"

    def __init__(self, fen: str | None = starting_fen, *, chess960: bool = False) -> None:
        super().__init__(fen, chess960=chess960)

    def _packed_variant_data(self) -> bytes:
        return b""

    def _read_packed_variant_data(self, data: bytes) -> None:
        pass


class AtomicBoard(Variant):
    """A capture blows up all pieces but pawns around it. Blowing up the other king wins."""

    __rules__ = uci_variant = xboard_variant = "atomic"
    aliases = ["Atomic", "Atom", "Atomic chess"]
    packed_variants = [7]
    connected_kings = True
    tbw_suffix, tbz_suffix = ".atbw", ".atbz"
    tbw_magic, tbz_magic = b"\x55\x8d\xa4\x49", b"\x91\xa9\x5e\xeb"


class KingOfTheHillBoard(Variant):
    """A king that reaches one of the four centre squares also wins."""

    __rules__ = uci_variant = xboard_variant = "kingofthehill"
    aliases = ["King of the Hill", "KOTH", "kingOfTheHill"]
    packed_variants = [4]


class RacingKingsBoard(Variant):
    """No move may give check, and the first king on the eighth rank wins."""

    __rules__ = uci_variant = xboard_variant = "racingkings"
    aliases = ["Racing Kings", "Racing", "Race", "racingkings"]
    packed_variants = [9]
    starting_fen = "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1"

    def __init__(self, fen: str | None = starting_fen, *, chess960: bool = False) -> None:
        super().__init__(fen, chess960=chess960)


class HordeBoard(Variant):
    """Thirty-six pawns must mate before they are all taken."""

    __rules__ = uci_variant = xboard_variant = "horde"
    aliases = ["Horde", "Horde chess"]
    packed_variants = [8]
    starting_fen = "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1"

    def __init__(self, fen: str | None = starting_fen, *, chess960: bool = False) -> None:
        super().__init__(fen, chess960=chess960)
