// The list of moves, with their marks, comments and variations, and the buttons that rearrange it.
import { byId, drawList, element } from "./dom.js";
import { edit, goTo, now, undo } from "./game.js";
import { reporting, tell } from "./messages.js";

const DEEPEST_INDENT = 6;
const list = byId("history");
let drawnView = null;
let followed = null; // the view whose move was last brought into sight
let isPointedAt = false;

const words = (text) => text && element("span", { class: "words" }, text);

function moveButton({ name, san, mark = "", glyphs = "" }, ...first) {
  const marks = (mark || glyphs) && element("b", {}, mark + glyphs);
  return element("button", { "data-name": name, "data-mark": mark }, ...first, san, marks);
}

function mainMove(move) {
  const { number, color, follows, score, before, after } = move;
  const label = (color === "white" || !follows) && element("span", { class: "number" }, number);
  const button = moveButton(move);
  if (score) button.dataset.score = score;
  return element("div", { class: `main ${color}` }, words(before), label, button, words(after));
}

function variation({ depth, isFirst, moves }) {
  const parts = moves.flatMap((move) => {
    const number = (move.color === "white" || !move.follows) && `${move.number} `;
    return [words(move.before), moveButton(move, number), words(move.after)];
  });
  const made = element("div", { class: `variation${isFirst ? " begins" : ""}` }, ...parts);
  made.style.setProperty("--depth", Math.min(depth, DEEPEST_INDENT));
  return made;
}

const itemElement = (item) => (item.comment ? words(item.comment) : item.moves ? variation(item) : mainMove(item));
const current = () => list.querySelector("[aria-current]");

/** scrollIntoView would move the aside too. */
function follow() {
  if (followed === now.view || !list.clientHeight) return;
  followed = now.view;
  const { offsetTop: top = 0, offsetHeight: height = 0 } = current() ?? {};
  const isInView = top >= list.scrollTop && top + height <= list.scrollTop + list.clientHeight;
  if (!isInView) list.scrollTop = top + (height - list.clientHeight) / 2;
}

/** The list stays still under the pointer while an engine `isPlaying`, for someone who is reading it. */
export function drawMoveList(isPlaying) {
  const { view } = now;
  if (view !== drawnView) {
    drawnView = view;
    drawList(list, view.list, itemElement);
    current()?.removeAttribute("aria-current");
    list.querySelector(`[data-name="${view.at}"]`)?.setAttribute("aria-current", "true");
  }
  byId("better").hidden = !view.steps.better;
  byId("promote").disabled = !view.isVariation;
  byId("delete").disabled = !view.move;
  if (!(isPointedAt && isPlaying && view.at === view.end)) follow();
}

const rearranging = (kind, label, outcome) => reporting(async () => {
  const { move } = now.view;
  await edit({ kind }, () => label(move));
  tell(outcome(move), { label: "Undo", action: undo });
});

export function setUpMoveList() {
  list.onclick = reporting(({ target }) => goTo(() => target.closest("button")?.dataset.name));
  list.onpointerenter = () => (isPointedAt = true);
  list.onpointerleave = () => {
    isPointedAt = false;
    follow();
  };
  // The list is also squeezed by the graph, and has no height at all while its tab is closed.
  new ResizeObserver(() => {
    followed = null;
    if (!isPointedAt) follow();
  }).observe(list);
  byId("promote").onclick = rearranging("promote", () => "the promotion", (move) => `Promoted the line with ${move}.`);
  byId("delete").onclick = rearranging("delete", (move) => `deleting ${move}`, (move) => `Deleted ${move} and what followed it.`);
}
