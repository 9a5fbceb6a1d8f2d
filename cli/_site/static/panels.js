// The status, the engine's figures and the move list, all for the position shown.
import { analysed, drawReview, markAt, verdictAt } from "./analysis.js";
import { byId, element, reporting } from "./dom.js";
import { cutTo, goTo, isAtEnd, isHuman, now, replace, sideName } from "./game.js";
import { state } from "./saved.js";

const list = byId("history");
const rows = []; // for each move listed: its `name`, its `button`, and any `number` before it
let shownPly = null;
let wasAtEnd = true;

function statusText() {
  const { ending, turn, check, ply, history } = now.view;
  const toMove = `${sideName(turn)} to move${check ? ", in check" : ""}`;
  if (state.editing) return "Setting up a position";
  if (!isAtEnd()) {
    const last = history[ply - 1];
    return `${last ? `After ${last.number}${last.color === "white" ? "." : "…"} ${last.san}` : "At the start"}: ${toMove}`;
  }
  if (ending) return ending;
  if (now.search) return `${sideName(turn)} is thinking…`;
  return `${toMove}${isHuman(turn) ? "" : " (paused)"}`;
}

function drawControls() {
  const { view } = now;
  const humans = ["white", "black"].filter(isHuman);
  byId("status").textContent = statusText();
  byId("opening").textContent = byId("opening").title = view.opening ?? "";
  byId("undo").disabled = !view.history.length && !state.game.resigned;
  byId("resign").hidden = !humans.length;
  byId("resign").disabled = Boolean(view.ending);
  byId("pause").hidden = byId("step").hidden = humans.length === 2 || (humans.length === 1 && !state.paused);
  byId("pause").textContent = state.paused ? "Resume" : "Pause";
  byId("pause").disabled = Boolean(view.ending);
  byId("step").disabled = !state.paused || Boolean(view.ending || now.search) || isHuman(view.toMove);
  byId("first").disabled = byId("previous").disabled = view.ply === 0 || state.editing;
  byId("next").disabled = byId("last").disabled = byId("branch").disabled = isAtEnd() || state.editing;
  byId("play-on").disabled = !view.legal.length;
}

/** Without analysis: what a playing engine thought here, or else of the move that led here. */
function drawThought() {
  const analysis = analysed();
  const thought = analysis ?? now.thoughts[now.view.ply] ?? now.thoughts[now.view.ply - 1] ?? {};
  const figure = (value) => (thought.depth ? value.toLocaleString("en") : "–");
  byId("engine").classList.toggle("thinking", Boolean(now.search) && isAtEnd());
  for (const name of ["score", "depth", "nodes", "nps"]) byId(name).textContent = figure(thought[name]);
  const row = (title, ...first) => element("p", { title }, ...first, title);
  byId("line").classList.toggle("several", Boolean(analysis));
  byId("line").replaceChildren(...(analysis
    ? (thought.lines ?? []).map(({ score, line }) => (line ? row(line, element("b", {}, score)) : row("No move is left.")))
    : [row(thought.opening ? `${thought.line}, from the book` : thought.line ?? "")]));
  byId("score-bar").classList.toggle("flipped", state.flipped);
  byId("score-bar").firstChild.style.height = `${100 * (thought.whiteShare ?? 0.5)}%`;
}

/** Buttons that are still right are left alone, since replacing one would lose a click on it. */
function listMoves(history) {
  const names = history.map(({ number, color, san }) => `${number} ${color} ${san}`);
  const changed = rows.findIndex(({ name }, index) => name !== names[index]);
  for (const { number, button } of changed < 0 ? [] : rows.splice(changed)) {
    number?.remove();
    button.remove();
  }
  for (let index = rows.length; index < history.length; index++) {
    const { number, color, san } = history[index];
    rows.push({
      name: names[index],
      number: color === "white" || index === 0 ? list.appendChild(element("span", {}, `${number}.`)) : null,
      button: list.appendChild(element("button", { class: color, onclick: reporting(() => goTo(() => index + 1)) }, san)),
    });
  }
}

function drawHistory() {
  const { history, ply } = now.view;
  const wasAtBottom = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  const isNewMove = wasAtEnd && isAtEnd() && history.length === rows.length + 1;
  listMoves(history);
  rows.forEach(({ button }, index) => {
    button.setAttribute("aria-current", index + 1 === ply);
    button.dataset.mark = markAt(index + 1);
  });
  byId("comment").textContent = [verdictAt(ply), history[ply - 1]?.comment].filter(Boolean).join(" – ");
  byId("comment").hidden = !rows.some(({ button }, index) => button.dataset.mark || history[index].comment);
  if (!list.clientHeight) shownPly = null;
  else if (ply !== shownPly) {
    // The list stays still for someone who is reading it. scrollIntoView would move the aside too.
    const top = rows[ply - 1]?.button.offsetTop ?? 0;
    const isInView = top >= list.scrollTop && top + 24 <= list.scrollTop + list.clientHeight;
    const isBeingRead = isNewMove && (!wasAtBottom || list.matches(":hover"));
    if (!isInView && !isBeingRead) list.scrollTop = top - list.clientHeight / 2;
    shownPly = ply;
  }
  wasAtEnd = isAtEnd();
}

export function drawPanels() {
  drawControls();
  drawThought();
  drawReview();
  drawHistory();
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
  if (name && !event.target.matches("input:not([type=checkbox]), select, textarea")) byId(name).click();
};
byId("branch").onclick = reporting(() => replace(() => ({ game: cutTo(state.game, now.view.ply) })));
