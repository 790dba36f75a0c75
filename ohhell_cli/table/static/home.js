// The first screen: the saved matches, the classic game, the form for any other, and opening a record.

import { card } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { field, gameForm } from "./form.js";
import { openReview } from "./review.js";
import { showSaves } from "./saves.js";
import { ask, clearReport, patiently, Refusal, report, SLOW_START } from "./server.js";

const MAX_FILE_BYTES = 2 ** 26;

// Kept between visits, so that the last table, and the last file's matches, are offered again.
const choices = { options: {} };
let picked = { preset: null, labels: [] }; // by seat; an agent for one game may not suit another
let records = [];

export async function showHome(agents, signal) {
  let form;
  const labels = agents.labels.map((label) => ({ value: label, words: label }));
  const agentAt = (seat) => picked.labels[seat] ?? form.agent;
  const opponents = () => Array.from({ length: form.num_players.value - 1 }, (_, index) => agentAt(index + 1));

  function drawAgents(answer) {
    form = answer;
    if (picked.preset !== form.preset.value) picked = { preset: form.preset.value, labels: [] };
    byId("summary").textContent = form.summary;
    const opponentField = (value, index) =>
      field(
        `opponent-${index + 1}`,
        { label: `Opponent ${index + 1}`, value, choices: labels },
        (label) => (picked.labels[index + 1] = label),
      );
    fill(byId("opponents"), opponents().map(opponentField));
    fill(
      byId("stand-in"),
      agents.labels.map((label) => html("option", { value: label, selected: label === agentAt(0) }, label)),
    );
  }

  const isSettled = await gameForm(byId("form"), "form", choices, drawAgents, signal);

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
    records = await recordsIn(file);
    if (records.length === 1) return openReview(records[0], signal);
    byId("match-count").textContent = `The file holds ${records.length} matches. Open number`;
    Object.assign(byId("match-number"), { max: records.length, value: 1 });
    byId("which-match").hidden = false;
  }

  byId("classic").onclick = () =>
    start({ preset: "oh_hell", is_classic: true, players: [null, ...Array(3).fill(agents.usual)] });
  byId("stand-in").onchange = ({ target }) => (picked.labels[0] = target.value);
  byId("form").onsubmit = async (event) => {
    event.preventDefault();
    if (!(await isSettled())) return;
    start({ ...choices, players: [event.submitter === byId("watch") ? agentAt(0) : null, ...opponents()] });
  };
  byId("record-file").onchange = ({ target }) => {
    byId("which-match").hidden = true;
    if (target.files.length) whileBusy(openFile(target.files[0]));
    target.value = ""; // or choosing the same file again would do nothing
  };
  byId("which-match").onsubmit = (event) => {
    event.preventDefault();
    whileBusy(openReview(records[byId("match-number").valueAsNumber - 1], signal));
  };

  document.title = byId("title").textContent = "Oh Hell";
  byId("heading").textContent = "and its relatives";
  fill(
    byId("fan"),
    ["1o", "11e", "W1", "AS", "QH"].map((name, index) => card(name, { "--place": index - 2 })),
  );
  byId("home").hidden = false;
  showSaves(signal);
}

/** A file holds a match on each line. Only the chosen one is sent, and the server says what is wrong with it. */
async function recordsIn(file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Refusal(`${file.name} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8"; // Windows redirects output as UTF-16
  const lines = new TextDecoder(encoding)
    .decode(bytes)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  if (lines.length === 0) throw new Refusal(`${file.name} is empty`);
  if (!lines.some((line) => line.trim().startsWith("{") && /"rounds"/i.test(line)))
    throw new Refusal(`${file.name} is not a file of records, which holds each match on one line, as JSON`);
  return lines;
}
