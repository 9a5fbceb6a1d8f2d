// The list of the games on the shelf.
import { lastAction, record } from "./actions.js";
import { byId, drawList, element } from "./dom.js";
import { amend, announce, inTurn, resume, undo } from "./game.js";
import { isUnkept } from "./keeping.js";
import { reporting, tell } from "./messages.js";
import { state } from "./saved.js";
import * as shelf from "./shelf.js";

let showMoves = null;
let listed = []; // the panel's state, the game and the last action when the shelf was last read

function details({ plies, result }, changed) {
  const moves = Math.ceil(plies / 2);
  const date = new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return `${date} · ${moves} ${moves === 1 ? "move" : "moves"} · ${result === "*" ? "unfinished" : result}`;
}

async function stored(id) {
  const entry = await shelf.get(id);
  if (!entry) throw new Error("That game has been removed in another tab.");
  return entry;
}

async function remove(id) {
  await inTurn(async () => {
    const removed = await stored(id);
    if (!(await shelf.remove(shelf.gameOf(removed)))) throw new Error("Another tab is changing that game.");
    record({ label: "removing a game", removed });
    tell(`Removed ${removed.summary.title}.`, { label: "Undo", action: undo });
    announce();
  });
  if (isUnkept()) await amend(() => ({})); // there may be room for it now
}

function row({ id, summary, changed, isOpen }) {
  const open = reporting(async () => {
    await resume(await stored(id));
    showMoves();
  });
  return element(
    "li",
    { "aria-current": isOpen },
    element(
      "button",
      { class: "open", onclick: open },
      element("b", {}, summary.title),
      element("span", {}, summary.opening),
      element("small", {}, details(summary, changed)),
    ),
    element("button", { class: "quiet", "aria-label": "Remove", title: "Remove", onclick: reporting(() => remove(id)) }, "✕"),
  );
}

async function list() {
  if (byId("games-panel").hidden) return;
  const entries = await shelf.entries();
  const rows = entries.map(({ id, summary, changed }) => ({ id, summary, changed, isOpen: id === state.game.id }));
  drawList(byId("shelf"), rows, row);
  byId("no-games").hidden = rows.length > 0;
}

export function drawGames() {
  const wanted = [byId("games-panel").hidden, state.game, lastAction()];
  if (wanted.some((part, index) => part !== listed[index])) list();
  listed = wanted;
}

export function setUpGames(whenOpened) {
  showMoves = whenOpened;
  shelf.listen(list);
}
