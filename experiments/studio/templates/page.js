// What the whole page shares. The server writes every word, and keeps all that must last.
const byId = (id) => document.getElementById(id);

async function ask(name, body = {}) {
  try {
    const response = await fetch(`${name}?lang=${document.documentElement.lang}`, { method: "POST", body: JSON.stringify(body) });
    return await response.json();
  } catch {
    return { error: document.body.dataset.lost };
  }
}

// Requests go one at a time, so that nothing is drawn from an older answer than the last.
let queue = Promise.resolve();
const inTurn = (work) => (queue = queue.then(work, work));

function tell({ error, message }) {
  const place = byId(byId("map").open ? "map-message" : "message");
  place.textContent = error ?? message ?? "";
  byId("message").hidden = !byId("message").textContent;
}

// Nodes are changed in place, so that the focus, a click under way and what is unfolded all stay.
function patch(old, fresh) {
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  olds.slice(news.length).forEach((node) => node.remove());
  news.forEach((node, i) => {
    if (!olds[i]) old.append(node);
    else if (olds[i].nodeName !== node.nodeName) olds[i].replaceWith(node);
    else if (node.nodeType === Node.ELEMENT_NODE) patchElement(olds[i], node);
    else olds[i].nodeValue = node.nodeValue;
  });
}

function patchElement(old, fresh) {
  const { value, checked } = fresh;
  const isTyped = old === document.activeElement && old.type === "text" && old.value !== old.sent && old.value !== old.defaultValue;
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value: text } of fresh.attributes) if (old.getAttribute(name) !== text) old.setAttribute(name, text);
  patch(old, fresh);
  if (old.type === "checkbox") old.checked = checked;
  else if (["text", "select-one"].includes(old.type) && !isTyped && old.value !== value) old.value = value;
}

function draw(id, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patch(byId(id), template.content);
}

// A district or a militant, for the mouse and the keyboard alike.
function makeButton(node, label, press) {
  for (const [name, value] of Object.entries({ role: "button", tabindex: 0, "aria-label": label })) node.setAttribute(name, value);
  node.addEventListener("click", press);
  node.addEventListener("keydown", (event) => {
    if (event.target !== node || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    press(event);
  });
}

// With a `height`, the map grows or shrinks a little to fill it.
function drawCity(parent, side, height) {
  const [left, top] = [parent.scrollLeft, parent.scrollTop];
  parent.replaceChildren();
  const city = buildCity(parent, side);
  buildTable(parent, city);
  const zooms = height ? [1.6, 1.4, 1.25, 1.1, 1, 0.92, 0.85] : [1];
  for (const zoom of zooms) {
    city.map.style.zoom = 1;
    fitCity(city, parent.clientWidth / zoom);
    const isLegible = zoom <= 1 || (city.named && !city.turned);
    city.map.style.zoom = zoom;
    if (isLegible && parseFloat(city.map.style.height) * zoom <= height) break;
  }
  drawMap(city, side.frames[0]);
  drawTable(city, side.frames[0]);
  parent.scrollTo(left, top);
}

// The second click of a double click would land on whatever the first has put there.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, [role=button]") || event.target.closest("#take-back, .history")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

document.addEventListener("click", ({ target }) => target.closest("[data-close]")?.closest("dialog").close());

function showPart(name) {
  for (const button of document.querySelectorAll("[data-show]")) {
    button.setAttribute("aria-current", button.dataset.show === name);
    byId(button.dataset.show).hidden = button.dataset.show !== name;
  }
  history.replaceState(null, "", `${location.pathname}${location.search}#${name}`);
  tell({});
  scrollTo(0, 0);
}
