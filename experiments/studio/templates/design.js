// The versions, their maps and the grid. Every edit names the state of the file that it was made on.
let state = null;
// An edit that was made while this tab's last one was being saved goes on from the state after it.
const successors = new Map();
const latest = (from) => (successors.has(from) ? latest(successors.get(from)) : from);

function drawVersions(answer) {
  state = answer.state;
  successors.delete(state);
  draw("form", answer.html);
  listVersions();
}

async function followTheFile() {
  const answer = await ask("versions");
  if (answer.error) return tell(answer);
  drawVersions(answer);
  if (byId("map").open) await drawMapEditor();
}

// What an element stands for is in its own data and that of the elements around it.
function dataOf(node) {
  const data = {};
  for (const name of ["version", "key", "place", "row", "topic"]) {
    const holder = node.closest(`[data-${name}]`);
    if (holder) data[name] = holder.dataset[name];
  }
  return data;
}

function edit(name, body, movesRows = true) {
  const madeOn = state;
  return inTurn(async () => {
    const from = ["undo", "redo"].includes(name) ? state : latest(madeOn);
    const answer = await ask(name, { state: from, ...body });
    tell(answer);
    if (answer.html && !movesRows && answer.state !== from) successors.set(from, answer.state);
    if (answer.html) drawVersions(answer);
    if (answer.html && byId("map").open) await drawMapEditor();
    if (answer.error && !byId("map").open) await followTheFile();
  });
}

function send(form, submitter) {
  const data = new FormData(form, submitter);
  const values = data.has("values") ? { values: data.getAll("values") } : {};
  for (const field of form.querySelectorAll("input")) field.sent = field.value;
  edit(form.dataset.do, { ...dataOf(form), ...Object.fromEntries(data), ...values }, Boolean(submitter?.name));
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.do) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  const { form } = target;
  if (form?.dataset.do && !("applied" in form.dataset)) send(form);
  if (target.id === "upload") upload(target);
});

let searchedVersion = null;

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  const data = dataOf(button);
  if (dataset.do === "add_change") {
    byId("search").close();
    edit(dataset.do, { ...data, version: searchedVersion }, false);
  } else if (dataset.do) {
    edit(dataset.do, data);
  } else if ("confirms" in dataset) {
    send(button.parentElement.querySelector("form"));
  } else if ("district" in dataset) {
    inTurn(() => drawMapEditor(dataset.district || null));
  } else if (dataset.open === "search") {
    searchedVersion = data.version;
    byId("words").value = "";
    search("");
    byId("search").showModal();
  } else if (dataset.open === "map") {
    inTurn(() => openMapEditor(data.version));
  } else if (dataset.open === "play") {
    inTurn(() => playVersion(data.version));
  }
});

function search(typed) {
  const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  // Endings and numbers are left out, so that "coûter 1 point" finds "coût".
  const words = bare(typed).split(/[\s\d]+/).map((word) => word.replace(/(?<=...)(er|es|e|s)$/, ""));
  for (const item of byId("search").querySelectorAll("li")) item.hidden = !words.every((word) => bare(item.textContent).includes(word));
}

document.addEventListener("input", ({ target }) => target.id === "words" && search(target.value));

async function openMapEditor(version) {
  byId("map").dataset.version = version;
  for (const id of ["map-message", "map-city", "map-form"]) byId(id).replaceChildren();
  byId("map").showModal();
  await drawMapEditor();
}

async function drawMapEditor(district = null) {
  const answer = await ask("map", { state, version: byId("map").dataset.version, district });
  if (answer.error) return tell(answer);
  byId("map-form").innerHTML = answer.html;
  drawCity(byId("map-city"), answer.city);
  for (const node of byId("map-city").querySelectorAll(".map .district")) {
    const place = node.dataset.district;
    makeButton(node, answer.city.districts[place].name, () => inTurn(() => drawMapEditor(place)));
  }
  byId("map-form").querySelector("input[name], button").focus();
}

function upload(field) {
  const [file, reader, data] = [field.files[0], new FileReader(), dataOf(field)];
  reader.addEventListener("load", () => edit("upload", { ...data, name: file.name, contents: reader.result.split(",")[1] ?? "" }));
  reader.readAsDataURL(file.slice(0, 1_200_000)); // enough for the server to see that it is too large
  field.value = "";
}

let isBroken = false;
let wantedGrid = null;

async function drawStatus() {
  const status = await ask("status");
  if (status.error || status.broken || isBroken) tell({ error: status.error ?? status.broken });
  isBroken = Boolean(status.error ?? status.broken);
  if (isBroken) return;
  byId("stop").hidden = byId("progress").hidden = !status.running;
  byId("run").disabled = status.running;
  if (status.done === null) byId("progress").removeAttribute("value");
  else byId("progress").value = status.done;
  byId("status").textContent = status.text;
  byId("status").classList.toggle("failed", status.failed);
  if (status.state !== state) await followTheFile();
  wantedGrid = [status.state, status.edition, status.running].join();
}

async function drawCell(data) {
  const answer = await ask("cell", data);
  draw("cell", answer.html ?? "");
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function watchStatus() {
  for (;;) {
    await inTurn(drawStatus);
    await pause(500);
  }
}

// Reading the games takes time from playing them, so the grid rests for twice as long as it took.
async function watchGrid() {
  for (let drawn = null; ; await pause(200)) {
    if (wantedGrid === drawn) continue;
    const [wanted, start] = [wantedGrid, Date.now()];
    const answer = await ask("grid");
    if (answer.error) tell(answer);
    drawn = wanted;
    if (answer.html !== undefined) draw("grid", answer.html);
    if (byId("cell").firstElementChild) await drawCell(dataOf(byId("cell").firstElementChild));
    const rested = Date.now() + 2 * (Date.now() - start);
    while (Date.now() < rested && byId("run").disabled && wantedGrid.startsWith(wanted.split(",")[0])) await pause(200);
  }
}

byId("grid").addEventListener("click", async (event) => {
  const link = event.target.closest("td")?.querySelector("a[data-topic]");
  if (!link) return;
  event.preventDefault();
  await drawCell({ row: link.dataset.version, topic: link.dataset.topic });
  byId("cell").focus();
});

for (const name of ["run", "stop"]) {
  byId(name).addEventListener("click", () => inTurn(() => ask(name).then(tell).then(drawStatus)));
}

watchStatus();
watchGrid();
