// Runs a match, with a person in the near seat or with bots alone.

import { showCosts } from "./costs.js";
import { holdPresses, setDetail } from "./dock.js";
import { byId, html } from "./dom.js";
import { focusTheOnlyMove, moveKeys } from "./keys.js";
import { showOpinion } from "./opinion.js";
import { pauseAfter } from "./pace.js";
import { ask, clearReport, patiently, report, SLOW_START, tell } from "./server.js";
import { drawScene, offerAdvisers, openTable, setDrawer } from "./table.js";

const BEHIND = "This tab was behind the table, so that press did nothing. It has now caught up.";

export async function showMatch(id, agents, signal) {
  const table = `matches/${id}`;
  let scene = await ask(`${table}/scene`, {}, signal);
  const isWatching = scene.you === null;
  let [timer, isSending, isPaused, unsaved] = [null, false, false, null];
  signal.addEventListener("abort", () => clearTimeout(timer));

  /** `isPressed` says that the person asked for it, and not the timer. */
  async function send(action, fields = {}, isPressed = true) {
    if (isSending) return;
    isSending = true;
    clearTimeout(timer);
    if (isPressed) tell(null);
    const onSlow = () => setDetail(`Still thinking. ${SLOW_START}`);
    try {
      const answer = ask(`${table}/${action}`, { turn: scene.turn, ...fields }, signal).catch((error) => {
        if (!error.isStale) throw error;
        if (isPressed) tell(BEHIND);
        return ask(`${table}/scene`, {}, signal); // another tab, or this one before a reload, has moved
      });
      scene = await patiently(answer, onSlow);
      clearReport();
      if (isPressed && !isWatching) holdPresses();
      draw();
    } catch (error) {
      report(error, () => send(action, fields, isPressed));
    } finally {
      isSending = false;
    }
  }

  function schedule() {
    clearTimeout(timer);
    const isForBots = isWatching ? !isPaused && scene.phase !== "over" : ![null, scene.you].includes(scene.to_move);
    if (isForBots) timer = setTimeout(() => send("advance", {}, false), pauseAfter(scene));
  }

  function buttons() {
    if (scene.phase === "scored" && !isWatching)
      return [html("button", { class: "primary", onclick: () => send("advance") }, "Next round")];
    if (scene.phase !== "over") return [];
    return [
      !isWatching && html("button", { class: "narrow-only", onclick: () => setDrawer(true) }, "Your costliest moves"),
      html("a", { class: "button", href: `#match/${id}/0` }, "Step through this match"),
      html("a", { class: "button primary wide-only", href: "#" }, "New table"),
    ];
  }

  function play(move) {
    setDrawer(false);
    send("play", { move });
  }

  function draw() {
    drawScene(scene, play, buttons());
    byId("hint").disabled = isWatching ? scene.to_move === null : scene.to_move !== scene.you;
    byId("download").disabled = scene.sheet.length === 0;
    byId("pause").disabled = byId("step").disabled = scene.phase === "over";
    if (scene.unsaved !== unsaved) tell(scene.unsaved && `This match is not being saved: ${scene.unsaved}.`);
    unsaved = scene.unsaved;
    if (scene.phase === "over" && !isWatching) showCosts(id, signal);
    focusTheOnlyMove();
    schedule();
  }

  function setPaused(paused) {
    isPaused = paused;
    sessionStorage.setItem(`paused ${id}`, paused);
    byId("pause").textContent = paused ? "Resume" : "Pause";
    byId("table").toggleAttribute("data-paused", paused);
    schedule();
  }

  byId("pause").onclick = () => setPaused(!isPaused);
  byId("step").onclick = () => {
    setPaused(true);
    send("advance");
  };
  byId("hint").onclick = () => {
    if (isWatching) setPaused(true);
    const catchUp = () => send("scene").then(() => tell(BEHIND));
    showOpinion(table, { turn: scene.turn }, signal, { onStale: catchUp });
  };
  byId("adviser").onchange = () => byId("opinion").hidden || byId("hint").click();
  byId("pace").onchange = schedule;
  byId("download").onclick = () =>
    ask(`${table}/record`, {}, signal)
      .then(({ line }) => save(line, scene.title))
      .catch(report);

  const keys = { ...moveKeys(signal), h: () => byId("hint").click() };
  offerAdvisers(agents, scene.title, scene.adviser);
  openTable(isWatching ? "watch" : "play", keys, signal);
  holdPresses(); // the press that opened the table may be doubled too
  setPaused(sessionStorage.getItem(`paused ${id}`) === "true");
  draw();
}

function save(line, title) {
  const href = URL.createObjectURL(new Blob([line, "\n"], { type: "application/jsonl" }));
  html("a", { href, download: `${title.toLowerCase().replaceAll(" ", "-")}.jsonl` }).click();
  URL.revokeObjectURL(href);
}
