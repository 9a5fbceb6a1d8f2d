// The two sides, and the settings and names of whoever plays them.

export const COLORS = ["white", "black"];
export const sideName = (color) => (color === "white" ? "White" : "Black");

export const newPlayer = (player) => ({ player, level: 5, depth: null, milliseconds: 1000, book: true });
export const twoPeople = () => ({ white: newPlayer("human"), black: newPlayer("human") });
export const usualPlayers = () => ({ white: newPlayer("human"), black: newPlayer("best") });

export const isEngine = ({ player }) => player !== "human";
export const hasEngine = (players) => Object.values(players).some(isEngine);

export function namesOf(players) {
  const nameOf = ({ player, level }, index) => {
    if (player === "human") return hasEngine(players) ? "Player" : `Player ${index + 1}`;
    return `chesscore ${player === "best" ? `level ${level}` : player}`;
  };
  return Object.fromEntries(COLORS.map((color, index) => [color, nameOf(players[color], index)]));
}
