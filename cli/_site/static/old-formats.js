// Moves what earlier versions stored onto the shelf. Their state, in formats 1 and 2, held a game as
// a list of moves, and their shelf, in format 1, was a list of such games in localStorage.
import { complain } from "./messages.js";
import { FORMAT, KEY, state, STORAGES } from "./saved.js";
import { ask, patiently } from "./server.js";
import * as shelf from "./shelf.js";
import { namesOf } from "./sides.js";
import { read, write } from "./storage.js";

const SHELF_KEY = "chesscore shelf";
const LEFT_KEY = "chesscore games left over";
const USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** The id comes from the game itself, so one that was stored in several places gets one entry. */
async function shelve({ game: record, players, paused = false, flipped = false }, changed) {
  const names = record.source ? {} : namesOf(players);
  const { pgn, digest, summary } = await patiently(() => ask("start", { from: "old record", record, names }));
  const game = { id: null, pgn, digest, kept: null, players, paused, flipped, at: null };
  if (!summary.plies && !record.source && (record.start ?? USUAL_START) === USUAL_START) return game;
  await shelf.put({ ...game, id: digest }, summary, changed);
  return { ...game, id: digest, kept: digest };
}

/** What cannot be read, or has no room on the shelf, stays in storage and is tried again next time. */
export async function upgrade() {
  const [own, shared] = STORAGES.map((storage) => read(storage, KEY));
  if (shared?.format > FORMAT) write("localStorage", `${KEY} format ${shared.format}`, shared);
  const states = [own, shared].filter((saved) => saved?.format < FORMAT);
  const fresh = [...states, ...(read("localStorage", SHELF_KEY)?.games ?? [])];
  const olds = [...fresh, ...(read("localStorage", LEFT_KEY) ?? [])];
  const games = new Map();
  const today = Date.now(); // they have no dates, but their order is kept
  let reason;
  for (const [order, old] of olds.entries()) {
    await shelve(old, today - order).then((game) => games.set(old, game), (error) => (reason = error.message || error.name));
  }
  const left = olds.filter((old) => !games.has(old));
  if (olds.length && write("localStorage", LEFT_KEY, left.length ? left : null)) write("localStorage", SHELF_KEY, null);
  if (fresh.some((old) => !games.has(old))) complain(`An earlier game could not be opened, and stays in storage: ${reason}`);

  const last = own ?? shared;
  if (!states.includes(last)) return;
  const { players, nextPlayers = structuredClone(players), analysing = false, editing = false, setup = null, dark } = last;
  Object.assign(state, { game: games.get(last) ?? null, nextPlayers, analysing, editing, setup, dark });
}
