// The game on the board. The server makes every change to its PGN, and answers with the view to show.
import { forgetLast, lastAction, noteReply, record } from "./actions.js";
import { isUnkept, keep, latest, leave } from "./keeping.js";
import { tell } from "./messages.js";
import { save, state } from "./saved.js";
import { ask } from "./server.js";
import * as shelf from "./shelf.js";
import { hasEngine, isEngine } from "./sides.js";

/** `view` is the server's last answer. `sitting` changes when another game is put on the board.
 * `isFollowing` says that another tab made the last change. */
export const now = { view: null, sitting: 0, isFollowing: false };
const watchers = [];
let queue = Promise.resolve();

export const watch = (watcher) => watchers.push(watcher);
export const isHuman = (color) => !isEngine(state.game.players[color]);
export const isAtEnd = () => now.view.at === now.view.end;

/** How a request names the position shown. */
export const position = ({ pgn, at } = state.game) => ({ pgn, at });

export function announce(move = null) {
  save();
  for (const watcher of watchers) watcher(move);
}

/** Changes run one after another, so that each starts from the result of the last. */
export function inTurn(change) {
  const done = queue.then(change);
  queue = done.catch(() => {});
  return done;
}

function show(game, view, glides = false) {
  [state.game, now.view] = [{ ...game, at: view.at }, view];
  announce(glides ? view.last : null);
}

async function catchUp() {
  const game = await latest(state.game);
  if (game.digest === state.game.digest) show(game, now.view);
  else {
    const view = await ask("show", { pgn: game.pgn, at: isAtEnd() ? null : game.at });
    now.isFollowing = true;
    show(game, view);
  }
}

shelf.listen((id) => inTurn(() => now.view && id === state.game.id && catchUp()).catch(() => {}));

export const askToEdit = (fields, game = state.game) => (
  ask("edit", { ...position(game), hasEngine: hasEngine(game.players), ...fields })
);

/** Changes the game, and resolves to whether anything was different.
 *
 * `plan` is given the name of the position that the user saw. It is asked again whenever another tab
 * gets in first, and may give up with null. Its fields are all optional:
 * - `answer`, the server's view of the changed game, and `settings` such as `players` or `paused`;
 * - `shelves`, if the change makes the game the user's own;
 * - `label`, which names a user's action from the new view; or else the engine's `reply`;
 * - `glides`, to animate the move. */
export const amend = (plan) => inTurn(async () => {
  for (const { at } = now.view; ; await catchUp()) {
    const planned = plan(at);
    if (!planned) return false;
    const { answer = now.view, settings, shelves, label, reply, glides } = planned;
    const [before, { end }, view] = [state.game, now.view, await answer];
    const isNewText = view.digest !== before.digest;
    const isDifferent = isNewText || Boolean(settings);
    const id = before.id ?? (shelves && isNewText ? shelf.newId() : null);
    const game = isDifferent || isUnkept() ? await keep({ ...before, ...settings, id }, view) : before;
    if (!game) continue;
    // A move that the game already has only steps on, but it is still the user's last action.
    if (label && (isDifferent || view.at !== before.at)) record({ label: label(view), game: before, id, end, replies: [] });
    else if (reply) noteReply(id, reply, end, view.end);
    now.isFollowing &&= !isDifferent;
    show(game, view, glides);
    return isDifferent;
  }
});

/** A user's edit at the position shown. `label` names it, from the view before and the view after. */
export const edit = (fields, label) => amend((at) => {
  const before = now.view;
  return { answer: askToEdit({ at, edit: fields }), shelves: true, label: (after) => label(before, after) };
});

function seat(game, view) {
  Object.assign(now, { sitting: now.sitting + 1, isFollowing: false });
  show(game, view);
}

async function reopen(known) {
  const game = await latest(known);
  seat(game, await ask("show", position(game)));
}

/** Puts another game on the board, as an action that Undo takes back. */
async function replacing(label, change) {
  const last = state.game;
  await change();
  if (!last) return;
  record({ label, game: last });
  if (last.id && last.id !== state.game.id && last.kept === last.digest) {
    tell("Your last game is under Games.", { label: "Bring it back", action: undo });
  }
}

/** `plan` gives the `request` to start a game, its `players`, and optionally `flipped` and `shelves`. */
export const begin = (label, plan) => inTurn(() => replacing(label, async () => {
  const { request, players, flipped = state.game?.flipped ?? false, shelves } = plan();
  const view = await ask("start", { ...request, hasEngine: hasEngine(players) });
  leave();
  seat(await keep({ id: shelves ? shelf.newId() : null, kept: null, players, flipped, paused: false }, view), view);
}));

export const resume = (entry) => inTurn(() => entry.id !== state.game.id && replacing("opening a game", () => {
  leave();
  return reopen(shelf.gameOf(entry));
}));

/** When the page loads. */
export const restore = () => inTurn(() => reopen(state.game));

/** `nameFor` picks a position's name, or nothing, from the view as it is by then. */
export const goTo = (nameFor) => inTurn(async () => {
  const at = nameFor(now.view);
  if (at) show(state.game, await ask("show", { ...position(), at }));
});

/** A game that the action had made the user's own leaves the shelf again. If another tab gets in
 * first, catching up marks the action as overtaken. */
async function rewind({ game: before, replies }) {
  const view = await askToEdit({ edit: { kind: "replies", moves: replies } }, before);
  const { kept, paused, flipped } = state.game;
  const mayGoOn = before.id || await shelf.remove(state.game).catch(() => true);
  const game = mayGoOn && await keep({ ...before, kept: before.id && kept, paused, flipped }, view);
  if (!game) return catchUp();
  now.isFollowing = false;
  show(game, view);
}

export const undo = () => inTurn(async () => {
  const action = lastAction();
  if (!action) return;
  const [answer, { players }] = [now.view, state.game];
  if (action.removed) await shelf.put(shelf.gameOf(action.removed), action.removed.summary, action.removed.changed);
  else if ("setup" in action) state.setup = action.setup;
  else if (!action.id) {
    leave();
    await reopen(action.game);
  } else if (!action.isOvertaken) await rewind(action);
  forgetLast();
  announce();
  if (action.isOvertaken) throw new Error(`Another tab has changed this game, so ${action.label} stays.`);
  const { digest } = now.view;
  const redo = () => amend(() => {
    if (now.view.digest !== digest) throw new Error("The game has changed since.");
    return { answer, settings: { players }, shelves: true, label: () => action.label };
  });
  tell(`Took back ${action.label}.`, action.id && { label: "Redo", action: redo });
});
