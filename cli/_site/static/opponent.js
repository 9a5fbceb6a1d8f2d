// The engines that play. They move only at the end of the main line, while the game is unfinished.
import { amend, announce, askToEdit, isAtEnd, isHuman, now } from "./game.js";
import { complain, reporting, withdraw } from "./messages.js";
import { state } from "./saved.js";
import { follow, patiently, wait } from "./server.js";
import { COLORS, namesOf } from "./sides.js";

export const ENGINES_TURN = "It is the engine's turn.";
const WATCHING_PACE_MS = 250;
const OTHER_TABS_GRACE_MS = 3000;

const thoughts = new Map(); // by the name of the position, in this sitting
let thoughtsSitting = null;
let search = null; // its `task`, and a `controller` to abort it
let isStepping = false;

export const isThinking = () => Boolean(search);
export const isEnginesTurn = () => !now.view.ending && !isHuman(now.view.toMove);
export const thoughtAt = (name) => thoughts.get(name);

/** A reply is wanted only for as long as this stays the same. */
function task() {
  const isWanted = isEnginesTurn() && !state.editing && (!state.game.paused || isStepping);
  return isWanted ? JSON.stringify([now.sitting, now.view.end, state.game.players[now.view.toMove]]) : null;
}

async function reply(mine) {
  const [{ end, toMove }, { pgn, players, paused }, { signal }] = [now.view, state.game, mine.controller];
  const isWatched = !COLORS.some(isHuman);
  // The tab in which the user is playing makes the reply, unless it has been closed.
  if (now.isFollowing && !isStepping) await wait(players[toMove].milliseconds + OTHER_TABS_GRACE_MS);
  const pace = wait(isWatched && !paused ? WATCHING_PACE_MS : 0);
  const { move } = await follow("think", { pgn, ...players[toMove] }, signal, (thought) => {
    if (search !== mine) return;
    thoughts.set(end, thought);
    announce();
  });
  await pace;
  await amend(() => search === mine && {
    answer: askToEdit({ edit: { kind: "replies", moves: [move] }, names: { [toMove]: namesOf(players)[toMove] } }),
    shelves: isWatched,
    label: isStepping && (() => "the step"),
    reply: move,
    glides: isAtEnd(),
  });
}

async function think(mine) {
  try {
    await patiently(() => reply(mine));
  } catch (error) {
    if (search !== mine) return;
    isStepping = false;
    await setPaused(true);
    complain(error.message);
  }
}

/** Starts or stops the search to suit the game. */
export function reconsider() {
  if (thoughtsSitting !== (thoughtsSitting = now.sitting)) thoughts.clear();
  if (!isEnginesTurn()) withdraw(ENGINES_TURN);
  if (search && search.task !== task()) {
    search.controller.abort();
    [search, isStepping] = [null, false];
  }
  if (search || !task()) return;
  const mine = (search = { task: task(), controller: new AbortController() });
  reporting(() => think(mine), false)();
}

export const setPaused = (paused) => amend(() => ({ settings: { paused } }));

export function step() {
  isStepping = isEnginesTurn();
  announce();
}
