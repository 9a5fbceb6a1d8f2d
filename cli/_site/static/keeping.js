// Keeps a tab's copy of a game and the shelf's in step.
import { overtake } from "./actions.js";
import { state } from "./saved.js";
import * as shelf from "./shelf.js";

export const isUnkept = () => Boolean(state.game?.id) && state.game.kept !== state.game.digest;

/** The game with what other tabs have done to it. If both sides have changed, this one parts. */
export async function latest(game) {
  const entry = game.id && await shelf.get(game.id);
  if (!entry) return game;
  if (entry.digest === game.kept) return { ...game, players: entry.players, paused: entry.paused };
  overtake(game.id);
  if (game.digest !== game.kept) return { ...game, id: shelf.newId(), kept: null };
  return { ...shelf.gameOf(entry), at: game.at, flipped: game.flipped };
}

/** Resolves to the game as the view has it, or to null if another tab has changed it meanwhile.
 * If storage is full or off, the game goes on unkept. */
export function keep(before, { pgn, digest, summary }) {
  const game = { ...before, pgn, digest };
  if (!game.id) return game;
  return shelf.put(game, summary).then((isKept) => (isKept ? { ...game, kept: digest } : null), () => game);
}

/** Before another game is put on the board. */
export function leave() {
  if (isUnkept() && !confirm("The browser has no room to keep this game, and Save would write it to a file. Leave it anyway?")) {
    throw new Error("The game stays on the board.");
  }
}
