// What a reload keeps: `state` as JSON, in format 3. Each tab has a copy of its own, and a new tab
// starts from the copy that was saved last. The user's games are also on the shelf.
import { usualPlayers } from "./sides.js";
import { read, write } from "./storage.js";

export const KEY = "chesscore";
export const FORMAT = 3;
export const STORAGES = ["sessionStorage", "localStorage"];

export const state = {
  format: FORMAT,
  // A game has its `pgn`, the `digest` of that, the position shown (`at`), `players`, `paused` and
  // `flipped`. Once it is the user's it has an `id`, and `kept` is the digest last seen on the shelf.
  game: null,
  nextPlayers: usualPlayers(),
  analysing: false,
  editing: false,
  setup: null, // the editor's, once it has been changed
  dark: null, // follows the system
  ...STORAGES.map((storage) => read(storage, KEY)).find((saved) => saved?.format === FORMAT),
};
let lastSaved = null;
export let isSaved = true;

export function save() {
  if (lastSaved === (lastSaved = JSON.stringify(state))) return;
  [isSaved] = STORAGES.map((storage) => write(storage, KEY, state));
}
