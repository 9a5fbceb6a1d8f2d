// The position editor. The server says what is wrong with a position.
import { draw, PIECE_NAMES } from "./board.js";
import { byId, element, reporting } from "./dom.js";
import { replace } from "./game.js";
import { state } from "./saved.js";
import { ask } from "./server.js";

const RIGHTS = [..."KQkq"];
const form = byId("setup");
let pieces = {};
let brush = "P"; // empty for the eraser
let verdict = null;

export const drawEditor = () => draw(pieces, state.flipped);

const check = reporting(async () => {
  drawEditor();
  const castling = RIGHTS.filter((right) => form.elements[right].checked).join("");
  const asked = (verdict = ask("setup", { pieces, castling, turn: form.elements.turn.value }));
  const { problems } = await asked;
  if (asked !== verdict) return;
  byId("problems").replaceChildren(...problems.map((problem) => element("li", {}, `${problem}.`)));
  byId("use-position").disabled = problems.length > 0;
});

export function edit(view) {
  pieces = { ...view.pieces };
  form.elements.turn.value = view.turn;
  for (const right of RIGHTS) form.elements[right].checked = view.castling.includes(right);
  check();
}

export const pieceMover = {
  press: (square) => square in pieces,
  tap(square) {
    if (brush && pieces[square] !== brush) pieces[square] = brush;
    else delete pieces[square];
    check();
  },
  drop(from, to) {
    if (to) pieces[to] = pieces[from];
    delete pieces[from];
    check();
  },
};

function brushButton(symbol) {
  const color = symbol === symbol.toUpperCase() ? "white" : "black";
  const looks = symbol ? { "data-piece": symbol, "aria-label": `${color} ${PIECE_NAMES[symbol.toLowerCase()]}` } : {};
  const onclick = ({ target }) => {
    brush = symbol;
    for (const button of byId("palette").children) button.setAttribute("aria-pressed", button === target);
  };
  return element("button", { ...looks, "aria-pressed": symbol === brush, onclick }, symbol ? "" : "Erase");
}

export function setUpEditor(leave) {
  byId("palette").append(...[..."KQRBNP", "", ..."kqrbnp"].map(brushButton));
  form.onchange = check;
  byId("clear").onclick = () => edit({ pieces: {}, turn: "white", castling: "" });
  byId("reset").onclick = reporting(async () => edit(await ask("game", {})));
  byId("use-position").onclick = reporting(async () => {
    const { fen, problems } = await verdict;
    if (problems.length) return;
    await replace(() => ({ start: fen, moves: [] }), () => ({ paused: false }));
    await leave();
  });
}
