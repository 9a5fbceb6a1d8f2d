// The game in progress. Every change goes to the server, which answers with the view to show.
import { offer, say } from "./dom.js";
import { save, shelve, state, twoPeople } from "./saved.js";
import { ask, follow } from "./server.js";

const WATCHING_PACE_MS = 250;
const USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** `view` is the server's last answer, `thoughts` the engine's by ply, and `search` aborts its thinking. */
export const now = { view: null, thoughts: [], search: null };
const watchers = [];
let queue = Promise.resolve();

export const watch = (watcher) => watchers.push(watcher);
export const isHuman = (color) => state.players[color].player === "human";
export const isAtEnd = () => now.view.ply === now.view.history.length;
export const sideName = (color) => (color === "white" ? "White" : "Black");

export function announce(move = null) {
  save();
  for (const watcher of watchers) watcher(move);
}

/** A game that was loaded has only the names in its tags. */
export function nameOf(color, { game, players } = state) {
  const { player, level } = players[color];
  const own = player === "human" ? "Player" : `chesscore ${player === "best" ? `level ${level}` : player}`;
  return game.tags?.[sideName(color)] ?? (game.source ? sideName(color) : own);
}

/** Changes run one after another, so that each starts from the result of the last. */
function inTurn(change) {
  const done = queue.then(change);
  queue = done.catch(() => {});
  return done;
}

function stopThinking() {
  now.search?.abort();
  now.search = null;
}

function viewOf(next, extras = {}) {
  const tags = { White: nameOf("white", next), Black: nameOf("black", next), ...next.game.tags };
  return ask("game", { game: { ...next.game, tags }, ...extras });
}

function adopt(view, game = state.game) {
  now.view = view;
  state.game = { ...game, ...view.game };
}

function goOn(move = null) {
  const isEnginesTurn = !now.view.ending && !isHuman(now.view.toMove);
  if (isEnginesTurn && !state.paused && !state.editing && !now.search) think();
  announce(move);
}

async function think() {
  const search = (now.search = new AbortController());
  const isWatched = !isHuman("white") && !isHuman("black") && !state.paused;
  const pace = new Promise((resolve) => setTimeout(resolve, isWatched ? WATCHING_PACE_MS : 0));
  try {
    const request = { game: state.game, ...state.players[now.view.toMove] };
    const { move } = await follow("think", request, search.signal, (thought) => {
      if (now.search !== search) return;
      now.thoughts[request.game.moves.length] = thought;
      announce();
    });
    await pace;
    await inTurn(async () => {
      if (now.search !== search) return;
      const wasAtEnd = isAtEnd();
      adopt(await viewOf(state, { uci: move, ply: wasAtEnd ? null : now.view.ply }));
      now.search = null;
      goOn(wasAtEnd ? now.view.last : null);
    });
  } catch (error) {
    if (now.search !== search) return;
    [now.search, state.paused] = [null, true];
    say(error.message);
    announce();
  }
}

/** Before a game is replaced: it can then be had back, unless there is nothing to it. */
function putAside(next) {
  const { game, players, flipped } = state;
  const isKept = game.source === next.source && game.start === next.start
    && game.moves.every((move, ply) => move === next.moves[ply]);
  const isEmpty = !game.moves.length && !game.source && (game.start ?? USUAL_START) === USUAL_START;
  if (isEmpty || (isKept && players === (next.players ?? players))) return;
  shelve(state);
  offer("The last game was put aside.", "Bring it back", () => replace(() => ({ game, players, flipped })));
}

/** `nextFor` gives the game, and whatever else of `state` changes with it if it is accepted. */
const change = (nextFor, putsAside) => inTurn(async () => {
  const changes = nextFor();
  const view = await viewOf({ ...state, ...changes });
  stopThinking();
  if (putsAside) putAside({ ...changes.game, ...view.game, players: changes.players });
  now.thoughts.length = changes.players ? 0 : Math.min(now.thoughts.length, view.ply);
  Object.assign(state, changes);
  adopt(view);
  goOn();
});

export const amend = (nextFor) => change(nextFor, false);
export const replace = (nextFor) => change(() => ({ paused: false, ...nextFor() }), true);

/** A position or a game to look at, in which no engine moves. */
export const study = (game, more = {}) => replace(() => ({ game, players: twoPeople(), ...more }));

export const cutTo = (game, plies) => (
  { ...game, moves: game.moves.slice(0, plies), resigned: null, recorded: null }
);

/** `move` is `{ uci }` from the board, or `{ move }` as it was typed. It is made in the position shown.
 * From an earlier one, any move but the game's own begins another line. */
export const play = (move, glides) => inTurn(async () => {
  const { ply, turn, legal } = now.view;
  if (!isHuman(turn) && legal.length) throw new Error("It is the engine's turn.");
  if (isAtEnd()) adopt(await viewOf(state, move));
  else {
    const view = await viewOf(state, { ...move, from: ply });
    if (view.game.moves[ply] === state.game.moves[ply]) adopt(await viewOf(state, { ply: ply + 1 }));
    else {
      stopThinking();
      putAside({ ...state.game, ...view.game });
      now.thoughts.length = Math.min(now.thoughts.length, ply);
      adopt(view, cutTo(state.game, ply));
    }
  }
  goOn(glides ? now.view.last : null);
});

export const goTo = (plyFor) => inTurn(async () => {
  adopt(await viewOf(state, { ply: plyFor(now.view.ply) }));
  announce();
});

/** Back to before a person's last move, or by one move if engines play both sides. */
export const undo = () => amend(() => {
  if (state.game.resigned) return { game: cutTo(state.game, state.game.moves.length) };
  const ply = now.view.history.findLastIndex(({ color }) => isHuman(color));
  return { game: cutTo(state.game, ply < 0 ? -1 : ply), paused: state.paused || ply < 0 };
});

/** After a pause, or a visit to the editor, has begun or ended. */
export const reconsider = () => inTurn(() => {
  stopThinking();
  goOn();
});

export const step = () => inTurn(() => {
  if (!now.search && !now.view.ending && !isHuman(now.view.toMove)) think();
  announce();
});
