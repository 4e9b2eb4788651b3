// Playing. Each legal action comes as the places to click in turn, so this knows no rule.
let game = null;
let clicked = [];
let isMoving = false;

const fitting = () => [...game.choices.keys()].filter((i) => clicked.every((place, step) => game.choices[i][step][0] === place));

function nodesOf(place) {
  const [kind, first, second] = place.split(" ");
  const query = {
    militant: `[data-district="${first}"] [data-party="${second}"]`,
    party: game.candidates.length ? `.focus [data-party="${first}"]` : null,
    district: `.map [data-district="${first}"]`,
  }[kind];
  return query ? [...byId("city").querySelectorAll(query)] : [];
}

function drawHand(open) {
  byId("hand").replaceChildren();
  for (const { face, name, place } of game.hand) {
    const card = add(byId("hand"), "button", { class: `card ${place === "super" ? "super" : ""}`, title: game.buttons[place]?.line ?? name });
    add(card, "b", {}, face);
    add(card, "small", {}, name);
    card.classList.toggle("picked", clicked[0] === place);
    card.disabled = !(place in game.buttons);
    card.addEventListener("click", () => click(place, []));
    open.delete(place);
  }
}

function drawChoice(place, label) {
  const [kind, first, second] = place.split(" ");
  const about = game.buttons[place];
  const button = add(byId("choices"), "button", { class: about?.is_super ? "choice super" : "choice", "data-place": place });
  const name = add(button, "b");
  if (kind === "party" || kind === "militant") token(name, game.city, Number(second ?? first));
  name.append(` ${label}`);
  const line = about?.line ?? game.candidates.find(({ party }) => `party ${party}` === place)?.sum;
  if (line) add(button, "small", {}, line);
  button.addEventListener("click", () => click(place));
  return button;
}

function drawChoices() {
  const hadFocus = document.activeElement.closest("#choices, #hand, #city, #cancel");
  const steps = fitting().map((i) => game.choices[i][clicked.length]);
  const open = new Map(steps.map(([place, label]) => [place, label]));
  const line = game.buttons[clicked[0]]?.is_super ? "" : game.buttons[clicked[0]]?.line;
  byId("prompt").textContent = clicked.length ? `${steps[0][2]} ${line ?? ""}` : game.prompt;
  byId("cancel").hidden = !clicked.length;
  byId("choices").replaceChildren();
  drawHand(open);
  for (const { party } of clicked.length ? [] : game.candidates) drawChoice(`party ${party}`, game.city.parties[party]).disabled = true;
  for (const [place, label] of open) drawChoice(place, label);
  drawCity(byId("city"), game.city, byId("city").clientHeight);
  byId("city").querySelector(".map .focus")?.scrollIntoView({ block: "nearest" });
  for (const node of clicked.flatMap(nodesOf)) node.classList.add("picked");
  for (const [place, label] of open) for (const node of nodesOf(place)) makeButton(node, label, () => click(place));
  if (hadFocus) byId("dock").querySelector("button:enabled").focus({ preventScroll: true });
}

function click(place, before = clicked) {
  if (isMoving) return;
  clicked = [...before, place];
  const [choice] = fitting();
  if (game.choices[choice].length > clicked.length) return drawChoices();
  const warning = game.buttons[clicked[0]]?.warning;
  if (warning && !confirm(warning)) return cancel();
  const body = { choice, position: game.position };
  isMoving = true;
  inTurn(() => play("move", body));
}

// If the game has moved on, the page says so and shows it as it now is.
async function play(name, body) {
  const answer = await ask(name, body);
  const shown = answer.error ? await ask("table") : answer;
  isMoving = false;
  tell(answer);
  if (shown.position) drawGame(shown);
  return answer;
}

function drawStandings() {
  byId("seats").replaceChildren();
  for (const seat of game.seats) {
    const item = add(byId("seats"), "li", { class: seat.is_own ? "own" : "" });
    const name = add(item, "b", {}, `${seat.name} `);
    for (const party of seat.goals) token(name, game.city, party);
    add(item, "span", {}, seat.points);
    add(item, "small", {}, seat.holds);
  }
  byId("elected").textContent = "★ ";
  game.elected.forEach((count, party) => {
    const item = add(byId("elected"), "span");
    token(item, game.city, party);
    add(item, "small", {}, game.city.parties[party]);
    add(item, "b", {}, count);
  });
}

function drawGame(shown) {
  const isCounted = game && shown.counts.length > game.counts.length;
  [game, clicked] = [shown, []];
  byId("game").hidden = false;
  byId("game").classList.toggle("over", !game.choices.length);
  byId("playing").textContent = game.version;
  for (const id of ["now", "notice"]) byId(id).textContent = game[id];
  for (const line of game.house) add(byId("now"), "small", {}, line);
  if (isCounted) add(byId("now"), "small", {}, game.counts.at(-1).join(" · "));
  for (const id of ["notes", "news", "counts", "ending", "lesson-list"]) byId(id).replaceChildren();
  for (const id of ["notes", "news"]) for (const line of game[id]) add(byId(id), "li", {}, line);
  for (const line of game.lessons) add(byId("lesson-list"), "li", {}, line);
  for (const [headline, ...sums] of game.counts.toReversed()) {
    const item = add(byId("counts"), "li", {}, headline);
    for (const sum of sums) add(item, "small", {}, sum);
  }
  byId("take-back").disabled = !game.can_undo;
  byId("hint").disabled = !game.choices.length;
  drawStandings();
  drawChoices();
  if (!game.choices.length) drawEnding(shown);
}

async function drawEnding(shown) {
  const answer = await ask("ending");
  if (shown !== game || answer.error) return;
  draw("ending", answer.html);
  scrollTo(0, 0);
}

function cancel() {
  if (isMoving || !clicked.length) return;
  clicked = [];
  drawChoices();
}

function listVersions() {
  const { version, seat } = byId("deal").elements;
  const sections = [...document.querySelectorAll(".version")];
  const [picked, seated] = [version.value, seat.value];
  version.replaceChildren(...sections.map((each, i) => new Option(each.ariaLabel, i, false, String(i) === picked)));
  const seats = Array.from({ length: sections[version.value].dataset.players }, (_, i) => String(i + 1));
  seat.replaceChildren(...seats.map((each) => new Option(each, each, false, each === seated)));
}

// The server asks before a game that is under way is lost.
async function deal() {
  const body = { state, ...Object.fromEntries(new FormData(byId("deal"))) };
  const slow = setTimeout(() => (byId("dealing").hidden = false), 3000);
  const isFirst = !game;
  let answer = await play("deal", body);
  if (answer.question && confirm(answer.question)) answer = await play("deal", { ...body, leaving: answer.position });
  clearTimeout(slow);
  byId("dealing").hidden = true;
  scrollTo(0, 0);
  if (isFirst && !answer.error && !answer.question) byId("lessons").showModal();
}

async function showTable() {
  showPart("play");
  const answer = await ask("table");
  if (answer.position) drawGame(answer);
}

async function returnToTable() {
  await showTable();
  if (!state) await followTheFile();
  const { version } = byId("deal").elements;
  version.value = [...version.options].find((each) => each.text === game?.version)?.value ?? version.value;
  listVersions();
}

async function playVersion(version) {
  byId("deal").elements.version.value = version;
  listVersions();
  await showTable();
  const isItsGame = game?.is_under_way && !game.notice && game.version === byId("deal").elements.version.selectedOptions[0].text;
  if (!isItsGame) await deal();
}

byId("deal").addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(deal);
});
byId("deal").addEventListener("change", listVersions);
byId("cancel").addEventListener("click", cancel);
byId("how").addEventListener("click", () => byId("lessons").showModal());
byId("take-back").addEventListener("click", () => inTurn(() => play("take_back", { position: game.position })));
byId("hint").addEventListener("click", async () => (byId("prompt").textContent = (await ask("hint")).message));
addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
addEventListener("resize", () => {
  if (!game || byId("play").hidden || isMoving) return;
  const prompt = byId("prompt").textContent; // which may be a hint
  drawChoices();
  byId("prompt").textContent = prompt;
});
document.querySelector("[data-show=design]").addEventListener("click", () => showPart("design"));
document.querySelector("[data-show=play]").addEventListener("click", () => inTurn(returnToTable));

if (location.hash === "#play") inTurn(returnToTable);
else showPart("design");
