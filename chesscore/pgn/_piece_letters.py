"""Moves with another language's piece letters, such as the German Sf3, put into English."""

import functools
import re
from collections.abc import Callable

NAME_THEM = "name them with pieces= or --pieces"
_ENGLISH = "KQRBN"
_NO_PIECE = "X"  # takes the place of a letter that is not the language's, so that the move fails
_SQUARE = r"[^\W\d][1-8]"
_FOREIGN = re.compile(rf"[^\W\d_a-zKQRBNP].{{0,4}}{_SQUARE}|.*[a-h][18]=?[^\W\d_a-zKQRBN]")


def _letters(pieces: str) -> list[str]:
    """Each starts with a capital. Russian has two characters for the king."""
    if not isinstance(pieces, str):
        raise TypeError(f"pieces must be text such as 'KDTLS', not {pieces!r:.100}")
    letters = "".join(f" {one}" if one.isupper() else one for one in pieces[:99]).split()
    if len(letters) != 5 or len(set(letters)) != 5 or not all(map(_is_letter, letters)):
        raise ValueError(
            "pieces must be five different capitals, for king, queen, rook, bishop and knight, "
            f"such as KDTLS for German or RDTFC for French, not {pieces!r:.100}"
        )
    return letters


def _is_letter(text: str) -> bool:
    return text.isalpha() and text[0].isupper()


@functools.lru_cache(8)
def translator(pieces: str | None) -> Callable[[bytes], bytes] | None:
    """What `Block.respell` takes, or None for English. Raises ValueError for unusable letters."""
    if pieces is None or pieces == _ENGLISH:
        return None
    english = dict(zip(_letters(pieces), _ENGLISH, strict=True))
    letter = "|".join(sorted([*english, *_ENGLISH], key=len, reverse=True))
    move = re.compile(rf"({letter}|[i-z])?(.*{_SQUARE}[=/]?)({letter})?(.*)")

    @functools.lru_cache(1 << 15)
    def translate(word: bytes) -> bytes:
        if not (match := move.fullmatch(word.decode(errors="surrogateescape"))):
            return word
        piece, promotion = (english.get(one, _NO_PIECE) if one else "" for one in match.group(1, 3))
        return f"{piece}{match[2]}{promotion}{match[4]}".encode(errors="surrogateescape")

    return translate


def advice(word: str, is_translated: bool, has_rook: bool) -> str:
    """What to add to the error for a move. R is the king in French, Spanish and Italian."""
    if not (_FOREIGN.fullmatch(word) or (word[:1] == "R" and not has_rook and not is_translated)):
        return ""
    if is_translated:
        return "; its piece letter is not one of those in pieces= or --pieces"
    return f"; if the piece letters are not English, {NAME_THEM}, for example KDTLS for German"
