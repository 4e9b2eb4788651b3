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

// Users' names reach the page through textContent alone.
function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const node = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// A party has a shape and initials as well as a colour.
function token(parent, side, party) {
  const name = side.parties[party];
  const svg = add(parent, "svg", { viewBox: "-12.5 -12.5 25 25", class: "token", role: "img", "aria-label": name });
  add(svg, "title", {}, name);
  add(svg, "path", { d: SHAPES[party], fill: COLOURS[party], stroke: "#1d2126" });
  add(svg, "text", { y: 4, "text-anchor": "middle" }, initials(side.parties, party));
}

// Its first letter, and the first in which it differs from the others: not "Le" for every "Les ...".
function initials(parties, party) {
  const names = parties.map((name) => [...name.replace(/^(the|les?|la)\s+(?=\S)/i, "")]);
  const own = names[party];
  const alike = names.filter((name) => name !== own && name[0] === own[0]);
  const differs = own.find((letter, i) => i > 0 && letter !== " " && alike.every((name) => name[i] !== letter));
  return own[0] + (differs ?? own[1] ?? "");
}

function crowd(parent, side, militants) {
  const list = add(parent, "div", { class: "crowd" });
  militants.forEach((count, party) => {
    if (!count) return;
    const item = add(list, "span", { "data-party": party });
    token(item, side, party);
    add(item, "span", { class: "militants" }, count);
  });
}

function representative(parent, side, party) {
  if (party >= 0) token(add(parent, "span", { class: "representative" }, "★"), side, party);
}

function vignetteAndWorth(parent, side, index, frame) {
  const district = side.districts[index];
  if (frame.vignettes[index]) {
    const [party, value] = frame.vignettes[index];
    add(parent, "div", { class: "vignette" }, `${side.parties[party]} ${value > 0 ? "+" : "−"}${Math.abs(value)}`);
  }
  if (district.points !== 1) add(parent, "div", { class: "worth" }, `${WORDS.scores} ×${district.points}`);
}
