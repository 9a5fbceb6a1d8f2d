// What a reload keeps. Format 1 is `state` as JSON.
const KEY = "chesscore";
const FORMAT = 1;

export const newPlayer = (player) => ({ player, level: 5, depth: null, milliseconds: 1000, book: true });

function restore() {
  try {
    const saved = JSON.parse(localStorage.getItem(KEY));
    return saved?.format === FORMAT ? saved : {};
  } catch {
    return {};
  }
}

export const state = {
  format: FORMAT,
  game: { moves: [] },
  players: { white: newPlayer("human"), black: newPlayer("best") },
  flipped: false,
  paused: false,
  dark: null, // follows the system
  ...restore(),
};

export function save() {
  try {
    localStorage.setItem(KEY, JSON.stringify(state));
  } catch {
    // Storage is off or full. The game goes on, but a reload will not keep it.
  }
}
