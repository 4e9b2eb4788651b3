// A side's map, and the same city as a table. Text never shrinks. Where names do not fit, the map
// is turned a quarter, and failing that its districts are numbered and the table names them.
const PIXELS = {
  leastBox: 80,
  longestWord: 120, // a longer one is broken
  widestCell: 190,
  leastNumberedCell: 26,
  numberedCell: 56,
  numberedBox: [36, 28],
};

function buildCity(section, side) {
  const map = add(add(section, "div", { class: "frame" }), "div", { class: "map" });
  const closeUps = add(section, "div", { class: "close-ups" });
  const note = add(section, "p", { class: "help" });
  const legend = add(section, "ul", { class: "legend" });
  side.parties.forEach((name, party) => {
    const item = add(legend, "li");
    token(item, side, party);
    add(item, "span", {}, " " + name);
  });
  return { side, map, closeUps, note };
}

function buildTable(section, city) {
  city.table = add(section, "details", { class: "districts" });
  add(city.table, "summary", {}, WORDS.table);
  const table = add(city.table, "table");
  const head = add(add(table, "thead"), "tr");
  for (const text of [WORDS.district, WORDS.militants, WORDS.elected]) add(head, "th", { scope: "col" }, text);
  city.rows = add(table, "tbody");
}

function fillBox(box, side, index, frame, militants = frame.militants[index], held = frame.held[index]) {
  box.dataset.district = index;
  add(box, "div", { class: "name" }, side.districts[index].name);
  const status = add(box, "div", { class: "status" });
  vignetteAndWorth(add(status, "div"), side, index, frame);
  representative(status, side, held);
  crowd(box, side, militants);
}

// The size of the largest box of the whole game, so that the map stays still from step to step.
function largestBox({ side, map }, width, fullest) {
  map.className = "map measuring";
  map.replaceChildren();
  const boxes = side.districts.flatMap((_, index) =>
    fullest(index).map((militants) => {
      const box = add(map, "div", { class: "district", style: `width: ${width}` });
      fillBox(box, side, index, side.frames[0], militants, 0);
      return box;
    }),
  );
  return ["offsetWidth", "offsetHeight"].map((key) => Math.max(...boxes.map((box) => box[key])) + 1);
}

// One crowd for each way that a district's counts line up, since "12" is wider than "2".
function crowdsOf(side, index) {
  const widths = (militants) => militants.map((count) => (count ? String(count).length : "")).join("");
  return [...new Map(side.frames.map(({ militants }) => [widths(militants[index]), militants[index]])).values()];
}

function fitCity(city, room) {
  const { side } = city;
  const wasNamed = city.named ?? true;
  const [longestWord] = largestBox(city, "min-content", () => [[]]);
  const needed = Math.max(PIXELS.leastBox, Math.min(longestWord, PIXELS.longestWord)) / side.box;
  const [across, down] = side.size;
  city.named = Math.min(across, down) * needed <= room;
  city.turned = across * (city.named ? needed : PIXELS.leastNumberedCell) > room && down < across;
  city.size = city.turned ? [down, across] : side.size;
  if (city.named) {
    const width = Math.min(room / city.size[0], PIXELS.widestCell);
    const [, height] = largestBox(city, `${width * side.box}px`, (index) => crowdsOf(side, index));
    city.box = [width * side.box, height];
    city.cell = [width, height / side.box];
  } else {
    const width = Math.max(PIXELS.leastNumberedCell, Math.min(room / city.size[0], 1.5 * PIXELS.numberedCell));
    city.cell = [width, Math.min(width, PIXELS.numberedCell)];
    city.box = PIXELS.numberedBox.map((most, axis) => Math.min(most, city.cell[axis] * side.box));
  }
  city.map.className = city.named ? "map" : "map numbered";
  [city.map.style.width, city.map.style.height] = city.size.map((cells, axis) => `${Math.floor(cells * city.cell[axis])}px`);
  city.note.textContent = [
    city.turned ? WORDS.turned : "",
    city.named ? "" : WORDS.numbered,
  ].join(" ");
  if (city.named !== wasNamed) city.table.open = !city.named;
}

function drawMap(city, frame) {
  const { side, map, cell } = city;
  const placed = ([x, y]) => (city.turned ? [side.size[1] - y, x] : [x, y]);
  map.replaceChildren();
  const svg = add(map, "svg", { class: "roads", viewBox: `0 0 ${city.size.join(" ")}`, preserveAspectRatio: "none", "aria-hidden": true });
  const roads = side.roads.map((road) => add(svg, "polyline", { points: road.points.map(placed).join(" ") }));
  const pick = (index) => {
    roads.forEach((road, i) => road.classList.toggle("picked", side.roads[i].ends.includes(index)));
    drawCloseUps(city, frame, index < 0 ? frame.focus : [index]);
  };
  pick(-1);
  side.districts.forEach((district, index) => {
    const [left, top] = placed(district.at).map((cells, axis) => cells * cell[axis]);
    const style = `left: ${left}px; top: ${top}px; width: ${city.box[0]}px; height: ${city.box[1]}px`;
    const box = add(map, "div", { class: "district", style, title: district.name, "data-district": index });
    box.classList.toggle("announced", frame.agenda.includes(index));
    box.classList.toggle("focus", frame.focus.includes(index));
    box.addEventListener("mouseenter", () => pick(index));
    box.addEventListener("mouseleave", () => pick(-1));
    if (city.named) return fillBox(box, side, index, frame);
    add(box, "span", { class: "name" }, index + 1);
    if (frame.held[index] >= 0) box.style.background = COLOURS[frame.held[index]];
  });
  const arrows = add(map, "svg", { class: "roads arrows", "aria-hidden": true });
  const middle = (index) => placed(side.districts[index].at).map((cells, axis) => cells * cell[axis]);
  for (const [from, to] of frame.arrows ?? []) drawArrow(arrows, middle(from), middle(to), city.box);
}

// It starts and ends just inside the two boxes, so that it hides little of them.
function drawArrow(svg, from, to, box) {
  const way = to.map((end, axis) => end - from[axis]);
  const inside = 0.7 * Math.min(...way.map((length, axis) => box[axis] / 2 / Math.abs(length)));
  const [start, tip] = [inside, 1 - inside].map((share) => from.map((at, axis) => at + share * way[axis]));
  const angle = Math.atan2(way[1], way[0]);
  const barb = (turn) => [tip[0] - 12 * Math.cos(angle + turn), tip[1] - 12 * Math.sin(angle + turn)];
  add(svg, "path", { d: `M${start} L${tip} M${barb(0.5)} L${tip} L${barb(-0.5)}` });
}

// Under a numbered map, the districts that the step or the reader picks out.
function drawCloseUps({ side, closeUps, named }, frame, indices) {
  closeUps.replaceChildren();
  closeUps.hidden = named;
  for (const index of named ? [] : indices) {
    const box = add(closeUps, "div");
    fillBox(box, side, index, frame);
    box.querySelector(".name").prepend(`${index + 1}. `);
  }
}

function drawTable({ side, rows }, frame) {
  rows.replaceChildren();
  side.districts.forEach((district, index) => {
    const row = add(rows, "tr", { class: frame.focus.includes(index) ? "focus" : "", "data-district": index });
    const head = add(row, "th", { scope: "row" }, `${index + 1}. ${district.name}`);
    vignetteAndWorth(head, side, index, frame);
    const near = side.roads.filter(({ ends }) => ends.includes(index)).map(({ ends }) => ends[0] + ends[1] - index + 1);
    add(head, "div", {}, near.length ? `${WORDS.near} ${near.join(", ")}` : WORDS.alone);
    crowd(add(row, "td"), side, frame.militants[index]);
    const elected = add(row, "td", {}, frame.agenda.includes(index) ? WORDS.toVote : "");
    representative(elected, side, frame.held[index]);
  });
}
