// The fields that choose a game and its house rules. The server works out what follows from each choice.

import { fill, html, refill } from "./dom.js";
import { ask, clearReport, report } from "./server.js";

const FORMULA_HELP =
  "It may use “bid”, “tricks” (those taken), “off” (their difference) and “hand_size”.";

const isSwitch = ([, rule]) => rule.choices.length === 0;

/**
 * Draws into `element`, a form, and calls `onDraw` with each answer. `choices` is changed in place.
 * Returns a function that waits for every choice's answer, and tells whether the rules are as the form shows them.
 */
export async function gameForm(element, path, choices, onDraw, signal) {
  let form = await ask(path, choices, signal);
  let settled = Promise.resolve(); // each choice builds on the answer to the one before
  let draft = null; // a formula that is typed and not yet accepted. It stays, to be corrected
  let lastOffered = null;
  const part = (name) => element.querySelector(`.${name}`);

  /** A choice that the server refuses is taken back. */
  function choose(change, onAccepted) {
    settled = settled.then(async () => {
      const changed = { ...choices, ...change() };
      try {
        form = await ask(path, changed, signal);
        Object.assign(choices, changed);
        keepSwitchesAsShown();
        clearReport();
        onAccepted();
      } catch (error) {
        report(error);
        if (signal.aborted) return;
      }
      draw();
    });
  }

  /** One switch may have turned another, which must not spring back at a later choice. */
  function keepSwitchesAsShown() {
    for (const [name, { value }] of Object.entries(form.house_rules).filter(isSwitch))
      if (name in choices.options) choices.options[name] = value;
  }

  const optionChange = (name, value) => () => {
    const { [name]: replaced, ...others } = choices.options;
    // A formula that is wiped follows the other rules again. Of two options that clash, the last wins.
    return { options: value === "" ? others : { ...others, [name]: value } };
  };
  const dropDraft = () => (draft = null);
  const setOption = (name) => (value) => choose(optionChange(name, value), name === "scoring" ? dropDraft : offerDraft);

  /** It is offered again after any other choice, which may be what it needed, and has cleared its refusal. */
  function offerDraft() {
    const offered = (lastOffered = draft);
    if (offered !== null) choose(optionChange("scoring", offered.trim()), () => draft === offered && dropDraft());
  }

  const formula = html("input", {
    type: "text",
    name: "formula",
    placeholder: "10 + bid if off == 0 else -off",
    oninput: () => (draft = formula.value),
    onchange: () => draft === lastOffered || offerDraft(),
    onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault(); // or the match would start, even if the formula is refused
      offerDraft();
    },
  });
  const help = html("small", {}, FORMULA_HELP);
  const formulaField = html("label", { class: "wide" }, "Or score by a formula", formula, help);

  function draw() {
    const focused = document.activeElement.name;
    refill(
      part("game-fields"),
      field("preset", form.preset, (preset) => choose(() => ({ preset, options: {} }), dropDraft)),
      field("num_players", form.num_players, setOption("num_players")),
      field("length", form.length, (length) => choose(() => ({ length }), offerDraft)),
      form.teams.choices.length > 1 && field("teams", form.teams, setOption("teams")),
    );
    const rules = Object.entries(form.house_rules);
    const [scoring, ...others] = [...rules.filter((rule) => !isSwitch(rule)), ...rules.filter(isSwitch)].map(
      ([name, rule]) => field(name, rule, setOption(name)),
    );
    if (draft === null) formula.value = form.formula ?? "";
    refill(part("house-rules"), scoring, form.formula !== null && formulaField, others);
    onDraw(form);
    if (focused) element.elements[focused]?.focus?.();
  }

  for (const name of ["game-fields", "house-rules"]) fill(part(name)); // of an earlier visit's fields
  draw();
  return async () => {
    await settled;
    offerDraft(); // so that its refusal is shown again
    await settled;
    if (draft === null) return true;
    formula.closest("details").open = true;
    formula.focus();
    return false;
  };
}

/** The seats of your team, without your own, which is the first. */
export const partnersIn = (form) => form.sides.find((seats) => seats.includes(0)).slice(1);

/** A select, or a switch if there is nothing to choose from. */
export function field(name, { label, value, choices: offered }, onChange) {
  const onchange = ({ target }) => {
    target.dataset.changed = ""; // so that `refill` replaces it, even if the choice is taken back
    onChange(offered.length === 0 ? target.checked : offered[target.selectedIndex].value);
  };
  if (offered.length === 0) {
    const box = html("input", { type: "checkbox", name, checked: value, onchange });
    return html("label", { class: "switch" }, box, label);
  }
  const option = (choice) =>
    html("option", { selected: JSON.stringify(choice.value) === JSON.stringify(value) }, choice.words);
  return html("label", {}, label, html("select", { name, onchange }, offered.map(option)));
}
