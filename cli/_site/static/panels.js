// The status, the engine's figures, the move list, and FEN and PGN in and out.
import { byId, element, reporting } from "./dom.js";
import { cutTo, goTo, isAtEnd, isHuman, now, replace } from "./game.js";
import { state } from "./saved.js";
import { ask } from "./server.js";

const READ_BYTES = 500_000; // of a file, whose first game is all that is wanted
let drawnView = null;

function statusText() {
  const { ending, toMove, check } = now.view;
  const side = toMove === "white" ? "White" : "Black";
  if (now.held) return "Setting up a position";
  if (ending) return ending;
  if (now.search) return `${side} is thinking…`;
  return `${side} to move${check && isAtEnd() ? ", in check" : ""}${isHuman(toMove) ? "" : " (paused)"}`;
}

function drawControls() {
  const { view } = now;
  const humans = ["white", "black"].filter(isHuman);
  byId("status").textContent = statusText();
  byId("opening").textContent = view.opening ?? "";
  byId("undo").disabled = !view.history.length && !state.game.resigned;
  byId("resign").hidden = !humans.length;
  byId("resign").disabled = Boolean(view.ending);
  byId("pause").hidden = byId("step").hidden = humans.length === 2 || (humans.length === 1 && !state.paused);
  byId("pause").textContent = state.paused ? "Resume" : "Pause";
  byId("pause").disabled = Boolean(view.ending);
  byId("step").disabled = !state.paused || Boolean(view.ending || now.search) || isHuman(view.toMove);
  byId("first").disabled = byId("previous").disabled = view.ply === 0;
  byId("next").disabled = byId("last").disabled = byId("branch").disabled = isAtEnd();
}

function drawThought() {
  const thought = now.thought ?? {};
  const figure = (value) => (thought.depth ? value.toLocaleString("en") : "–");
  byId("engine").classList.toggle("thinking", Boolean(now.search));
  for (const name of ["score", "depth", "nodes", "nps"]) byId(name).textContent = figure(thought[name]);
  byId("line").textContent = byId("line").title =
    thought.opening ? `${thought.line}, from the book: ${thought.opening}` : thought.line ?? "";
  byId("score-bar").classList.toggle("flipped", state.flipped);
  byId("score-bar").firstChild.style.height = `${100 * (thought.whiteShare ?? 0.5)}%`;
}

function drawHistory() {
  const list = byId("history");
  list.replaceChildren();
  now.view.history.forEach(({ number, color, san }, index) => {
    if (color === "white" || index === 0) list.append(element("span", {}, `${number}.`));
    const onclick = reporting(() => goTo(() => index + 1));
    list.append(element("button", { class: color, "aria-current": index + 1 === now.view.ply, onclick }, san));
  });
  // Not scrollIntoView, which on a phone would scroll the board out of sight.
  list.scrollTop = (list.querySelector('[aria-current="true"]')?.offsetTop ?? 0) - list.clientHeight / 2;
}

export function drawPanels() {
  drawControls();
  drawThought();
  if (now.view === drawnView) return;
  drawnView = now.view;
  drawHistory();
  for (const name of ["fen", "pgn"]) {
    if (document.activeElement !== byId(name)) byId(name).value = now.view[name];
  }
}

async function loadPgn(text) {
  const game = await ask("pgn", { text });
  await replace(() => game, () => ({ paused: !now.view.ending && !isHuman(now.view.toMove) }));
}

const steps = {
  first: () => 0,
  previous: (ply) => ply - 1,
  next: (ply) => ply + 1,
  last: () => null,
};
for (const [name, plyFor] of Object.entries(steps)) byId(name).onclick = reporting(() => goTo(plyFor));
document.onkeydown = (event) => {
  const name = { ArrowLeft: "previous", ArrowRight: "next" }[event.key];
  if (name && !event.target.matches("input, select, textarea")) byId(name).click();
};
byId("branch").onclick = reporting(() => replace((game) => cutTo(game, now.view.ply)));

byId("fen-form").onsubmit = reporting(() => (
  replace(() => ({ start: byId("fen").value, moves: [] }), () => ({ paused: false }))
));
byId("load-pgn").onclick = reporting(() => loadPgn(byId("pgn").value));
byId("open-pgn").onclick = () => byId("pgn-file").click();
byId("pgn-file").onchange = reporting(async ({ target }) => {
  const text = await target.files[0].slice(0, READ_BYTES).text();
  target.value = "";
  await loadPgn(text);
});
byId("save-pgn").onclick = () => {
  const href = URL.createObjectURL(new Blob([now.view.pgn], { type: "application/x-chess-pgn" }));
  element("a", { href, download: "game.pgn" }).click();
  URL.revokeObjectURL(href);
};
