// Advice for a real table: the person types or taps what has happened, and the table shows it with an opinion.

import { isCard, moveChip, typedName } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { field, gameForm } from "./form.js";
import { clearOpinion, showOpinion } from "./opinion.js";
import { ask, report } from "./server.js";
import { drawScene, offerAdvisers, openTable } from "./table.js";
import { sentence } from "./words.js";

const SETTLE_MS = 200; // typing must not queue a question for every letter
const LAST_ENTRY = /(\w+ of |bid |trump )?[^\s,]+[\s,]*$/;

const inputs = [...byId("typed").querySelectorAll("[data-typed]")];

const say = (textContent, className = "") => Object.assign(byId("typed-status"), { textContent, className });

export async function showAdvice(agents, signal) {
  const kept = JSON.parse(sessionStorage.getItem("advice")) ?? { choices: { options: {} }, seats: {}, texts: {} };
  const { choices, seats } = kept;
  let [form, timer, latest, target] = [null, null, null, byId("typed").elements.hand];
  signal.addEventListener("abort", () => clearTimeout(timer));

  function update() {
    const isNeeded = (name) => !form.needless.includes(name);
    kept.texts = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
    sessionStorage.setItem("advice", JSON.stringify(kept));
    const answers = Object.entries({ ...seats, ...kept.texts }).filter(([name]) => isNeeded(name));
    const position = (latest = { ...choices, ...Object.fromEntries(answers) });
    clearOpinion();
    if (byId("typed-status").className) say("Thinking…", "verdict");
    clearTimeout(timer);
    timer = setTimeout(() => show(position).catch((error) => report(error, update)), SETTLE_MS);
  }

  async function show(position) {
    const scene = await ask("advice/scene", position, signal);
    if (latest !== position) return;
    setUnfinished(Boolean(scene.problem));
    if (scene.problem) return say(sentence(scene.problem));
    drawScene(scene, (move) => enter(byId("typed").elements.moves, move));
    const mover = scene.seats[scene.to_move];
    if (scene.to_move !== scene.you)
      return say(mover ? `${mover.name} is next. Add the moves up to your turn.` : "The round is over.");
    say("Thinking…", "verdict");
    await showOpinion("advice", position, signal);
    if (latest === position) say(byId("verdict").textContent, "verdict");
  }

  function enter(input, move) {
    const before = input.name === "turned" ? "" : input.value.replace(/[\s,]+$/, "");
    input.value = [before, typedName(move)].filter(Boolean).join(", ");
    input.scrollTop = input.scrollHeight;
    update();
  }

  function aimAt(input) {
    target = input;
    for (const each of inputs) each.classList.toggle("target", each === input);
    const tab = (each) =>
      html(
        "button",
        { type: "button", "aria-pressed": String(each === input), onclick: () => aimAt(each) },
        each.dataset.typed,
      );
    fill(byId("targets"), inputs.filter((each) => each.dataset.typed && !each.closest("[hidden]")).map(tab));
    const key = (move) =>
      html("button", { type: "button", "aria-label": typedName(move), onclick: () => enter(target, move) }, moveChip(move));
    const others = [...form.other_moves, ...form.suitless].filter((move) => input.name === "moves" || isCard(move));
    fill(
      byId("picker"),
      form.suits.map((cards) => html("div", { class: "suit" }, cards.map(key))),
      html("div", { class: "others" }, others.map(key)),
    );
  }

  function drawSeats() {
    const count = form.num_players.value;
    const players = Array.from({ length: count }, (_, seat) => ({
      value: seat,
      words: seat ? `Player ${seat + 1}${{ 1: ", after you", [count - 1]: ", before you" }[seat] ?? ""}` : "You",
    }));
    if (!(seats.dealer < count)) seats.dealer = count - 1;
    if (!(seats.starter < count)) seats.starter = null;
    const seatField = (name, label, offered) =>
      !form.needless.includes(name) &&
      field(name, { label, value: seats[name], choices: offered }, (seat) => {
        seats[name] = seat;
        update();
      });
    fill(
      byId("typed-seats"),
      seatField("dealer", "Dealer", players),
      seatField("starter", "Who began", [{ value: null, words: "As the moves show" }, ...players]),
    );
  }

  function onForm(answer) {
    form = answer;
    for (const input of inputs) input.closest("label").hidden = form.needless.includes(input.name);
    offerAdvisers(agents, form.preset.value, form.agent);
    drawSeats();
    aimAt(target.closest("[hidden]") ? byId("typed").elements.hand : target);
    update();
  }

  for (const input of inputs) {
    input.value = kept.texts[input.name] ?? "";
    input.oninput = update;
    input.onfocus = () => input.dataset.typed && aimAt(input);
  }
  byId("typed").onsubmit = (event) => event.preventDefault();
  byId("adviser").onchange = update;
  byId("undo").onclick = () => {
    target.value = target.value.replace(LAST_ENTRY, "").replace(/[\s,]+$/, "");
    update();
  };
  byId("next-deal").onclick = () => {
    for (const input of inputs) if (input.dataset.typed) input.value = "";
    const { round } = byId("typed").elements;
    if (Number(round.value)) round.value = Number(round.value) + 1;
    Object.assign(seats, { dealer: (seats.dealer + 1) % form.num_players.value, starter: null });
    target = byId("typed").elements.hand;
    onForm(form);
  };

  // What was kept may no longer suit a server that has been started with other rules.
  await gameForm(byId("typed"), "advice/form", choices, onForm, signal).catch((error) => {
    if (error.isRefused) sessionStorage.removeItem("advice");
    throw error;
  });
  openTable("advice", {}, signal);
  setUnfinished(true);
}

/** There is no table to show until what is typed makes a position. */
function setUnfinished(isUnfinished) {
  byId("table").classList.toggle("unfinished", isUnfinished);
  byId("show-help").hidden = isUnfinished;
  document.title = byId("title").textContent = "Advice";
  byId("heading").textContent = "for a real table";
}
