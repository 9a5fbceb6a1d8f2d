import { glide, listen } from "./board.js";
import { byId, reporting, say } from "./dom.js";
import { drawEditor, edit, pieceMover, setUpEditor } from "./editor.js";
import { announce, isHuman, now, play, reconsider, replace, step, undo, watch } from "./game.js";
import { drawInspector, overlay, setUpInspector, squarePicker, wantsSquare } from "./inspector.js";
import { drawPanels } from "./panels.js";
import { setUpPlayers } from "./players.js";
import { state } from "./saved.js";
import { ask } from "./server.js";
import { drawSeats, drawTable, moveMaker } from "./table.js";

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
  const wasHeld = now.held;
  [tab, now.held] = [name, name === "editor"];
  say(null);
  if (now.held && !wasHeld) edit(now.view);
  announce();
  if (now.held !== wasHeld) await reconsider();
}

function connectButtons() {
  const toggling = (name, value, then) => reporting(() => {
    state[name] = value();
    return then();
  });
  for (const button of tabs) button.onclick = reporting(() => openTab(button.dataset.tab));
  for (const id of ["new-white", "new-black"]) byId(id).addEventListener("click", reporting(() => openTab("moves")));
  byId("theme").onclick = toggling("dark", () => !isDark(), announce);
  byId("flip").onclick = toggling("flipped", () => !state.flipped, announce);
  byId("pause").onclick = toggling("paused", () => !state.paused, reconsider);
  byId("step").onclick = reporting(step);
  byId("undo").onclick = reporting(undo);
  byId("resign").onclick = reporting(() => replace((game) => {
    const resigned = [now.view.toMove, "white", "black"].find(isHuman);
    return { ...game, resigned };
  }));
  byId("move-form").onsubmit = reporting(async () => {
    const text = byId("move").value;
    byId("move").value = "";
    if (text.trim()) await play(text, true);
  });
}

drawTheme();
systemDark.onchange = drawTheme;
await reporting(async () => {
  const settings = await ask("settings");
  setUpPlayers(settings);
  setUpEditor(() => openTab("moves"));
  setUpInspector(settings);
  watch(draw);
  await replace((game) => game).catch(async (error) => {
    await replace(() => ({ moves: [] }));
    say(`The saved game could not be read: ${error.message}`);
  });
  connectButtons();
})();
