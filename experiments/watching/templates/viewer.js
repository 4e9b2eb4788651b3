// Stepping through the game, on one side or two.
const sides = JSON.parse(document.getElementById("sides").textContent);
const PAPER = 608; // pixels: a section's width in print

function build(side, index) {
  const section = add(document.querySelector("main"), "section");
  const header = add(section, "header");
  add(header, "h2", {}, side.title);
  const now = add(header, "p", { class: "now", "aria-live": "polite" });
  const lines = add(header, "ul", { class: "lines" });
  const city = buildCity(section, side);
  const seats = add(section, "ul", { class: "seats" });
  buildTable(section, city);
  const plays = side.frames.filter((frame) => frame.opens);
  if (plays.length) {
    const list = add(section, "details", { class: "plays" });
    add(list, "summary", {}, `${WORDS.plays} (${plays.length})`);
    for (const frame of plays) {
      add(list, "button", {}, `${WORDS.round} ${frame.round}, ${frame.text}`).addEventListener("click", () => jump(stepOf(index, frame), index));
    }
  }
  return { section, header, now, city, lines, seats };
}

function draw(side, panel, frame) {
  const round = ["action", "super", "announce", "election"].includes(frame.kind) ? `${WORDS.round} ${frame.round}. ` : "";
  panel.now.textContent = round + (frame.kind === "super" ? "♛ Super Joker. " : "") + frame.text;
  panel.now.className = `now ${frame.kind}`;
  drawMap(panel.city, frame);
  drawTable(panel.city, frame);
  for (const part of [panel.lines, panel.seats]) part.replaceChildren();
  for (const line of frame.lines) add(panel.lines, "li", {}, line);
  side.seats.forEach((text, seat) => {
    add(panel.seats, "li", { class: frame.seat === seat + 1 ? "acting" : "" }, `${text}. ${WORDS.points}\u00a0${frame.points[seat]}`);
  });
}

// The sides wait for each other at every count and every new round, so that they stay comparable.
function timeline() {
  const at = sides.map(() => 0);
  const result = [sides.map((side) => side.frames[0])];
  const wait = { action: 0, super: 0, announce: 1, election: 2, round: 3, end: 4 };
  for (;;) {
    const waits = sides.map((side, i) => wait[side.frames[at[i] + 1]?.kind] ?? Infinity);
    const least = Math.min(...waits);
    if (least === Infinity) return result;
    waits.forEach((each, i) => (at[i] += each === least));
    result.push(sides.map((side, i) => side.frames[at[i]]));
  }
}

const steps = timeline();
const panels = sides.map(build);
const [slider, controls, moment] = ["#slider", ".controls", "#moment"].map((query) => document.querySelector(query));
let current = 0;
let addressTimer;

const stepOf = (side, frame) => steps.findIndex((step) => step[side] === frame);

function show(step) {
  current = Math.max(0, Math.min(steps.length - 1, step));
  slider.value = current;
  document.getElementById("step").textContent = `${current} / ${steps.length - 1}`;
  sides.forEach((side, i) => draw(side, panels[i], steps[current][i]));
}

function go(step) {
  show(step);
  // Browsers refuse a flood of new addresses, as from a held key.
  clearTimeout(addressTimer);
  if (location.protocol === "about:") return; // inside a notebook
  addressTimer = setTimeout(() => history.replaceState(null, "", `#step=${current}`), 100);
}

// Scroll no further than it takes to show a side's headline, and the district where the step happens.
function reveal(side) {
  const { header, city } = panels[side];
  const spot = city.map.querySelector(".focus");
  spot?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { top, bottom } = (spot ?? city.map).getBoundingClientRect();
  const hidden = controls.offsetHeight + header.offsetHeight + 8 - top;
  const below = bottom + 8 - innerHeight;
  if (hidden > 0) scrollBy(0, -hidden);
  else if (below > 0) scrollBy(0, Math.min(below, -hidden));
}

function jump(step, side) {
  go(step);
  reveal(side);
}

// Of these sides, the one that the reader is looking at.
function nearest(among) {
  const distance = (side) => {
    const { top, bottom } = panels[side].section.getBoundingClientRect();
    return Math.max(top - innerHeight / 2, innerHeight / 2 - bottom, 0);
  };
  return among.reduce((best, side) => (distance(side) < distance(best) ? side : best));
}

const everySide = [...sides.keys()];

function toElection(direction) {
  const counting = (step) => everySide.filter((i) => steps[step][i].kind === "election" && steps[step][i] !== steps[step - 1][i]);
  let step = current + direction;
  while (step > 0 && step < steps.length - 1 && !counting(step).length) step += direction;
  jump(step, nearest(step > 0 && step < steps.length - 1 ? counting(step) : everySide));
}

function fit(room) {
  document.body.style.setProperty("--controls", `${controls.offsetHeight}px`);
  for (const panel of panels) fitCity(panel.city, room ?? panel.section.clientWidth);
  show(current);
}

const moves = {
  first: () => jump(0, nearest(everySide)),
  previous: () => go(current - 1),
  next: () => go(current + 1),
  "last-election": () => toElection(-1),
  election: () => toElection(1),
  last: () => jump(steps.length - 1, nearest(everySide)),
};
const keys = {
  Home: moves.first,
  ArrowLeft: moves.previous,
  ArrowRight: moves.next,
  PageUp: moves["last-election"],
  PageDown: moves.election,
  End: moves.last,
};
for (const [id, move] of Object.entries(moves)) document.getElementById(id).addEventListener("click", move);
document.addEventListener("keydown", (event) => {
  if (event.key in keys && !event.altKey && !event.metaKey && !event.ctrlKey) {
    event.preventDefault();
    keys[event.key]();
  }
});
slider.max = steps.length - 1;
slider.addEventListener("input", () => go(Number(slider.value)));

const momentSide = Number(moment?.dataset.side ?? 0);
const stops = [...document.querySelectorAll("#moment button")].map((button) => {
  const step = stepOf(momentSide, sides[momentSide].frames[button.dataset.frame]);
  button.addEventListener("click", () => jump(step, momentSide));
  return step;
});
// Where the sides are one above the other, the moment's comes first, under its explanation.
panels[momentSide].section.classList.add("lead");

const addressed = () => Number(location.hash.match(/^#step=(\d+)$/)?.[1] ?? stops[0] ?? 0);
addEventListener("hashchange", () => jump(addressed(), momentSide));
addEventListener("beforeprint", () => fit(PAPER));
addEventListener("afterprint", () => fit());
let fittedWidth = 0;
// Only a new width matters. It also changes when a tall map brings a scroll bar.
new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width !== fittedWidth && !matchMedia("print").matches) fit();
  fittedWidth = contentRect.width;
}).observe(controls);
current = addressed();
fit();
