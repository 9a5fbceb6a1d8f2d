// A person's move, in the position shown. Anywhere but at the end of the game, it may be for either side.
import { amend, askToEdit, edit, isAtEnd, now } from "./game.js";
import { tell } from "./messages.js";
import { ENGINES_TURN, isEnginesTurn } from "./opponent.js";
import { state } from "./saved.js";
import { hasEngine } from "./sides.js";

export const mayMove = () => now.view.legal.length > 0 && !(isAtEnd() && isEnginesTurn());

/** `move` is `{ uci }` from the board, or `{ text }` as it was typed. */
export async function play(move, glides) {
  const isNew = await amend((at) => {
    if (at === now.view.end && isEnginesTurn()) throw new Error(ENGINES_TURN);
    return { answer: askToEdit({ at, edit: { kind: "move", ...move } }), shelves: true, label: (view) => view.move, glides };
  });
  if (isNew && now.view.isVariation && !now.view.ending && hasEngine(state.game.players)) {
    const action = () => edit({ kind: "promote", fully: true }, () => "the promotion");
    tell("The engine does not reply in a side line.", { label: "Make it the game", action });
  }
}
