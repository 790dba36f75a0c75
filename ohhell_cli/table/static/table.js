// What playing, watching and reviewing share: drawing a scene, the dialogs and the keys.

import { card } from "./cards.js";
import { drawDock } from "./dock.js";
import { byId, fill, html } from "./dom.js";
import { drawFelt } from "./felt.js";
import { clearOpinion } from "./opinion.js";
import { drawSheet } from "./sheet.js";
import { counted } from "./words.js";

const KEYS = {
  play: "Left and right arrows pick a move, and Enter makes it. A digit picks that bid. H asks for a hint, and L shows the last trick.",
  watch: "H pauses and asks for a hint, and L shows the last trick.",
  review: "Left and right arrows go a move back or on, and Page Up and Page Down a round. L shows the last trick.",
};

/** `mode` is play, watch or review, and `keys` maps a key's name to what it does. */
export function openTable(mode, agents, keys, signal) {
  byId("table").className = mode;
  for (const tool of document.querySelectorAll("[data-mode]")) tool.hidden = !tool.dataset.mode.includes(mode);
  const adviser = byId("adviser");
  if (!adviser.value) {
    fill(
      adviser,
      agents.labels.map((label) => html("option", { value: label }, label)),
    );
    const remembered = sessionStorage.getItem("adviser");
    adviser.value = agents.labels.includes(remembered) ? remembered : agents.default;
    adviser.addEventListener("change", () => sessionStorage.setItem("adviser", adviser.value));
  }
  const actions = { l: () => byId("show-last-trick").click(), ...keys };
  const onKey = (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isForOthers = event.ctrlKey || event.metaKey || event.altKey || event.target.closest("select, input, dialog");
    if (!action || isForOthers) return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", onKey, { signal });
  byId("table").hidden = byId("show-help").hidden = false;
}

export function drawScene(scene, onMove, buttons) {
  document.title = byId("title").textContent = scene.title;
  byId("heading").textContent = scene.heading + (scene.hand_size ? ` · ${counted(scene.hand_size, "card")}` : "");
  clearOpinion();
  drawFelt(scene);
  drawDock(scene, onMove, buttons);
  drawSheet(scene);

  const lastTrick = byId("show-last-trick");
  lastTrick.hidden = scene.family !== "tricks";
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
      html("p", { class: "muted" }, KEYS[byId("table").className]),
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
