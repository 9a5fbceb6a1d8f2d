// The position editor. The server says what is wrong with a position.
import { forgetSetups, record } from "./actions.js";
import { draw, PIECE_NAMES } from "./board.js";
import { byId, element } from "./dom.js";
import { announce, begin, now } from "./game.js";
import { reporting } from "./messages.js";
import { state } from "./saved.js";
import { ask } from "./server.js";
import { namesOf, twoPeople } from "./sides.js";

const RIGHTS = [..."KQkq"];
const COUNTERS = { halfmoves: 0, moveNumber: 1 };
const form = byId("setup");
let source = null; // what the editor was last filled from
let setup = null; // a copy of that, to change
let brush = "P"; // empty for the eraser
let verdict = null;

const check = reporting(async () => {
  const asked = (verdict = ask("setup", setup));
  const { problems, passable } = await asked;
  if (asked !== verdict) return;
  byId("problems").replaceChildren(...problems.map((problem) => element("li", {}, `${problem}.`)));
  byId("use-position").disabled = byId("analyse-position").disabled = problems.length > 0;
  form.elements.enPassant.replaceChildren(...["", ...passable].map((value) => (
    element("option", { value }, value ? `En passant on ${value}` : "No en passant")
  )));
  form.elements.enPassant.value = passable.includes(setup.enPassant) ? setup.enPassant : "";
  form.elements.enPassant.disabled = !passable.length;
}, false);

function changed() {
  record({ label: "the change in the editor", setup: state.setup });
  state.setup = setup;
  announce();
}

function fill() {
  setup = { ...COUNTERS, ...structuredClone(source) };
  for (const name of Object.keys(COUNTERS)) form.elements[name].value = setup[name];
  form.elements.turn.value = setup.turn;
  form.elements.chess960.checked = setup.chess960;
  for (const right of RIGHTS) form.elements[right].checked = setup.castling.includes(right);
  check();
}

/** It shows what was left in the editor, or else the game's position. */
export function drawEditor() {
  if (source !== (source = state.setup ?? now.view.setup)) fill();
  draw(setup.pieces, state.game.flipped);
}

export const pieceMover = {
  press: (square) => square in setup.pieces,
  tap(square) {
    if (brush && setup.pieces[square] !== brush) setup.pieces[square] = brush;
    else delete setup.pieces[square];
    changed();
  },
  drop(from, to) {
    if (to) setup.pieces[to] = setup.pieces[from];
    delete setup.pieces[from];
    changed();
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
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = ({ target }) => {
    const { elements } = form;
    const castling = RIGHTS.filter((right) => elements[right].checked).join("");
    Object.assign(setup, { turn: elements.turn.value, castling, chess960: elements.chess960.checked });
    if (target.name in COUNTERS) target.value = setup[target.name] = Math.min(Math.max(Math.round(target.value), target.min), target.max);
    if (target === elements.enPassant) setup.enPassant = target.value;
    changed();
  };
  const startFrom = (setupFor) => reporting(async () => {
    setup = await setupFor();
    changed();
  });
  byId("clear").onclick = startFrom(() => ({ pieces: {}, turn: "white", castling: "", chess960: setup.chess960 }));
  byId("reset").onclick = startFrom(async () => (await ask("start", {})).setup);
  byId("current").onclick = startFrom(() => now.view.setup);
  const use = (analyses) => reporting(async () => {
    const { fen, problems } = await verdict;
    if (problems.length) return;
    const [players, { chess960 }] = [twoPeople(), setup];
    const request = { fen, chess960, names: namesOf(players) };
    await begin("setting up a position", () => ({ request, players, shelves: Boolean(state.setup) }));
    forgetSetups();
    state.setup = null;
    state.analysing ||= analyses;
    leave();
  });
  byId("use-position").onclick = use(false);
  byId("analyse-position").onclick = use(true);
}
