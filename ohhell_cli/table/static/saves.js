// Lists the saved matches on the first screen.

import { byId, fill, html } from "./dom.js";
import { ask, report } from "./server.js";
import { sentence, signedIfNegative } from "./words.js";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function showSaves(signal) {
  async function remove(id, description) {
    if (!confirm(`Remove this saved match? That cannot be undone.\n\n${description.join("\n")}`)) return;
    await ask(`matches/${encodeURIComponent(id)}/remove`, {}, signal).catch(report);
    showSaves(signal);
  }

  function entry(match) {
    const { id, title, heading, sides, problem, is_over: isOver, is_watched: isWatched, saved_at: savedAt } = match;
    const scores = sides?.map(({ name, score }) => `${name}\u00a0${signedIfNegative(score)}`).join(" · ");
    const description = [
      heading && !isOver ? `${title} · ${heading}` : title,
      problem ? sentence(problem) : scores,
      TIME.format(1000 * savedAt),
    ];
    const [name, state, time] = description;
    return html(
      "li",
      { class: problem && "problem" },
      html("div", {}, html("b", {}, name), html("small", {}, state), html("small", {}, time)),
      !problem &&
        html(
          "a",
          { class: ["button", !isOver && "primary"], href: `#match/${encodeURIComponent(id)}` },
          isOver ? "Open" : isWatched ? "Watch" : "Resume",
        ),
      html(
        "button",
        {
          class: "quiet",
          "aria-label": `Remove ${name}, ${time}`,
          title: "Remove",
          onclick: () => remove(id, description),
        },
        "✕",
      ),
    );
  }

  try {
    const { folder, matches } = await ask("saves", {}, signal);
    const finished = matches.filter((match) => match.is_over);
    fill(byId("open-matches"), matches.filter((match) => !match.is_over).map(entry));
    fill(byId("finished-matches"), finished.map(entry));
    byId("finished").hidden = finished.length === 0;
    byId("saves-folder").textContent = `Saved at every move, in ${folder}`;
    byId("saves").hidden = matches.length === 0;
  } catch (error) {
    report(error, () => showSaves(signal));
  }
}
