// Runs a match, with a person in the near seat or with bots alone.

import { setDetail } from "./dock.js";
import { byId, html } from "./dom.js";
import { showOpinion } from "./opinion.js";
import { pauseAfter } from "./pace.js";
import { openReview } from "./review.js";
import { ask, clearReport, patiently, report, SLOW_START } from "./server.js";
import { drawScene, openTable } from "./table.js";

let usesKeyboard = false;
addEventListener("pointerdown", () => (usesKeyboard = false));
addEventListener("keydown", (event) => {
  usesKeyboard = true;
  if (event.repeat && event.key === "Enter") event.preventDefault(); // held down, it would play out the hand
});

export async function showMatch(id, agents, signal) {
  const table = `matches/${id}`;
  let scene = await ask(`${table}/scene`, {}, signal);
  const isWatching = scene.you === null;
  let [timer, isSending, isPaused] = [null, false, false];
  signal.addEventListener("abort", () => clearTimeout(timer));

  async function send(action, fields = {}) {
    if (isSending) return;
    isSending = true;
    clearTimeout(timer);
    const asked = scene;
    const onSlow = () => setDetail(`Still thinking. ${SLOW_START}`);
    try {
      const answer = ask(`${table}/${action}`, { turn: asked.turn, ...fields }, signal).catch((error) => {
        if (!error.isStale) throw error;
        return ask(`${table}/scene`, {}, signal); // another tab, or this one before a reload, has moved
      });
      scene = await patiently(answer, onSlow);
      clearReport();
      draw();
    } catch (error) {
      report(error, () => send(action, fields));
    } finally {
      isSending = false;
    }
  }

  const advance = () => send("advance");

  function schedule() {
    clearTimeout(timer);
    const isForBots = isWatching ? !isPaused && scene.phase !== "over" : ![null, scene.you].includes(scene.to_move);
    if (isForBots) timer = setTimeout(advance, pauseAfter(scene));
  }

  function buttons() {
    if (scene.phase === "scored" && !isWatching)
      return [html("button", { class: "primary", onclick: advance }, "Next round")];
    if (scene.phase !== "over") return [];
    const review = () =>
      recordLine()
        .then((line) => openReview(line, signal))
        .catch(report);
    return [
      html("a", { class: "button primary", href: "#" }, "New table"),
      html("button", { onclick: review }, "Step through this match"),
    ];
  }

  function draw() {
    drawScene(scene, (move) => send("play", { move }), buttons());
    byId("hint").disabled = isWatching ? scene.to_move === null : scene.to_move !== scene.you;
    byId("download").disabled = scene.sheet.length === 0;
    byId("pause").disabled = byId("step").disabled = scene.phase === "over";
    // Redrawing drops the focus; one that is on a tool is left there.
    if (usesKeyboard && document.activeElement === document.body) {
      byId("dock").querySelector(".legal, .primary")?.focus({ preventScroll: true });
    }
    schedule();
  }

  function setPaused(paused) {
    isPaused = paused;
    byId("pause").textContent = paused ? "Resume" : "Pause";
    byId("table").toggleAttribute("data-paused", paused);
    schedule();
  }

  const recordLine = async () => (await ask(`${table}/record`, {}, signal)).line;

  byId("pause").onclick = () => setPaused(!isPaused);
  byId("step").onclick = () => {
    setPaused(true);
    advance();
  };
  byId("hint").onclick = async () => {
    if (isWatching) setPaused(true);
    await showOpinion(table, scene, signal);
    byId("opinion").scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  byId("adviser").onchange = () => byId("opinion").hidden || byId("hint").click();
  byId("pace").onchange = schedule;
  byId("download").onclick = () =>
    recordLine()
      .then((line) => save(line, scene.title))
      .catch(report);

  openTable(isWatching ? "watch" : "play", agents, moveKeys(), signal);
  setPaused(false);
  draw();
}

function moveKeys() {
  const focusAlong = (steps) => () => {
    const moves = [...byId("dock").querySelectorAll("button, a")];
    const index = moves.indexOf(document.activeElement);
    moves.at(index < 0 ? 0 : (index + steps) % moves.length)?.focus();
  };
  const focusBid = (bid) => () => byId("dock").querySelector(`[data-move="bid ${bid}"]`)?.focus();
  const digits = Array.from({ length: 10 }, (_, bid) => [bid, focusBid(bid)]);
  return {
    ArrowLeft: focusAlong(-1),
    ArrowRight: focusAlong(1),
    h: () => byId("hint").click(),
    ...Object.fromEntries(digits),
  };
}

function save(line, title) {
  const href = URL.createObjectURL(new Blob([line, "\n"], { type: "application/jsonl" }));
  html("a", { href, download: `${title.toLowerCase().replaceAll(" ", "-")}.jsonl` }).click();
  URL.revokeObjectURL(href);
}
