// Draws what it is told to, and reports taps and drags. It knows no rule of chess.
import { byId, element } from "./dom.js";

const FILES = [..."abcdefgh"];
const RANKS = [..."87654321"];
const DRAG_PIXELS = 4;
export const PIECE_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

const board = byId("board");
const squares = new Map();
let laidOutFlipped = null;
let listener = null;
let drag = null;

function layOut(flipped) {
  laidOutFlipped = flipped;
  const [files, ranks] = [FILES, RANKS].map((names) => (flipped ? [...names].reverse() : names));
  board.replaceChildren();
  ranks.forEach((rank, row) => files.forEach((file, column) => {
    const square = element("div", { class: "square", "data-square": file + rank });
    square.classList.toggle("shaded", (row + column) % 2 === 1);
    if (column === 0) square.append(element("small", { class: "rank" }, rank));
    if (row === 7) square.append(element("small", { class: "file" }, file));
    square.append(element("div", { class: "piece" }));
    squares.set(file + rank, square);
    board.append(square);
  }));
}

/** `marks` maps class names to squares. */
export function draw(pieces, flipped, marks = {}) {
  if (flipped !== laidOutFlipped) layOut(flipped);
  for (const [name, square] of squares) {
    if (pieces[name]) square.lastChild.dataset.piece = pieces[name];
    else delete square.lastChild.dataset.piece;
    for (const mark of ["last", "selected", "target", "check", "overlay"]) {
      square.classList.toggle(mark, marks[mark]?.includes(name) ?? false);
    }
  }
}

export function glide(from, to) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [start, end] = [from, to].map((name) => squares.get(name).getBoundingClientRect());
  const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
  squares.get(to).lastChild.animate({ translate, zIndex: [2, 2] }, { duration: 150, easing: "ease-out" });
}

/** The listener has `press(square)`, which says whether a drag may start, `tap(square)` and
 * `drop(from, to)`, where `to` is null off the board. */
export function listen(newListener) {
  listener = newListener;
}

function squareAt({ clientX, clientY }) {
  const found = document.elementsFromPoint(clientX, clientY).find((one) => one.matches(".square"));
  return found?.dataset.square ?? null;
}

function endDrag() {
  const ended = drag;
  drag = null;
  ended?.piece.classList.remove("moving");
  ended?.piece.style.removeProperty("translate");
  return ended;
}

board.onpointerdown = (event) => {
  const from = squareAt(event);
  if (!from || event.button !== 0 || !event.isPrimary) return;
  board.setPointerCapture(event.pointerId);
  const mayMove = listener?.press(from);
  drag = { from, mayMove, piece: squares.get(from).lastChild, x: event.clientX, y: event.clientY };
};

board.onpointermove = ({ clientX, clientY, isPrimary }) => {
  if (!drag?.mayMove || !isPrimary) return;
  if (Math.hypot(clientX - drag.x, clientY - drag.y) > DRAG_PIXELS) drag.piece.classList.add("moving");
  if (!drag.piece.classList.contains("moving")) return;
  const home = drag.piece.parentNode.getBoundingClientRect();
  drag.piece.style.translate = `${clientX - home.x - home.width / 2}px ${clientY - home.y - home.height / 2}px`;
};

board.onpointerup = (event) => {
  const ended = event.isPrimary && endDrag();
  if (!ended) return;
  const to = squareAt(event);
  if (to === ended.from) listener?.tap(to);
  else if (ended.mayMove) listener?.drop(ended.from, to);
};

board.onpointercancel = endDrag;

/** Resolves to the chosen move, or to null if the choice is dismissed. */
export function choosePromotion(moves, color) {
  const picker = byId("promotion");
  return new Promise((resolve) => {
    const close = (move) => {
      picker.hidden = true;
      resolve(move);
    };
    picker.replaceChildren(...moves.map((move) => element("button", {
      "data-piece": color === "white" ? move.promotion.toUpperCase() : move.promotion,
      "aria-label": PIECE_NAMES[move.promotion],
      onclick: () => close(move),
    })));
    picker.onpointerdown = (event) => event.target === picker && close(null);
    picker.onkeydown = (event) => event.key === "Escape" && close(null);
    picker.hidden = false;
    picker.firstChild.focus();
  });
}
