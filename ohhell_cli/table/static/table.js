// What playing, watching and reviewing share: drawing a scene, the dialogs and the keys.

import { card } from "./cards.js";
import { drawDock } from "./dock.js";
import { byId, fill, html } from "./dom.js";
import { drawFelt } from "./felt.js";
import { fitTable } from "./fit.js";
import { listenForKeys } from "./keys.js";
import { clearOpinion } from "./opinion.js";
import { drawSheet } from "./sheet.js";
import { counted } from "./words.js";

let mode;

/** `newMode` is play, watch, review or advice, and `keys` maps a key's name to what it does. */
export function openTable(newMode, keys, signal) {
  byId("table").className = mode = newMode;
  byId("table").removeAttribute("data-paused");
  for (const tool of document.querySelectorAll("[data-mode]")) tool.hidden = !tool.dataset.mode.includes(mode);
  byId("costs").hidden = byId("unsaved").hidden = true;
  setDrawer(false);
  listenForKeys({ l: () => byId("show-last-trick").click(), ...keys }, signal);
  byId("table").hidden = byId("show-help").hidden = false;
}

/** The tab remembers the adviser for each game, since one may not suit another. */
export function offerAdvisers(agents, game, usual) {
  const [adviser, key] = [byId("adviser"), `adviser ${game}`];
  fill(
    adviser,
    agents.labels.map((label) => html("option", { value: label }, label)),
  );
  adviser.value = agents.labels.includes(sessionStorage.getItem(key)) ? sessionStorage.getItem(key) : usual;
  adviser.oninput = () => sessionStorage.setItem(key, adviser.value);
}

/** On a narrow screen, what stands beside the felt is laid over it on request. */
export function setDrawer(isOpen) {
  byId("table").classList.toggle("drawer-open", isOpen);
  byId("more").ariaExpanded = isOpen;
  byId("more").textContent = isOpen ? "Table" : "More";
}

byId("more").onclick = () => setDrawer(byId("more").ariaExpanded !== "true");

function keysFor({ layout }) {
  const isTricks = layout === "tricks";
  const keys = {
    play: [
      "Left and right arrows pick a move, and Enter makes it.",
      isTricks && "A number picks that bid.",
      "H asks for a hint.",
    ],
    watch: ["H pauses and asks for a hint."],
    review: ["Left and right arrows go a move back or on, and Page Up and Page Down a round."],
  }[mode];
  return keys && [...keys, isTricks && "L shows the last trick."].filter(Boolean).join(" ");
}

export function drawScene(scene, onMove, buttons) {
  document.title = byId("title").textContent = scene.title;
  byId("heading").textContent = scene.heading + (scene.hand_size ? ` · ${counted(scene.hand_size, "card")}` : "");
  clearOpinion();
  drawFelt(byId("felt"), scene);
  drawDock(scene, onMove, buttons);
  fitTable(scene);
  drawSheet(scene);

  const lastTrick = byId("show-last-trick");
  lastTrick.hidden = scene.layout !== "tricks";
  lastTrick.disabled = !scene.last_trick?.length;
  lastTrick.onclick = () => showDialog(`${scene.seats[scene.leader].name} took the last trick`, lastTrickOf(scene));
  byId("show-help").onclick = () =>
    showDialog(
      scene.title,
      html(
        "ul",
        {},
        scene.about.map((line) => html("li", {}, line)),
      ),
      html("p", { class: "muted keys" }, keysFor(scene)),
    );
}

function lastTrickOf({ last_trick: plays, seats, leader }) {
  const figure = (play) =>
    html(
      "figure",
      { class: play.seat === leader && "winner" },
      card(play.card),
      html("figcaption", {}, seats[play.seat].name),
    );
  return html("div", { id: "last-trick" }, plays.map(figure));
}

function showDialog(title, ...content) {
  byId("dialog-title").textContent = title;
  fill(byId("dialog-body"), content);
  byId("dialog").showModal();
}
