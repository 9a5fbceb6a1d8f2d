"""A review as it stands in a game's tree, where what is ours can be told from what is the user's.

All that we add, but for evaluations, carries a ``[%review]`` command, which says what is ours:

========== =====================================================================================
``$4``     The sentence before the command, and that glyph
``words``  The sentence alone
``best``   Nothing. The score fell, but the move has no mark since the engine would play it too
``line``   The variation that ends here, for as long as the user adds nothing to it
========== =====================================================================================
"""

import re
from collections.abc import Iterable

import chesscore
from chesscore import BLACK, STARTING_FEN, WHITE, Board, Move, pgn
from chesscore._values.score import Cp, Mate, PovScore
from chesscore.search._review.judging import (
    ALLOWS_MATE,
    LONGEST_LINE,
    LOSES_MATE,
    MARK_NAMES,
    Judgement,
    Review,
    judge,
    judge_game,
)

FORMAT_TAG, FORMAT = "ChesscoreReview", "2"  # format 1 had neither this tag nor the commands
OUR_NAME = f"chesscore {chesscore.__version__}"

_GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
_NAGS = {mark: nag for nag, mark in _GLYPHS.items()}
_MARKS_BY_NAME = {name: mark for mark, name in MARK_NAMES.items()}
_ACCURACY_TAGS = {"WhiteAccuracy": WHITE, "BlackAccuracy": BLACK}
_USUAL_START = PovScore(Cp(15), WHITE)  # as Lichess takes it
_END_OF_LINE = "[%review line]"


def _pattern(text: str) -> re.Pattern[str]:
    """Other programs break a comment's lines wherever it has a space."""
    return re.compile(text.replace(" ", r"\s++"))


_NAME = rf"\b({'|'.join(_MARKS_BY_NAME)})\."
_VERDICT = rf"{_NAME}(?: {ALLOWS_MATE}| {LOSES_MATE})?"
_SAN = r"[\w+#=@-]{2,9}"
_ADVICE = rf"{_VERDICT} (?P<best>{_SAN}) was best\.|The engine prefers (?P<liked>{_SAN})\."
_ANY_VERDICT, _ANY_ADVICE = _pattern(_NAME), _pattern(_ADVICE)
_OUR_SENTENCE = _pattern(rf"(?:{_ADVICE}|{_VERDICT})(?= \[%review )")
_OUR_COMMAND, _ANY_COMMAND = _pattern(r"\[%review ([^][]*+)\]"), re.compile(r"\[\s*+%[^][]*+\]")
_OLD_SENTENCE = _pattern(rf"{_NAME} {_SAN} was best\.")
_OUR_ANNOTATOR = re.compile(r"(.*, with )?chesscore \d\S*")


def _claims(node: pgn.GameNode) -> list[str]:
    return [claim.strip() for comment in node.comments for claim in _OUR_COMMAND.findall(comment)]


def _our_sentence(node: pgn.GameNode) -> tuple[int, re.Match[str]] | None:
    """With its comment's index. Some programs move the command away from the sentence."""
    if set(_claims(node)) - {"best", "line"}:
        for pattern in _OUR_SENTENCE, _ANY_ADVICE:
            for index, comment in reversed(list(enumerate(node.comments))):
                if matches := list(pattern.finditer(comment)):
                    return index, matches[-1]
    return None


def _without_ours(node: pgn.GameNode) -> list[str]:
    comments = node.comments.copy()
    if found := _our_sentence(node):
        index, match = found
        before, after = match.string[: match.start()], match.string[match.end() :]
        comments[index] = f"{before.rstrip()} {after.lstrip()}".strip()
    return _without(_OUR_COMMAND, comments)


def _without(command: re.Pattern[str], comments: Iterable[str]) -> list[str]:
    def cut(comment: str) -> str:
        return " ".join(filter(None, map(str.strip, command.sub("\0", comment).split("\0"))))

    return list(filter(None, (cut(one) if command.search(one) else one for one in comments)))


def mark_of(node: pgn.GameNode) -> str:
    """A move's glyph, such as ``!?``, whoever wrote it; or nothing."""
    return next((_GLYPHS[nag] for nag in sorted(node.nags) if nag in _GLYPHS), "")


def verdict_of(node: pgn.GameNode) -> str:
    """Our sentence about a move, or nothing."""
    found = _our_sentence(node)
    return " ".join(found[1][0].split()) if found else ""


def users_comments(node: pgn.GameNode) -> str:
    """The words of a node's comments, without our sentence and without any command."""
    return " ".join(_without(_ANY_COMMAND, _without_ours(node)))


def set_users_comment(node: pgn.GameNode, text: str) -> None:
    """Replaces what `users_comments` gives."""
    commands = [one for comment in _without_ours(node) for one in _ANY_COMMAND.findall(comment)]
    ours = [verdict_of(node), *(f"[%review {claim}]" for claim in _claims(node))]
    parts = [text.strip(), " ".join(commands), " ".join(ours).strip()]
    node.comments = list(filter(None, parts))


def _advised(node: pgn.ChildNode) -> Move | None:
    """The move that our sentence prefers, or else that another reviewer's does."""
    for text in verdict_of(node), *node.comments:
        if match := _ANY_ADVICE.search(text):
            try:
                return node.parent.board().parse_san(match["best"] or match["liked"])
            except ValueError:  # it is only a comment, and may say anything
                continue
    return None


def better_line(node: pgn.ChildNode) -> pgn.ChildNode | None:
    """The first node of the variation that the verdict on a move names."""
    move = _advised(node)
    siblings = (one for one in node.parent.variations if one is not node)
    return next((one for one in siblings if one.move == move), None)


def _moves_if_ours(first: pgn.ChildNode) -> list[Move] | None:
    """Those of a variation that we added, and that the user has neither promoted nor added to."""
    node, moves = first, [first.move]
    while len(moves) <= LONGEST_LINE and not first.is_main_variation():
        if node.nags or node.starting_nags or node.starting_comments:
            break
        if node.is_end() and " ".join(node.comment.split()) == _END_OF_LINE:
            return moves
        if node.comments or len(node.variations) != 1:
            break
        node = node.variations[0]
        moves.append(node.move)
    return None


def _set_better_line(node: pgn.ChildNode, line: list[Move]) -> None:
    for other in node.parent.variations.copy():
        if other is not node and _moves_if_ours(other) not in (None, line):
            node.parent.remove_variation(other)
    if line and not node.parent.has_variation(line[0]):
        node.parent.add_line(line, comment=_END_OF_LINE)


def _write_verdict(node: pgn.ChildNode, one: Judgement) -> None:
    """Where the user has judged the move otherwise, that stands, and we only name a better one."""
    theirs = {_GLYPHS[nag] for nag in node.nags if nag in _GLYPHS}
    has_glyph = bool(theirs)
    theirs.update(_MARKS_BY_NAME[name] for name in _ANY_VERDICT.findall(node.comment))
    best, claim = one.best and node.parent.board().san(one.best[0]), "words"
    if theirs - {one.mark}:
        sentence = f"The engine prefers {best}." if best else ""
    else:
        sentence = f"{one.verdict} {best} was best." if best else one.verdict
        if not has_glyph:
            node.nags.add(_NAGS[one.mark])
            claim = f"${_NAGS[one.mark]}"
    is_news = sentence not in node.comment and f" {best} was best." not in node.comment
    if is_news or claim != "words":
        node.comments.append(f"{sentence} [%review {claim}]")


def _write_judgement(node: pgn.ChildNode, one: Judgement) -> None:
    claims = _claims(node)
    node.nags -= {nag for nag in _GLYPHS if f"${nag}" in claims}
    node.comments = _without_ours(node)
    _set_better_line(node, one.best if one.mark else [])
    if one.mark:
        _write_verdict(node, one)
    elif judge(one.move, one.color, one.before, one.score, []).mark:
        node.comments.append("[%review best]")


def _claim_format_1(game: pgn.Game) -> None:
    """Gives the commands to what an earlier chesscore wrote, which Lichess words the same way.

    Only ours has accuracy tags, and comes last, in a comment of its own, after an evaluation. Its
    lines cannot be told from the user's, so they stay.
    """
    tags = game.headers
    if FORMAT_TAG in tags or "lichess" in tags.get("Annotator", "lichess").lower():
        return
    if any(name in tags for name in _ACCURACY_TAGS):
        for node in game.mainline():
            if node.eval() and (old := _OLD_SENTENCE.fullmatch(node.comments[-1])):
                nag = _NAGS[_MARKS_BY_NAME[old[1]]]
                node.comments[-1] += f" [%review {f'${nag}' if nag in node.nags else 'words'}]"


def _follow(game: pgn.Game, moves: Iterable[Move]) -> list[pgn.ChildNode]:
    nodes = list[pgn.ChildNode]()
    for move in moves:
        parent = nodes[-1] if nodes else game
        if not parent.has_variation(move):
            raise ValueError("the moves that were reviewed are no longer in the game")
        nodes.append(parent.variation(move))
    return nodes


def _start_score(game: pgn.Game, first: pgn.ChildNode | None) -> PovScore | None:
    is_usual = first and first.eval() and game.board() == Board(STARTING_FEN)
    return game.eval() or (_USUAL_START if is_usual else None)


def _write_tags(game: pgn.Game, review: Review, annotator: str | None, is_whole: bool) -> None:
    tags = game.headers
    if annotator and _OUR_ANNOTATOR.fullmatch(tags.get("Annotator", OUR_NAME)):
        tags["Annotator"] = annotator if annotator == OUR_NAME else f"{annotator}, with {OUR_NAME}"
    for name, color in _ACCURACY_TAGS.items():
        if is_whole and (accuracy := review.accuracy(color)) is not None:
            tags[name] = f"{accuracy:.1f}"
        elif FORMAT_TAG in tags:
            tags.pop(name, None)
    tags[FORMAT_TAG] = FORMAT


def write_review(game: pgn.Game, review: Review, annotator: str | None = OUR_NAME) -> None:
    """Replaces what we wrote before about each move that is judged, and keeps all of the user's.

    `annotator` names the engine, if one was asked. The moves may be any line from the root. Raises
    ValueError if the game does not have them.
    """
    nodes = _follow(game, (one.move for one in review.moves))
    _claim_format_1(game)
    for node, one in zip(nodes, review.moves, strict=True):
        if one.score and one.score.relative != Mate(0) and one.score != node.eval():
            node.set_eval(one.score)
        if one.score and one.before:
            _write_judgement(node, one)
    if review.start and nodes and review.start != _start_score(game, nodes[0]):
        game.set_eval(review.start)
    is_whole = all(review.scores[1:]) and [game, *nodes][-1] is game.end()
    _write_tags(game, review, annotator, is_whole)


def _best_line(node: pgn.ChildNode) -> list[Move]:
    if "best" in _claims(node):
        return [node.move]
    if not (move := _advised(node)):
        return []
    return [move, *line.mainline_moves()] if (line := better_line(node)) else [move]


def _final_score(board: Board) -> PovScore | None:
    """Of a game that is over, to which programs give no evaluation."""
    if board.is_checkmate():
        return PovScore(Mate(0), board.turn)
    return PovScore(Cp(0), board.turn) if board.result() == "1/2-1/2" else None


def read_review(game: pgn.Game, end: pgn.GameNode | None = None) -> Review:
    """The line to `end`, or else the main line, judged from its own ``[%eval]`` commands."""
    node, nodes = end or game.end(), list[pgn.ChildNode]()
    board = node.board()
    while isinstance(node, pgn.ChildNode):
        nodes.append(node)
        node = node.parent
    nodes.reverse()
    scores = [_start_score(game, nodes[0] if nodes else None), *(one.eval() for one in nodes)]
    if nodes and scores[-2] and not scores[-1]:
        scores[-1] = _final_score(board)
    return judge_game(board, scores, list(map(_best_line, nodes)))
