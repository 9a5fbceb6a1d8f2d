import { setUpAnalysis } from "./analysis.js";
import { glide, listen } from "./board.js";
import { byId, reporting, say } from "./dom.js";
import { drawEditor, edit, pieceMover, setUpEditor } from "./editor.js";
import { drawExchange } from "./exchange.js";
import { amend, announce, isHuman, now, play, reconsider, step, undo, watch } from "./game.js";
import { drawInspector, overlay, setUpInspector, squarePicker, wantsSquare } from "./inspector.js";
import { drawPanels } from "./panels.js";
import { setUpPlayers } from "./players.js";
import { shelve, state } from "./saved.js";
import { ask, Refusal } from "./server.js";
import { drawSeats, drawTable, moveMaker } from "./table.js";

const RETRY_MS = 1000;
const tabs = document.querySelectorAll("[data-tab]");
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const mover = moveMaker(() => announce());
let tab = "moves";

const isDark = () => state.dark ?? systemDark.matches;
const drawTheme = () => document.documentElement.classList.toggle("dark", isDark());

function draw(move) {
  drawTheme();
  for (const button of tabs) {
    button.setAttribute("aria-selected", button.dataset.tab === tab);
    byId(`${button.dataset.tab}-panel`).hidden = button.dataset.tab !== tab;
  }
  drawPanels();
  drawExchange();
  drawSeats();
  byId("play-card").hidden = byId("engine").hidden = tab === "editor";
  if (tab === "editor") {
    listen(pieceMover);
    drawEditor();
    return;
  }
  if (tab === "bitboards") drawInspector();
  listen(tab === "bitboards" && wantsSquare() ? squarePicker : mover);
  drawTable(tab === "bitboards" ? overlay() : []);
  if (move) glide(move.from, move.to);
}

async function openTab(name) {
  const wasEditing = tab === "editor";
  [tab, state.editing] = [name, name === "editor"];
  if (state.editing && !wasEditing) edit();
  announce();
  if (state.editing !== wasEditing) await reconsider();
}

function connectButtons() {
  const toggling = (name, value, then) => reporting(() => {
    state[name] = value();
    return then();
  });
  for (const button of tabs) button.onclick = reporting(() => openTab(button.dataset.tab));
  byId("theme").onclick = toggling("dark", () => !isDark(), announce);
  byId("flip").onclick = toggling("flipped", () => !state.flipped, announce);
  byId("pause").onclick = toggling("paused", () => !state.paused, reconsider);
  byId("step").onclick = reporting(step);
  byId("undo").onclick = reporting(undo);
  byId("resign").onclick = reporting(() => amend(() => (
    { game: { ...state.game, resigned: [now.view.toMove, "white", "black"].find(isHuman) } }
  )));
  byId("move-form").onsubmit = reporting(async () => {
    const text = byId("move").value;
    byId("move").value = "";
    if (text.trim()) await play({ move: text }, true);
  });
}

/** A request that merely fails must not cost the saved game, so it is made again. */
async function patiently(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      say(error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      say(null);
    }
  }
}

drawTheme();
systemDark.onchange = drawTheme;
await reporting(async () => {
  const settings = await patiently(() => ask("settings"));
  const showMoves = () => openTab("moves");
  await patiently(() => amend(() => ({}))).catch(async (error) => {
    shelve(state);
    await patiently(() => amend(() => ({ game: { moves: [] } })));
    say(`The saved game could not be read: ${error.message}`);
  });
  setUpPlayers(settings, showMoves);
  setUpEditor(showMoves);
  setUpAnalysis(showMoves);
  setUpInspector(settings);
  watch(draw);
  await openTab(state.editing ? "editor" : "moves");
  connectButtons();
})();
