// The game in progress. Every change goes to the server, which answers with the view to show.
import { say } from "./dom.js";
import { save, state } from "./saved.js";
import { ask, follow } from "./server.js";

const WATCHING_PACE_MS = 250;

/** `view` is the server's last answer, `thought` the engine's, and `search` aborts its thinking. */
export const now = { view: null, thought: null, search: null, held: false };
const watchers = [];
let queue = Promise.resolve();

export const watch = (watcher) => watchers.push(watcher);
export const isHuman = (color) => state.players[color].player === "human";
export const isAtEnd = () => now.view.ply === now.view.history.length;

export function announce(move = null) {
  save();
  for (const watcher of watchers) watcher(move);
}

export function nameOf(color, game = state.game) {
  const { player, level } = state.players[color];
  const own = isHuman(color) ? "Player" : `chesscore ${player === "best" ? `level ${level}` : player}`;
  return game.tags?.[color === "white" ? "White" : "Black"] ?? own;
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

async function show(game, extras = {}) {
  const tags = { White: nameOf("white", game), Black: nameOf("black", game), ...game.tags };
  now.view = await ask("game", { game: { ...game, tags }, ...extras });
  state.game = { ...game, ...now.view.game };
}

function goOn(move = null) {
  const isEnginesTurn = !now.view.ending && !isHuman(now.view.toMove);
  if (isEnginesTurn && !state.paused && !now.held && !now.search) think();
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
      now.thought = thought;
      announce();
    });
    await pace;
    await inTurn(async () => {
      if (now.search !== search) return;
      const wasAtEnd = isAtEnd();
      await show(state.game, { move, ply: wasAtEnd ? null : now.view.ply });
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

export const play = (move, glides) => inTurn(async () => {
  if (!isHuman(now.view.toMove) && !now.view.ending) throw new Error("It is the engine's turn.");
  await show(state.game, { move });
  say(null);
  goOn(glides ? now.view.last : null);
});

export const goTo = (plyFor) => inTurn(async () => {
  await show(state.game, { ply: plyFor(now.view.ply) });
  announce();
});

/** Replaces the game, and cancels any search of the old one. `settings` apply if it is accepted. */
export const replace = (gameFor, settings = () => ({})) => inTurn(async () => {
  await show(gameFor(state.game));
  stopThinking();
  now.thought = null;
  Object.assign(state, settings());
  say(null);
  goOn();
});

export const cutTo = (game, plies) => (
  { ...game, moves: game.moves.slice(0, plies), resigned: null, recorded: null }
);

/** Back to before a person's last move, or by one move if engines play both sides. */
export const undo = () => replace((game) => {
  if (game.resigned) return cutTo(game, game.moves.length);
  const ply = now.view.history.findLastIndex(({ color }) => isHuman(color));
  return cutTo(game, ply < 0 ? -1 : ply);
}, () => (isHuman(now.view.toMove) ? {} : { paused: true }));

/** After a change of players, a pause or a hold. */
export const reconsider = () => inTurn(async () => {
  stopThinking();
  await show(state.game, { ply: now.view.ply });
  goOn();
});

export const step = () => inTurn(() => {
  if (!now.search && !now.view.ending && !isHuman(now.view.toMove)) think();
  announce();
});
