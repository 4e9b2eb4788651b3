// The form and the grid. The server writes every word, and keeps all that must last.
const byId = (id) => document.getElementById(id);
const versionOf = (node) => node.closest("[data-version]").dataset.version;

async function ask(name, body = {}) {
  try {
    const response = await fetch(`${name}?lang=${document.documentElement.lang}`, { method: "POST", body: JSON.stringify(body) });
    return await response.json();
  } catch {
    return { error: document.body.dataset.lost };
  }
}

function tell({ error, message }) {
  byId("message").textContent = error ?? message ?? "";
  byId("message").hidden = !(error ?? message);
}

// The keyboard stays where it was, with anything that has been typed there meanwhile.
function swap(id, answer) {
  if (answer.error) return tell(answer);
  const focused = byId(id).contains(document.activeElement) ? document.activeElement : null;
  const typed = focused?.tagName === "INPUT" && focused.dataset.typing ? focused.value : null;
  swapping = true;
  byId(id).innerHTML = answer.html;
  swapping = false;
  const successor = focused?.id && byId(focused.id);
  if (successor) successor.focus({ preventScroll: true });
  if (successor && typed !== null) [successor.value, successor.dataset.typing] = [typed, "yes"];
  else if (successor && successor.tagName === "INPUT") successor.select();
}
let swapping = false;

// Edits go one at a time, so that the form is never drawn from an older file than the last.
let edits = Promise.resolve();
const inTurn = (work) => (edits = edits.then(work));
const folded = new Set(["group 2", "group 3", "group 4"]);

function fold() {
  for (const group of document.querySelectorAll(".versions tbody")) {
    group.classList.toggle("folded", folded.has(group.id));
    group.querySelector("[data-fold]").setAttribute("aria-expanded", !folded.has(group.id));
  }
}

async function drawForm() {
  const [answer, scrolled] = [await ask("versions"), document.querySelector("#form .scroll")?.scrollLeft];
  swap("form", answer);
  fold();
  document.querySelector("#form .scroll")?.scrollTo(scrolled, 0);
  const list = byId("deal").elements.version;
  const names = [...document.querySelectorAll(".versions thead th")].map(versionOf);
  list.replaceChildren(...names.map((name) => new Option(name, name, false, name === list.value)));
  await drawStatus();
}

function submit(field) {
  const [id, text, key] = [field.id, field.value, field.dataset.key];
  delete field.dataset.typing;
  inTurn(async () => {
    const version = versionOf(byId(id));
    const { error } = await (key ? ask("set", { version, key, text }) : ask("rename", { version, text }));
    if (!error) return drawForm();
    byId(id).setAttribute("aria-invalid", true);
    byId(id).parentElement.querySelector(".wrong").textContent = error;
  });
}

byId("form").addEventListener("input", ({ target }) => (target.dataset.typing = "yes"));
byId("form").addEventListener("change", ({ target }) => swapping || submit(target));
// A field that was drawn again in mid-word sends no change of its own.
byId("form").addEventListener("focusout", ({ target }) => !swapping && target.dataset.typing && submit(target));
byId("form").addEventListener("click", ({ target }) => {
  const { dataset } = target;
  if ("fold" in dataset) {
    const { id } = target.closest("tbody");
    if (!folded.delete(id)) folded.add(id);
    fold();
  } else if ("board" in dataset) {
    openBoard(versionOf(target));
  } else if ("play" in dataset) {
    byId("deal").elements.version.value = versionOf(target);
    showPart("play");
    byId("deal").querySelector("button").focus();
  } else if (dataset.do && (!dataset.confirm || confirm(dataset.confirm))) {
    const column = target.closest("th").querySelector("input").id;
    inTurn(async () => {
      tell(await ask(dataset.do, { version: versionOf(byId(column)) }));
      await drawForm();
    });
  }
});

let gridOf = null;

async function drawStatus() {
  const status = await ask("status");
  if (status.error) return tell(status);
  byId("stop").hidden = byId("progress").hidden = !status.running;
  if (status.done === null) byId("progress").removeAttribute("value");
  else byId("progress").value = status.done;
  byId("status").textContent = status.text;
  byId("status").classList.toggle("failed", status.failed);
  const played = JSON.stringify(status.played);
  if (played === gridOf) return;
  gridOf = played;
  ask("grid").then((answer) => {
    if (played !== gridOf) return;
    swap("grid", answer);
    const open = byId("cell").firstElementChild?.dataset;
    if (open) drawCell(open);
  });
}

async function drawCell({ version, topic }) {
  const answer = await ask("cell", { version, topic });
  swap("cell", answer.error ? { html: "" } : answer);
}

byId("grid").addEventListener("click", async (event) => {
  const link = event.target.closest("td")?.querySelector("a[data-topic]");
  if (!link) return;
  event.preventDefault();
  await drawCell(link.dataset);
  byId("cell").focus();
});
byId("cell").addEventListener("click", ({ target }) => {
  if (target.id !== "try") return;
  const { version, topic } = target.closest("article").dataset;
  target.disabled = true;
  inTurn(async () => {
    tell(await ask("try_cure", { version, topic }));
    await drawForm();
  });
});
for (const name of ["run", "stop"]) {
  byId(name).addEventListener("click", () => inTurn(() => ask(name).then(tell).then(drawStatus)));
}

function showPart(name) {
  for (const button of document.querySelectorAll("[data-show]")) {
    button.setAttribute("aria-current", button.dataset.show === name);
    byId(button.dataset.show).hidden = button.dataset.show !== name;
  }
  history.replaceState(null, "", `${location.pathname}${location.search}#${name}`);
  if (name === "play") ask("table").then((answer) => answer.error || drawGame(answer));
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => showPart(button.dataset.show));
}

// A district or a militant, for the mouse and the keyboard alike.
function makeButton(node, label, press) {
  for (const [name, value] of Object.entries({ role: "button", tabindex: 0, "aria-label": label })) node.setAttribute(name, value);
  node.addEventListener("click", press);
  node.addEventListener("keydown", (event) => {
    if (event.target !== node || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    press();
  });
}

function drawCity(parent, side) {
  const wasOpen = parent.querySelector("details")?.open;
  parent.style.minHeight = `${parent.offsetHeight}px`; // or the page would jump
  parent.replaceChildren();
  const city = buildCity(parent, side);
  buildTable(parent, city);
  fitCity(city, parent.clientWidth);
  city.table.open ||= wasOpen;
  drawMap(city, side.frames[0]);
  drawTable(city, side.frames[0]);
  parent.style.minHeight = "";
}

async function watchStatus() {
  if (!byId("stop").hidden) await drawStatus();
  setTimeout(watchStatus, 700);
}

showPart(location.hash === "#play" ? "play" : "design");
inTurn(drawForm).then(watchStatus);
