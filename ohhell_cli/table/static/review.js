// Steps through a record, with the adviser's opinion of every move.

import { costWords, showCosts } from "./costs.js";
import { setDetail } from "./dock.js";
import { byId } from "./dom.js";
import { showOpinion } from "./opinion.js";
import { ask, clearReport, report } from "./server.js";
import { drawScene, offerAdvisers, openTable } from "./table.js";

const SETTLE_MS = 150; // holding an arrow key down must not queue a question for every move passed
const UNFINISHED = "The record stops here, with the match unfinished.";

export async function openReview(line, signal) {
  location.hash = `review/${(await ask("reviews", line, signal)).id}`;
}

export const showReview = (id, firstTurn, agents, signal) =>
  stepThrough(`reviews/${id}`, `review/${id}`, firstTurn, agents, signal, () => {});

/** A finished match of this server's. If you played in it, your costliest moves stay beside the table. */
export async function showOwnReview(id, firstTurn, agents, signal) {
  const { you } = await ask(`matches/${id}/scene`, {}, signal);
  let [costs, turn] = [[], firstTurn];
  function markCost(scene = { turn }) {
    turn = scene.turn;
    const costly = costs.find((each) => each.turn === turn);
    if (costly) setDetail(costWords(costly));
    for (const link of byId("costs").querySelectorAll("a")) link.ariaCurrent = Number(link.dataset.turn) === turn;
  }
  await stepThrough(`matches/${id}/review`, `match/${id}`, firstTurn, agents, signal, markCost);
  if (you === null) return;
  showCosts(id, signal).then((moves) => {
    costs = moves;
    markCost();
  });
}

/** `table` is its path on the server, and `address` the page's. */
async function stepThrough(table, address, firstTurn, agents, signal, onDraw) {
  let scene = await ask(`${table}/scene`, { turn: firstTurn }, signal);
  let [wanted, timer] = [firstTurn, null];
  signal.addEventListener("abort", () => clearTimeout(timer));

  async function goTo(turn) {
    wanted = Math.max(0, Math.min(turn, scene.last_turn));
    try {
      const answer = await ask(`${table}/scene`, { turn: wanted }, signal);
      if (answer.turn !== wanted) return;
      scene = answer;
      clearReport();
      draw();
    } catch (error) {
      wanted = scene.turn;
      report(error, () => goTo(turn));
    }
  }

  function draw() {
    drawScene(scene);
    if (scene.next_move) document.querySelector(`[data-move="${scene.next_move}"]`)?.classList.add("next");
    if (scene.turn === scene.last_turn && scene.phase !== "over") setDetail(UNFINISHED);
    Object.assign(byId("scrubber"), { max: scene.last_turn, value: scene.turn });
    byId("back").disabled = byId("round-back").disabled = scene.turn === 0;
    byId("forward").disabled = byId("round-forward").disabled = scene.turn === scene.last_turn;
    advise();
    onDraw(scene);
    history.replaceState(null, "", `#${address}/${scene.turn}`);
  }

  function advise() {
    clearTimeout(timer);
    const { turn, next_move: played } = scene;
    if (scene.to_move !== null) timer = setTimeout(() => showOpinion(table, { turn }, signal, { played }), SETTLE_MS);
  }

  const keys = {
    ArrowLeft: (byId("back").onclick = () => goTo(wanted - 1)),
    ArrowRight: (byId("forward").onclick = () => goTo(wanted + 1)),
    PageUp: (byId("round-back").onclick = () => goTo(scene.round_starts.findLast((start) => start < wanted) ?? 0)),
    PageDown: (byId("round-forward").onclick = () =>
      goTo(scene.round_starts.find((start) => start > wanted) ?? Infinity)),
  };
  byId("scrubber").oninput = (event) => goTo(event.target.valueAsNumber);
  byId("adviser").onchange = advise;

  offerAdvisers(agents, scene.title, scene.adviser);
  openTable("review", keys, signal);
  draw();
}
