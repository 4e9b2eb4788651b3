"use strict";
// Users' names reach the page through textContent alone.
const sides = JSON.parse(document.getElementById("sides").textContent);
const COLOURS = ["#7fd6bb", "#f3c362", "#f0a070", "#9fd3f3", "#e3b1cd", "#f5ee8a", "#c9c9c9", "#b3aef0"];
const SHAPES = [
  "M-10,0a10,10 0 1,0 20,0a10,10 0 1,0 -20,0",
  "M-9,-9H9V9H-9Z",
  "M0,-12L12,0L0,12L-12,0Z",
  "M0,-13L12,7H-12Z",
  "M-6,-10H6L11,0L6,10H-6L-11,0Z",
  "M0,13L12,-7H-12Z",
  "M0,-11L11,-3L7,10H-7L-11,-3Z",
  "M-5,-11H5V-5H11V5H5V11H-5V5H-11V-5H-5Z",
];
const BOX = { width: 116, height: 96, across: 132, down: 132 };

function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const node = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function clipped(text, length) {
  const letters = [...text];
  return letters.length > length ? letters.slice(0, length - 1).join("") + "…" : text;
}

// A party has a shape and initials as well as a colour.
function token(parent, side, party, x, y) {
  const group = add(parent, "g", { transform: `translate(${x},${y})`, class: "token" });
  add(group, "title", {}, side.parties[party]);
  add(group, "path", { d: SHAPES[party], fill: COLOURS[party], stroke: "#1d2126" });
  const initials = [...side.parties[party]].slice(0, 2).join("");
  add(group, "text", { y: 3, "text-anchor": "middle", class: "initials" }, initials);
}

function centre(district) {
  return [district.at[0] * BOX.across, -district.at[1] * BOX.down];
}

function drawDistrict(map, side, frame, index) {
  const district = side.districts[index];
  const [x, y] = centre(district);
  const group = add(map, "g", { transform: `translate(${x - BOX.width / 2},${y - BOX.height / 2})`, class: "district" });
  group.classList.toggle("announced", frame.agenda.includes(index));
  group.classList.toggle("focus", frame.focus.includes(index));
  add(group, "title", {}, district.name);
  add(group, "rect", { width: BOX.width, height: BOX.height, rx: 8 });
  const held = frame.held[index];
  add(group, "text", { x: 6, y: 17, class: "name" }, clipped(district.name, held < 0 ? 14 : 10));
  if (held >= 0) {
    const representative = add(group, "g", { class: "representative" });
    add(representative, "text", { x: 80, y: 17 }, "★");
    token(representative, side, held, 102, 13);
  }
  if (district.vignette) {
    const [party, value] = district.vignette;
    const text = `${clipped(side.parties[party], district.points === 1 ? 13 : 9)} ${value > 0 ? "+" : "−"}${Math.abs(value)}`;
    add(group, "text", { x: 6, y: 32, class: "vignette", "font-style": "italic" }, text);
  }
  if (district.points !== 1) {
    const worth = add(group, "text", { x: BOX.width - 6, y: 36, "text-anchor": "end", class: "name worth" }, `×${district.points}`);
    add(worth, "title", {}, `Its Representative scores ${district.points} times`);
  }
  const present = frame.militants[index].flatMap((n, party) => (n ? [[party, n]] : []));
  const columns = present.length > 6 ? 4 : 3;
  const crowd = add(group, "g", { transform: `translate(0,52) scale(${3 / columns})` });
  present.forEach(([party, n], i) => {
    const [left, top] = [15 + (i % columns) * 37, Math.floor(i / columns) * 27];
    token(crowd, side, party, left, top);
    add(crowd, "text", { x: left + 12, y: top + 4, class: "militants name" }, n);
  });
}

function build(side) {
  const section = add(document.querySelector("main"), "section");
  add(section, "h2", {}, side.title);
  const now = add(section, "p", { class: "now", "aria-live": "polite" });
  const [xs, ys] = [0, 1].map((axis) => side.districts.map((district) => centre(district)[axis]));
  const [left, top] = [Math.min(...xs) - BOX.width / 2 - 4, Math.min(...ys) - BOX.height / 2 - 4];
  const size = [Math.max(...xs) + BOX.width / 2 + 4 - left, Math.max(...ys) + BOX.height / 2 + 4 - top];
  const map = add(section, "svg", { class: "map", viewBox: [left, top, ...size].join(" "), role: "img", "aria-label": "The city" });
  const legend = add(section, "ul", { class: "legend" });
  side.parties.forEach((name, party) => {
    const item = add(legend, "li");
    token(add(item, "svg", { viewBox: "-14 -14 28 28" }), side, party, 0, 0);
    add(item, "span", {}, " " + name);
  });
  const lines = add(section, "ul", { class: "lines" });
  const seats = add(section, "ul", { class: "seats" });
  const plays = side.frames.filter((frame) => frame.opens);
  if (plays.length) {
    const list = add(section, "details", { class: "plays" });
    add(list, "summary", {}, `Super Joker plays (${plays.length})`);
    for (const frame of plays) {
      const jump = () => show(steps.findIndex((step) => step[sides.indexOf(side)] === frame));
      add(list, "button", {}, `Round ${frame.round}, ${frame.text}`).addEventListener("click", jump);
    }
  }
  return { now, map, lines, seats };
}

function draw(side, panel, frame) {
  const round = ["action", "super", "announce", "election"].includes(frame.kind) ? `Round ${frame.round}. ` : "";
  panel.now.textContent = round + (frame.kind === "super" ? "♛ Super Joker. " : "") + frame.text;
  panel.now.className = `now ${frame.kind}`;
  for (const part of [panel.map, panel.lines, panel.seats]) part.replaceChildren();
  for (const road of side.roads) {
    const [[x1, y1], [x2, y2]] = road.map((index) => centre(side.districts[index]));
    add(panel.map, "line", { x1, y1, x2, y2 });
  }
  side.districts.forEach((_, index) => drawDistrict(panel.map, side, frame, index));
  for (const line of frame.lines) add(panel.lines, "li", {}, line);
  side.seats.forEach((text, seat) => {
    add(panel.seats, "li", { class: frame.seat === seat + 1 ? "acting" : "" }, `${text}. Points: ${frame.points[seat]}`);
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
const slider = document.getElementById("slider");
let current = 0;

function show(step) {
  current = Math.max(0, Math.min(steps.length - 1, step));
  slider.value = current;
  document.getElementById("step").textContent = `${current} / ${steps.length - 1}`;
  sides.forEach((side, i) => draw(side, panels[i], steps[current][i]));
}

function toElection(direction) {
  const counts = (step) => steps[step].some((frame, i) => frame.kind === "election" && frame !== steps[step - 1][i]);
  let step = current + direction;
  while (step > 0 && step < steps.length - 1 && !counts(step)) step += direction;
  show(step);
}

const moves = {
  first: () => show(0),
  previous: () => show(current - 1),
  next: () => show(current + 1),
  election: () => toElection(1),
  last: () => show(steps.length - 1),
};
const keys = {
  Home: moves.first,
  ArrowLeft: moves.previous,
  ArrowRight: moves.next,
  PageUp: () => toElection(-1),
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
slider.addEventListener("input", () => show(Number(slider.value)));
show(0);
