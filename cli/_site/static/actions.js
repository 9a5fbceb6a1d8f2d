// The user's actions in this tab, for Undo. Each has a `label`, and the `game` as it was before.
// One that changed a game of the shelf also has that game's `id`, the `end` of its main line, and the
// engine's `replies` to that line since, which Undo keeps. In place of `game`, one that took a game off
// the shelf has it as `removed`, and one in the editor has the `setup` as it was.
import { state } from "./saved.js";
import { read, write } from "./storage.js";

const KEY = "chesscore actions";
const MOST = 200;

const saved = read("sessionStorage", KEY);
let actions = saved && saved.digest === state.game?.digest ? saved.actions : [];

export const lastAction = () => actions.at(-1);

export function record(action) {
  actions = [...actions, action].slice(-MOST);
}

export function forgetLast() {
  const wasOvertaken = actions.pop().isOvertaken;
  while (wasOvertaken && lastAction()?.isOvertaken) actions.pop();
}

/** Once a position is played from, setting it up counts as one action. */
export function forgetSetups() {
  actions = actions.filter((action) => !("setup" in action));
}

export function noteReply(id, move, before, after) {
  for (const action of actions) {
    if (id && action.id === id && action.end === before) Object.assign(action, { end: after, replies: [...action.replies, move] });
  }
}

/** Going back to before these actions would now lose what another tab has done to the game. */
export function overtake(id) {
  for (const action of actions) action.isOvertaken ||= action.id === id;
}

/** They are large, so they are saved only when the page is left, and only the latest that fit. */
addEventListener("pagehide", () => {
  const fits = (count) => write("sessionStorage", KEY, { digest: state.game?.digest, actions: actions.slice(-count) });
  if (![MOST, 20, 2].some(fits)) write("sessionStorage", KEY, null);
});
