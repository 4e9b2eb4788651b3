// Playing. Each legal action comes as the places to click in turn, so this knows no rule.
let game = null;
let clicked = [];

function nodesOf(place) {
  const [kind, first, second] = place.split(" ");
  const voting = game.city.frames[0].focus[0];
  const query = {
    militant: `[data-district="${first}"] [data-party="${second}"]`,
    party: `.focus[data-district="${voting}"] [data-party="${first}"]`,
    district: `.map [data-district="${first}"]`,
  }[kind];
  return query ? byId("city").querySelectorAll(query) : [];
}

const fitting = () => [...game.choices.keys()].filter((i) => clicked.every((place, step) => game.choices[i][step][0] === place));

function drawChoices() {
  const hadFocus = byId("table").contains(document.activeElement);
  drawCity(byId("city"), game.city);
  byId("choices").replaceChildren();
  byId("cancel").hidden = !clicked.length;
  for (const node of clicked.flatMap((place) => [...nodesOf(place)])) node.classList.add("picked");
  for (const [place, label] of new Map(fitting().map((i) => game.choices[i][clicked.length]))) {
    for (const node of nodesOf(place)) makeButton(node, label, () => click(place));
    if (!place.startsWith("militant")) add(byId("choices"), "button", {}, label).addEventListener("click", () => click(place));
  }
  if (hadFocus) (byId("choices").firstChild ?? byId("city").querySelector("[role=button]"))?.focus({ preventScroll: true });
}

let waiting = false;

async function click(place) {
  if (waiting) return;
  clicked.push(place);
  const [choice] = fitting();
  if (game.choices[choice].length > clicked.length) return drawChoices();
  await play("move", { choice, after: game.after });
}

async function play(name, body) {
  waiting = true;
  const answer = await ask(name, body);
  waiting = false;
  tell(answer);
  if (game || !answer.error) drawGame(answer.error ? game : answer);
}

function drawGame(shown) {
  [game, clicked] = [shown, []];
  byId("game").hidden = false;
  byId("playing").textContent = game.version;
  for (const id of ["now", "holding", "introduction"]) byId(id).textContent = game[id];
  for (const id of ["cards", "notes", "news", "advice", "ending"]) byId(id).replaceChildren();
  for (const id of ["cards", "notes", "news"]) game[id].forEach((line) => add(byId(id), "li", {}, line));
  byId("undo").disabled = !game.can_undo;
  byId("hint").disabled = !game.choices.length;
  drawChoices();
  if (!game.choices.length) ask("ending").then((answer) => shown === game && swap("ending", answer));
}

function cancel() {
  if (waiting || !clicked.length) return;
  clicked = [];
  drawChoices();
}

byId("deal").addEventListener("submit", async (event) => {
  event.preventDefault();
  const slow = setTimeout(() => (byId("dealing").hidden = false), 3000);
  await play("deal", Object.fromEntries(new FormData(event.target)));
  clearTimeout(slow);
  byId("dealing").hidden = true;
});
byId("cancel").addEventListener("click", cancel);
addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
byId("undo").addEventListener("click", () => play("undo"));
byId("hint").addEventListener("click", async () => (byId("advice").textContent = (await ask("hint")).message));
addEventListener("resize", () => game && !byId("play").hidden && !waiting && drawChoices());
