// The board during a game: its markers, and moves made by tapping or dragging.
import * as board from "./board.js";
import { byId, element, reporting } from "./dom.js";
import { isHuman, nameOf, now, play } from "./game.js";
import { state } from "./saved.js";

let selected = null;
let wasSelected = false;
let drawnView = null;

const ownerOf = (piece) => (piece === piece.toUpperCase() ? "white" : "black");
const isMovable = (square) => {
  const { pieces, legal, turn } = now.view;
  return legal.length > 0 && isHuman(turn) && square in pieces && ownerOf(pieces[square]) === turn;
};
const movesFrom = (square) => now.view.legal.filter(({ from }) => from === square);

export function drawTable(overlay = []) {
  const { view } = now;
  if (view !== drawnView) {
    [drawnView, selected, byId("promotion").hidden] = [view, null, true];
  }
  board.draw(view.pieces, state.flipped, {
    last: view.last ? [view.last.from, view.last.to] : [],
    check: [view.check],
    selected: [selected],
    target: movesFrom(selected).map(({ to }) => to),
    overlay,
  });
}

export function drawSeats() {
  const colors = state.flipped ? ["white", "black"] : ["black", "white"];
  [byId("far-seat"), byId("near-seat")].forEach((seat, index) => {
    const color = colors[index];
    seat.firstChild.textContent = nameOf(color);
    seat.classList.toggle("to-move", now.view.turn === color);
    seat.lastChild.replaceChildren(
      ...now.view.captured[color].map((piece) => element("span", { class: "figure", "data-piece": piece })),
    );
  });
}

/** A move that is not offered is sent all the same, so that the server can say why. */
async function move(from, to, glides) {
  const choices = movesFrom(from).filter((legal) => legal.to === to);
  const chosen = choices.length > 1 ? await board.choosePromotion(choices, now.view.turn) : { uci: from + to };
  if (chosen) await play({ uci: chosen.uci }, glides);
}

export function moveMaker(redraw) {
  const attempt = (from, to, glides) => {
    selected = null;
    redraw();
    if (to) reporting(() => move(from, to, glides))();
  };
  return {
    press(square) {
      wasSelected = selected === square;
      if (!isMovable(square) || movesFrom(selected).some(({ to }) => to === square)) return false;
      selected = square;
      redraw();
      return true;
    },
    tap(square) {
      if (wasSelected) attempt(square, null);
      else if (selected && selected !== square) attempt(selected, square, true);
    },
    drop: (from, to) => attempt(from, to, false),
  };
}
