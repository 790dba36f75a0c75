// The first screen: the classic game, the form for any other, and opening a record.

import { card } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { openReview } from "./review.js";
import { ask, clearReport, patiently, Refusal, report, SLOW_START } from "./server.js";

const MAX_FILE_BYTES = 2 ** 26;

// Kept between visits, so that "New table" offers the last table again.
let choices = { options: {} };
const opponents = [];

export async function showHome(agents, signal) {
  let form = await ask("form", choices, signal);
  let settled = Promise.resolve(); // each choice builds on the answer to the one before

  /** The server works out what follows from a choice. One that it refuses is taken back. */
  function choose(change) {
    settled = settled.then(async () => {
      const changed = { ...choices, ...change() };
      try {
        form = await ask("form", changed, signal);
        choices = changed;
        clearReport();
      } catch (error) {
        report(error);
      }
      drawForm();
    });
  }

  function drawForm() {
    const focused = document.activeElement.name;
    const setOption = (name) => (value) =>
      choose(() => {
        const options = { ...choices.options, [name]: value };
        // A switch that is put back follows the other rules again.
        if (typeof value === "boolean" && name in choices.options) delete options[name];
        return { options };
      });
    fill(
      byId("game-fields"),
      field("preset", form.preset, (preset) => choose(() => ({ preset, options: {} }))),
      field("num_players", form.num_players, setOption("num_players")),
      field("length", form.length, (length) => choose(() => ({ length }))),
    );
    byId("summary").textContent = form.summary;
    fill(
      byId("house-rules"),
      Object.entries(form.house_rules).map(([name, rule]) => field(name, rule, setOption(name))),
    );
    const labels = agents.labels.map((label) => ({ value: label, words: label }));
    const opponentField = (value, index) =>
      field(
        `opponent-${index + 1}`,
        { label: `Opponent ${index + 1}`, value, choices: labels },
        (label) => (opponents[index] = label),
      );
    fill(byId("opponents"), seated().map(opponentField));
    if (focused) byId("form").elements[focused]?.focus();
  }

  const seated = () =>
    Array.from({ length: form.num_players.value - 1 }, (_, index) => opponents[index] ?? agents.default);

  async function whileBusy(work) {
    clearReport();
    byId("home").inert = true;
    try {
      await patiently(work, () => (byId("setting-up").textContent = `Setting the table. ${SLOW_START}`));
    } catch (error) {
      report(error);
    } finally {
      byId("home").inert = false;
      byId("setting-up").textContent = "";
    }
  }

  const start = (setup) => whileBusy(ask("matches", setup, signal).then(({ id }) => (location.hash = `match/${id}`)));

  async function openFile(file) {
    const lines = await linesOf(file);
    if (lines.length === 1) return openReview(lines[0], signal);
    byId("match-count").textContent = `The file holds ${lines.length} matches. Open number`;
    Object.assign(byId("match-number"), { max: lines.length, value: 1 });
    byId("which-match").hidden = false;
    byId("which-match").onsubmit = (event) => {
      event.preventDefault();
      whileBusy(openReview(lines[byId("match-number").valueAsNumber - 1], signal));
    };
  }

  byId("classic").onclick = () =>
    start({ preset: "oh_hell", is_classic: true, players: [null, ...Array(3).fill(agents.usual)] });
  byId("form").onsubmit = async (event) => {
    event.preventDefault();
    await settled;
    start({ ...choices, players: [event.submitter === byId("watch") ? byId("stand-in").value : null, ...seated()] });
  };
  byId("record-file").onchange = ({ target }) => {
    byId("which-match").hidden = true;
    if (target.files.length) whileBusy(openFile(target.files[0]));
    target.value = ""; // or choosing the same file again would do nothing
  };

  drawForm();
  fill(
    byId("stand-in"),
    agents.labels.map((label) => html("option", { selected: label === agents.default }, label)),
  );
  document.title = byId("title").textContent = "Oh Hell";
  byId("heading").textContent = "and its relatives";
  fill(
    byId("fan"),
    ["1o", "11e", "AS", "KC", "QH"].map((name, index) => card(name, { "--place": index - 2 })),
  );
  byId("home").hidden = false;
}

function field(name, { label, value, choices: offered }, onChange) {
  if (offered.length === 0) {
    const box = html("input", { type: "checkbox", name, checked: value, onchange: () => onChange(!value) });
    return html("label", { class: "switch" }, box, label);
  }
  const option = (choice) =>
    html("option", { selected: JSON.stringify(choice.value) === JSON.stringify(value) }, choice.words);
  const onchange = ({ target }) => onChange(offered[target.selectedIndex].value);
  return html("label", {}, label, html("select", { name, onchange }, offered.map(option)));
}

/** A file holds a match on each line. Only the chosen one is sent. */
async function linesOf(file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Refusal(`${file.name} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8"; // Windows redirects output as UTF-16
  const lines = new TextDecoder(encoding)
    .decode(bytes)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  if (lines.length === 0) throw new Refusal(`${file.name} is empty`);
  return lines;
}
