// The board during a game: its markers, and moves made by tapping or dragging.
import * as board from "./board.js";
import { byId, element } from "./dom.js";
import { isHuman, now } from "./game.js";
import { reporting } from "./messages.js";
import { mayMove, play } from "./moving.js";
import { state } from "./saved.js";
import { namesOf } from "./sides.js";

let selected = null;
let wasSelected = false;
let drawnFen = null;

const ownerOf = (piece) => (piece === piece.toUpperCase() ? "white" : "black");
const isMovable = (square) => {
  const { pieces, turn } = now.view.setup;
  return mayMove() && square in pieces && ownerOf(pieces[square]) === turn;
};
const movesFrom = (square) => now.view.legal.filter(({ from }) => from === square);

export function drawTable(overlay = []) {
  const { view } = now;
  if (view.fen !== drawnFen) {
    [drawnFen, selected, byId("promotion").hidden] = [view.fen, null, true];
  }
  board.draw(view.setup.pieces, state.game.flipped, {
    last: view.last ? [view.last.from, view.last.to] : [],
    check: [view.check],
    selected: [selected],
    target: movesFrom(selected).map(({ to }) => to),
    overlay,
  });
}

export function drawSeats() {
  const colors = state.game.flipped ? ["white", "black"] : ["black", "white"];
  [byId("far-seat"), byId("near-seat")].forEach((seat, index) => {
    const color = colors[index];
    const [name, captured, clock] = seat.children;
    name.textContent = (isHuman(color) || now.view.ending ? now.view.names : namesOf(state.game.players))[color];
    clock.textContent = now.view.clocks[color] ?? "";
    seat.classList.toggle("to-move", now.view.turn === color);
    captured.replaceChildren(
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
