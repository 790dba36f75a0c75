// Advice for a real table: the person types or taps what has happened, and the table shows it with an opinion.

import { isCard, isSuitless, moveChip, typedName } from "./cards.js";
import { holdDock } from "./dock.js";
import { byId, fill, html } from "./dom.js";
import { field, gameForm, partnersIn } from "./form.js";
import { clearOpinion, showOpinion } from "./opinion.js";
import { DOUBLE_PRESS_MS, once, wait } from "./presses.js";
import { ask, clearReport, patiently, report, SLOW_START } from "./server.js";
import { drawScene, offerAdvisers, openTable } from "./table.js";
import { sentence } from "./words.js";

const SETTLE_MS = 200; // typing must not queue a question for every letter
const DEALS_KEPT = 50; // for Undo

const boxes = byId("typed").elements;
const inputs = [...byId("typed").querySelectorAll("[data-typed]")];
const cardBoxes = inputs.filter((input) => input.dataset.typed);

const isBlank = (input) => input.value.trim() === "";

export async function showAdvice(agents, signal) {
  const fresh = { choices: { options: {} }, seats: {}, texts: {}, largestHand: null, earlierDeals: [] };
  const kept = { ...fresh, ...JSON.parse(sessionStorage.getItem("advice")) };
  const { choices, seats } = kept;
  let [form, latest, hasFailed] = [null, null, false];
  let news = ""; // about the last deal. It stays until the next one is begun
  let refusal = ""; // of Next deal, until the next edit
  let edited = Promise.resolve(); // some edits ask the server, and the next tap must come after them

  const isNeeded = (name) => !form.needless.includes(name);
  const aimed = () => boxes[kept.aim];
  const keep = () => sessionStorage.setItem("advice", JSON.stringify(kept));
  const edit = (change) => (edited = edited.then(change).then(update).catch(report));
  const isUnbegun = () => cardBoxes.every((input) => !isNeeded(input.name) || isBlank(input));
  const say = (text, className = "") =>
    Object.assign(byId("typed-status"), { textContent: `${refusal || news} ${text}`.trim(), className });

  function typedPosition() {
    const answers = Object.entries({ ...seats, ...kept.texts }).filter(([name]) => isNeeded(name));
    return { ...choices, ...Object.fromEntries(answers), largest_hand: kept.largestHand };
  }

  function update(newRefusal = "") {
    refusal = newRefusal;
    if (!isUnbegun()) news = "";
    kept.texts = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
    keep();
    const position = (latest = typedPosition());
    clearOpinion();
    say("Thinking…", byId("typed-status").className);
    show(position).catch((error) => {
      hasFailed = true;
      report(error, update);
      if (!signal.aborted && latest === position) showProblem(error.message);
    });
  }

  async function show(position) {
    const asked = wait(SETTLE_MS).then(() => latest === position && ask("advice/scene", position, signal));
    const onSlow = () => latest === position && say(`Still thinking. ${SLOW_START}`);
    const scene = await holdDock(patiently(asked, onSlow)); // until then its moves are those of another position
    if (latest !== position) return;
    if (hasFailed) clearReport();
    hasFailed = false;
    if (scene.problem) return showProblem(scene.problem);
    setUnfinished(false);
    drawScene(scene, moveOnTheTable);
    const mover = scene.seats[scene.to_move];
    if (!mover) return say(scene.phase === "over" ? "The match is over." : "The round is over.");
    if (scene.to_move !== scene.you) return say(`${mover.name} is next. Add the moves up to your turn.`);
    say("Thinking…", "verdict");
    await showOpinion("advice", position, signal);
    if (latest === position) say(byId("verdict").textContent, "verdict");
  }

  function showProblem(problem) {
    setUnfinished(true);
    say(sentence(problem));
  }

  function moveOnTheTable(move) {
    holdDock(enter(boxes.moves, move).then(() => wait(DOUBLE_PRESS_MS)));
  }

  /** Every press counts, since bids, passes and wizards do repeat. A card cannot, so there a second press is a slip. */
  function enter(input, move) {
    aimAt(input);
    return edit(() => {
      const before = input.name === "turned" ? "" : input.value.replace(/[\s,]+$/, "");
      if (isCard(move) && !isSuitless(move) && before.split(", ").at(-1) === typedName(move)) return;
      input.value = [before, typedName(move)].filter(Boolean).join(", ");
      input.scrollTop = input.scrollHeight;
    });
  }

  async function undo(input) {
    if (isUnbegun() && kept.earlierDeals.length > 0) return layOut(kept.earlierDeals.pop());
    const typed = input.value;
    const { text } = await ask("advice/undo", { ...choices, text: typed }, signal);
    if (input.value === typed) input.value = text;
  }

  /** Returns its refusal, if the deal stays. */
  async function nextDeal() {
    const { texts, largestHand, aim } = kept;
    const position = typedPosition();
    const next = await ask("advice/next-deal", position, signal);
    if (JSON.stringify(position) !== JSON.stringify(typedPosition())) return "You typed on, so this deal stays.";
    // Once a deal is begun, the status names the problem itself.
    if (next.problem) return isUnbegun() ? sentence(next.problem) : "This deal stays, since it cannot be read.";
    kept.earlierDeals = [...kept.earlierDeals, { texts, largestHand, aim, ...seats }].slice(-DEALS_KEPT);
    layOut({
      texts: { round: next.round, scores: next.scores },
      largestHand: next.largest_hand,
      aim: "hand",
      dealer: (seats.dealer + 1) % form.num_players.value,
      starter: null,
    });
    news = next.news;
  }

  function layOut({ texts, largestHand, aim, dealer, starter }) {
    for (const input of inputs) input.value = texts[input.name] ?? "";
    Object.assign(seats, { dealer, starter });
    [kept.largestHand, news] = [largestHand, ""];
    drawSeats();
    aimAt(boxes[isNeeded(aim) ? aim : "hand"]);
  }

  function aimAt(input) {
    kept.aim = input.name;
    keep();
    for (const each of inputs) each.classList.toggle("target", each === input);
    for (const tab of byId("targets").children) tab.ariaPressed = tab.value === input.name;
  }

  /** It is the same whatever the aim, so that nothing moves. A bid or a pass can go only to the moves. */
  function drawPicker() {
    const tab = (input) =>
      html("button", { type: "button", value: input.name, onclick: () => aimAt(input) }, input.dataset.typed);
    const key = (move) =>
      html(
        "button",
        {
          type: "button",
          "aria-label": typedName(move),
          onclick: () => enter(isCard(move) ? aimed() : boxes.moves, move),
        },
        moveChip(move),
      );
    fill(byId("targets"), cardBoxes.filter((input) => isNeeded(input.name)).map(tab));
    fill(
      byId("picker"),
      form.suits.map((cards) => html("div", { class: "suit" }, cards.map(key))),
      html("div", { class: "others" }, [...form.suitless, ...form.other_moves].map(key)),
    );
  }

  function drawSeats() {
    const count = form.num_players.value;
    const wordsFor = (seat) => {
      const place = { 1: ", after you", [count - 1]: ", before you" }[seat] ?? "";
      return `Player ${seat + 1}${partnersIn(form).includes(seat) ? ", your partner" : ""}${place}`;
    };
    const players = Array.from({ length: count }, (_, seat) => ({ value: seat, words: seat ? wordsFor(seat) : "You" }));
    if (!(seats.dealer < count)) seats.dealer = count - 1;
    if (!(seats.starter < count)) seats.starter = null;
    const seatField = (name, label, offered) =>
      isNeeded(name) &&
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
    const isChanged = (name) => form && form[name].value !== answer[name].value;
    if (["preset", "num_players", "length"].some(isChanged)) kept.largestHand = null;
    form = answer;
    for (const input of inputs) input.closest("label").hidden = !isNeeded(input.name);
    offerAdvisers(agents, form.preset.value, form.agent);
    drawSeats();
    drawPicker();
    aimAt(kept.aim && isNeeded(kept.aim) ? aimed() : boxes.hand);
    update();
  }

  for (const input of inputs) {
    input.value = kept.texts[input.name] ?? "";
    input.oninput = () => update();
    input.onfocus = () => input.dataset.typed && aimAt(input);
  }
  byId("typed").onsubmit = (event) => event.preventDefault();
  byId("adviser").onchange = () => update();
  byId("undo").onclick = () => edit(undo.bind(null, aimed()));
  byId("next-deal").onclick = once(() => edit(nextDeal));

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
