// Runs a match, with a person in the near seat or with bots alone.

import { showCosts } from "./costs.js";
import { holdDock, setDetail } from "./dock.js";
import { byId, fill, html } from "./dom.js";
import { focusTheOnlyMove, moveKeys } from "./keys.js";
import { clearOpinion, showOpinion } from "./opinion.js";
import { pauseAfter } from "./pace.js";
import { DOUBLE_PRESS_MS, once, wait } from "./presses.js";
import { ask, clearReport, patiently, report, SLOW_START, tell } from "./server.js";
import { drawScene, offerAdvisers, openTable, setDrawer } from "./table.js";
import { narration } from "./words.js";

const BEHIND = "This tab was behind the table, so that press did nothing. It has now caught up.";
const CAUGHT_UP = "This tab was behind the table. It has now caught up.";
const RETRY_MS = 2000; // while the server does not answer

export async function showMatch(id, agents, signal) {
  const table = `matches/${id}`;
  let scene = await ask(`${table}/scene`, {}, signal);
  const isWatching = scene.you === null;
  let [timer, sending, isPaused, isStopped] = [null, null, false, false];
  signal.addEventListener("abort", () => clearTimeout(timer));

  /** One request at a time. The promise is settled once the table shows the answer, or the failure. */
  const send = (...request) => (sending ??= exchange(...request).finally(() => (sending = null)));

  /** `ifBehind` is what to tell the person if the table has moved on without this tab. */
  async function exchange(action, fields = {}, ifBehind = null) {
    clearTimeout(timer);
    clearOpinion();
    const answer = ask(`${table}/${action}`, { turn: scene.turn, ...fields }, signal).catch((error) => {
      if (!error.isStale) throw error;
      if (ifBehind) tell(ifBehind);
      return ask(`${table}/scene`, {}, signal); // another tab, or this one before a reload, has moved
    });
    try {
      scene = await patiently(answer, () => setDetail(`Still thinking. ${SLOW_START}`));
      isStopped = false;
      clearReport();
      draw();
    } catch (error) {
      if (!signal.aborted) stop(error, () => press(action, fields));
    }
  }

  /** The way on stays in the dock, since the notice may be dismissed. */
  function stop(error, retry) {
    if (!isStopped || !error.isUnanswered) report(error, retry); // once is enough for the timer's own tries
    if (!waitsForBots()) return setDetail(narration(scene)[1]);
    if (error.isUnanswered) timer = setTimeout(() => send("advance"), RETRY_MS);
    setDetail(`The table has stopped: ${error.message}`);
    const goOn = html("button", { class: "primary", onclick: retry }, "Go on");
    if (!isStopped) fill(byId("choices"), !error.isClosed && goOn);
    isStopped = true;
  }

  function press(action, fields) {
    tell(null);
    // A deal or a bot's move that was asked for has happened anyway.
    const shown = send(action, fields, action === "play" ? BEHIND : CAUGHT_UP);
    if (!isWatching) holdDock(shown.then(() => wait(DOUBLE_PRESS_MS)));
  }

  const waitsForBots = () =>
    isWatching ? !isPaused && scene.phase !== "over" : ![null, scene.you].includes(scene.to_move);

  function schedule() {
    clearTimeout(timer);
    if (waitsForBots()) timer = setTimeout(() => send("advance"), pauseAfter(scene));
  }

  /** It is about the position that the table shows once any move under way has arrived. */
  async function hint() {
    if (isWatching) setPaused(true);
    await sending;
    if (isWatching && scene.phase === "scored") await send("advance");
    if (scene.to_move === null || byId("hint").disabled) return;
    const catchUp = () => send("scene").then(() => tell(BEHIND));
    showOpinion(table, { turn: scene.turn }, signal, { onStale: catchUp });
  }

  function buttons() {
    if (scene.phase === "scored" && !isWatching)
      return [html("button", { class: "primary", onclick: () => press("advance") }, "Next round")];
    if (scene.phase !== "over") return [];
    return [
      !isWatching && html("button", { class: "narrow-only", onclick: () => setDrawer(true) }, "Your costliest moves"),
      html("a", { class: "button", href: `#match/${id}/0` }, "Step through this match"),
      html("a", { class: "button primary wide-only", href: "#" }, "New table"),
    ];
  }

  function play(move) {
    setDrawer(false);
    press("play", { move });
  }

  function draw() {
    drawScene(scene, play, buttons());
    byId("hint").disabled = isWatching ? scene.phase === "over" : scene.to_move !== scene.you;
    byId("download").disabled = scene.sheet.length === 0;
    byId("pause").disabled = byId("step").disabled = scene.phase === "over";
    warnIfUnsaved(scene.unsaved);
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
    press("advance");
  };
  byId("hint").onclick = hint;
  byId("adviser").onchange = () => byId("opinion").hidden || byId("hint").click();
  byId("pace").onchange = schedule;
  byId("download").onclick = once(() =>
    ask(`${table}/record`, {}, signal)
      .then(({ line }) => save(line, scene.title))
      .catch(report),
  );

  const keys = { ...moveKeys(signal), h: () => byId("hint").click() };
  offerAdvisers(agents, scene.title, scene.adviser);
  openTable(isWatching ? "watch" : "play", keys, signal);
  holdDock(wait(DOUBLE_PRESS_MS)); // the press that opened the table may be doubled too
  setPaused(sessionStorage.getItem(`paused ${id}`) === "true");
  draw();
}

/** The warning cannot be dismissed, and goes when a move has been saved again. */
function warnIfUnsaved(cause) {
  const warning = cause ? `This match is not being saved: ${cause}.` : "";
  if (byId("unsaved").textContent !== warning) byId("unsaved").textContent = warning; // or it is read out at each move
  byId("unsaved").hidden = !cause;
}

function save(line, title) {
  const href = URL.createObjectURL(new Blob([line, "\n"], { type: "application/jsonl" }));
  html("a", { href, download: `${title.toLowerCase().replaceAll(" ", "-")}.jsonl` }).click();
  URL.revokeObjectURL(href);
}
