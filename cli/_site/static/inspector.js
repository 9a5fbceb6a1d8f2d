// Bitboards laid over the board, and perft divide.
import { byId, copy, element } from "./dom.js";
import { announce, now, position } from "./game.js";
import { reporting, tell } from "./messages.js";
import { ask, follow } from "./server.js";

const ONE_PIECE = "one piece's attacks";
const choice = byId("overlay");
let square = "a1";
let inspected = null; // the position and square that `bitboards` are for
let bitboards = {};
let count = null;

export const wantsSquare = () => choice.value === ONE_PIECE;
export const overlay = () => bitboards[choice.value]?.squares;

export const squarePicker = {
  press: () => false,
  tap(tapped) {
    square = tapped;
    announce();
  },
};

const refresh = reporting(async () => {
  const asked = inspected;
  const answer = await ask("bitboards", { ...position(), square });
  if (asked !== inspected) return;
  bitboards = answer;
  if (!choice.length) choice.append(...Object.keys(answer).map((name) => element("option", {}, name)));
  announce();
}, false);

function showCount(summary, rows = [], total = 0) {
  const text = `${rows.map(([uci, , leaves]) => `${uci}: ${leaves}\n`).join("")}\nNodes searched: ${total}\n`;
  byId("copy-divide").disabled = !rows.length;
  byId("copy-divide").onclick = reporting(() => copy(text).then(() => tell("Copied the counts.")));
  byId("divide-total").textContent = summary;
  byId("divide").replaceChildren(...rows.map(([uci, san, leaves]) => (
    element("div", { title: san }, element("span", {}, uci), leaves.toLocaleString("en"))
  )));
}

export function drawInspector() {
  if (inspected?.fen !== now.view.fen) {
    count?.abort();
    showCount("");
  }
  if (inspected?.fen !== now.view.fen || inspected.square !== square) {
    inspected = { fen: now.view.fen, square };
    refresh();
  }
  byId("overlay-hint").hidden = !wantsSquare();
  for (const base of ["hex", "decimal"]) byId(base).textContent = bitboards[choice.value]?.[base] ?? "";
}

export function setUpInspector({ perftDepth }) {
  choice.onchange = () => announce();
  byId("divide-depth").max = perftDepth;
  byId("divide-form").onsubmit = reporting(async () => {
    count?.abort();
    count = new AbortController();
    showCount("Counting…");
    const request = { ...position(), depth: byId("divide-depth").valueAsNumber };
    const { rows, total, seconds } = await follow("divide", request, count.signal).catch((error) => {
      if (error.name !== "AbortError") showCount("");
      throw error;
    });
    showCount(`${total.toLocaleString("en")} leaves in ${seconds.toFixed(3)} s`, rows, total);
  });
}
