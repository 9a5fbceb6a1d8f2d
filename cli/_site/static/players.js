// Who plays each side.
import { byId, element, reporting } from "./dom.js";
import { isHuman, reconsider, replace } from "./game.js";
import { newPlayer, state } from "./saved.js";

function fill(fields, settings) {
  for (const [name, value] of Object.entries(settings)) {
    const input = fields.elements[name];
    input[name === "book" ? "checked" : "value"] = value ?? "";
    input.disabled = name !== "player" && (settings.player === "human" || (name === "level" && settings.player !== "best"));
  }
}

function read({ elements }) {
  const number = (name) => Math.round(Number(elements[name].value));
  return {
    player: elements.player.value,
    level: number("level"),
    depth: Math.min(Math.max(number("depth"), 0), Number(elements.depth.max)) || null,
    milliseconds: number("milliseconds"),
    book: elements.book.checked,
  };
}

function fillAll() {
  for (const color of ["white", "black"]) fill(byId(`${color}-player`), state.players[color]);
}

const newGame = () => replace(() => ({ moves: [] }), () => (
  { paused: false, flipped: isHuman("black") && !isHuman("white") }
));

function playAs(color, other) {
  const engine = Object.values(state.players).find(({ player }) => player !== "human");
  state.players = { [color]: newPlayer("human"), [other]: engine ?? newPlayer("best") };
  fillAll();
  return newGame();
}

export function setUpPlayers({ players, levels }) {
  for (const color of ["white", "black"]) {
    const fields = byId("player-fields").content.firstElementChild.cloneNode(true);
    fields.id = `${color}-player`;
    fields.firstElementChild.textContent = color === "white" ? "White" : "Black";
    fields.elements.player.append(...players.map((name) => element("option", {}, name)));
    for (let level = 1; level <= levels; level++) fields.elements.level.append(element("option", {}, level));
    fields.onchange = reporting(() => {
      state.players[color] = read(fields);
      fillAll();
      return reconsider();
    });
    byId("new-game").before(fields);
  }
  fillAll();
  byId("new-game").onclick = reporting(newGame);
  byId("new-white").onclick = reporting(() => playAs("white", "black"));
  byId("new-black").onclick = reporting(() => playAs("black", "white"));
}
