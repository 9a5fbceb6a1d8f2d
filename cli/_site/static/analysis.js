// The engine's figures for the position shown: from analysis, from a playing engine, or from the game's record.
import { byId, element } from "./dom.js";
import { announce, isAtEnd, now, position } from "./game.js";
import { reporting } from "./messages.js";
import { isThinking, thoughtAt } from "./opponent.js";
import { state } from "./saved.js";
import { follow, patiently } from "./server.js";

const SETTLING_MS = 120; // stepping through a game starts no search for the positions passed

let analysis = null; // of one position: its `name`, a `search` to abort, and the latest `thought`

/** Starts or stops the search to suit the position shown, and returns what it has found. */
function analysed() {
  const name = state.analysing && !state.editing ? `${now.view.at} ${now.view.fen}` : null;
  if (name !== (analysis?.name ?? null)) {
    analysis?.search.abort();
    const mine = (analysis = name && { name, search: new AbortController(), thought: {} });
    const request = position();
    const run = () => follow("analyse", request, mine.search.signal, (thought) => {
      mine.thought = thought;
      announce();
    });
    if (mine) setTimeout(reporting(() => patiently(run), false), SETTLING_MS);
  }
  return analysis?.thought;
}

export function drawAnalysis() {
  const { at, steps, evaluation } = now.view;
  const found = analysed();
  const thought = found ?? thoughtAt(at) ?? evaluation ?? thoughtAt(steps.previous) ?? {};
  byId("analysis").checked = state.analysing;
  byId("engine").classList.toggle("thinking", isThinking() && isAtEnd());
  byId("score").textContent = thought.score ?? "–";
  for (const name of ["depth", "nodes", "nps"]) byId(name).textContent = thought.depth ? thought[name].toLocaleString("en") : "–";
  const row = (title, ...first) => element("p", { title }, ...first, title);
  byId("line").classList.toggle("several", Boolean(found));
  byId("line").replaceChildren(...(found
    ? (thought.lines ?? []).map(({ score, line }) => (line ? row(line, element("b", {}, score)) : row("No move is left.")))
    : [row(thought.opening ? `${thought.line}, from the book` : thought.line ?? "")]));
  byId("score-bar").classList.toggle("flipped", state.game.flipped);
  byId("score-bar").classList.toggle("unknown", !thought.score);
  byId("score-bar").firstChild.style.height = `${100 * (thought.whiteShare ?? 0.5)}%`;
}

export function setUpAnalysis() {
  byId("analysis").onchange = reporting(({ target }) => {
    state.analysing = target.checked;
    announce();
  });
}
