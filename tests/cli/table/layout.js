// What the tests of the layout ask of the page.

const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const box = (selector) => document.querySelector(selector).getBoundingClientRect();
const beyond = (inner, outer) =>
  Math.max(outer.left - inner.left, outer.top - inner.top, inner.right - outer.right, inner.bottom - outer.bottom);

/** Each line of text, with the box of its letters, which is lower than the line's. Cards are pictures. */
function lines() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const [text, element] = [walker.currentNode.data.trim(), walker.currentNode.parentElement];
    if (!text || element.closest(".card, select") || !element.checkVisibility({ visibilityProperty: true })) continue;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const isUpright = getComputedStyle(element).writingMode === "horizontal-tb";
    for (const { left, top, right, bottom, width, height } of range.getClientRects()) {
      const [x, y] = isUpright ? [0, height / 5] : [width / 5, 0];
      found.push({ text, element, left: left + x, right: right - x, top: top + y, bottom: bottom - y });
    }
  }
  return found;
}

function isCutOff(line) {
  const frame = line.element.closest(".tag, .plate, .team, #felt, #sheet :is(th, td), #standing li, button, .panel");
  const clip = line.element.closest(".who b, .player");
  const isOutside = ({ left, right }) => Math.max(left - line.left, line.right - right) > 1;
  return [frame, clip, document.body].some((each) => each && isOutside(each.getBoundingClientRect()));
}

function overlap(one, other) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  return across > 1 && Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
}

/** The room that a select leaves for its words, beside its arrow. */
function hidesItsChoice(select) {
  const pen = document.createElement("canvas").getContext("2d");
  const { font, paddingLeft, paddingRight } = getComputedStyle(select);
  pen.font = font;
  const room = select.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - 20;
  return pen.measureText(select.selectedOptions[0].text).width > room;
}

/** What is wanted and cannot be read: outside the window, cut off, or under something else. */
window.layoutFaults = () => {
  const outside = (selector, frame) => all(selector).filter((each) => beyond(each.getBoundingClientRect(), frame) > 1);
  const page = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const misplaced = [
    ...outside("#controls button, nav > *", page),
    ...outside("#felt, #prompt, #hand .card, #choices > *, #standing li", { ...page, top: box("header").bottom }),
    ...outside("#felt :is(.plate, .team, .card, .tag, .fact):not(.latest.played *, .finished *)", box("#felt")),
    ...all(".tags, .tally, #controls button").filter((each) => each.scrollWidth > each.clientWidth + 1),
    ...all("#opponents select, #stand-in, #settings select").filter(hidesItsChoice),
  ];
  const texts = lines();
  // What is beside the felt scrolls out of sight, and cards fly over the felt.
  const still = texts.filter(({ element }) => !element.closest("aside, #trick"));
  const covers = all("#felt .tags .tag").map((tag) => ({ ...tag.getBoundingClientRect().toJSON(), tag }));
  return [
    ...misplaced.map((element) => `misplaced: ${element.outerHTML.slice(0, 70)}`),
    ...texts.filter(isCutOff).map(({ text }) => `cut off: ${text}`),
    ...still.flatMap((one, place) => [
      ...still
        .slice(0, place)
        .filter((other) => one.element !== other.element && overlap(one, other))
        .map(({ text }) => `${one.text} is over ${text}`),
      ...covers
        .filter((cover) => !cover.tag.contains(one.element) && overlap(one, cover))
        .map(({ tag }) => `${tag.textContent} is over ${one.text}`),
    ]),
  ];
};

window.twoFrames = async () => {
  for (const _ of [1, 2]) await document.body.animate([], 20).finished; // timers may be stopped
};

window.feltSize = () => {
  const { width, height } = box("#felt");
  return [Math.round(width), Math.round(height), Math.round(100 * document.querySelector("#felt").currentCSSZoom)];
};
