// Who plays each side, and the buttons that start a game.
import { byId, element } from "./dom.js";
import { amend, announce, askToEdit, begin, inTurn, isAtEnd, now, position } from "./game.js";
import { reporting, tell } from "./messages.js";
import { state } from "./saved.js";
import { COLORS, hasEngine, isEngine, namesOf, newPlayer, sideName } from "./sides.js";

let descriptions = {};
let drawnPlayers = null;

function fill(fields, settings) {
  fields.lastElementChild.textContent = descriptions[settings.player] ?? "";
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
  for (const color of COLORS) fill(byId(`${color}-player`), state.nextPlayers[color]);
}

/** Whether the form's settings for a side are those of an engine that is playing it now. */
const isLive = (color) => !now.view.ending && [state.game.players, state.nextPlayers].every((players) => isEngine(players[color]));

export function drawPlayers() {
  byId("play-on").disabled = byId("branch").disabled = !now.view.legal.length;
  if (drawnPlayers === (drawnPlayers = JSON.stringify(state.game.players))) return;
  for (const color of COLORS.filter(isLive)) state.nextPlayers[color] = state.game.players[color];
  fillAll();
}

const label = () => "the change of players";

/** One engine takes over from another at once. Any other change would start or stop a game, so it waits. */
async function choose(color, settings) {
  state.nextPlayers[color] = settings;
  fillAll();
  announce();
  if (!isLive(color)) return tell("This takes effect with New game or Play on.");
  await amend(() => ({ settings: { players: { ...state.game.players, [color]: settings } }, label }));
  tell(`${sideName(color)} is now ${namesOf(state.game.players)[color]}.`);
}

const isBlacksView = ({ white, black }) => isEngine(white) && !isEngine(black);

export function newGame() {
  const players = { ...state.nextPlayers };
  return begin("the new game", () => ({ request: { names: namesOf(players) }, players, flipped: isBlacksView(players) }));
}

const branch = (players) => begin("the new game", () => (
  { request: { from: "moves", ...position(), names: namesOf(players) }, players, flipped: isBlacksView(players) }
));

/** An unfinished game between the page's own players goes on. Any other is left as it is, for a new one. */
async function playOn() {
  await inTurn(() => {});
  const players = { ...state.nextPlayers };
  const isOurs = Object.values(now.view.names).every((name) => /^(Player( \d)?|chesscore .+)$/.test(name));
  if (!isOurs || !isAtEnd() || now.view.ending) return branch(players);
  return amend(() => ({
    answer: askToEdit({ names: namesOf(players), hasEngine: hasEngine(players) }),
    settings: { players, paused: false, flipped: isBlacksView(players) },
    label,
  }));
}

function playAs(color, other) {
  const engine = [other, color].map((side) => state.nextPlayers[side]).find(isEngine);
  state.nextPlayers = { [color]: newPlayer("human"), [other]: engine ?? newPlayer("best") };
  fillAll();
  return newGame();
}

export function setUpPlayers(settings, showMoves) {
  const { players, levels } = settings;
  descriptions = settings.descriptions;
  for (const color of COLORS) {
    const fields = byId("player-fields").content.firstElementChild.cloneNode(true);
    fields.id = `${color}-player`;
    fields.firstElementChild.textContent = sideName(color);
    fields.elements.player.append(...players.map((name) => element("option", {}, name)));
    for (let level = 1; level <= levels; level++) fields.elements.level.append(element("option", {}, level));
    fields.onchange = reporting(() => choose(color, read(fields)));
    byId("start-buttons").before(fields);
  }
  const starts = {
    "new-game": newGame,
    "play-on": playOn,
    branch: () => branch(state.game.players),
    "new-white": () => playAs("white", "black"),
    "new-black": () => playAs("black", "white"),
  };
  for (const [id, start] of Object.entries(starts)) byId(id).onclick = reporting(() => start().then(showMoves));
}
