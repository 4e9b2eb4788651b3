// Editing a version's map.
let boardOf = null;

async function drawBoard() {
  const { city, error } = await ask("board", { version: boardOf });
  if (error) return tell({ error });
  drawCity(byId("board-map"), city);
  for (const node of byId("board-map").querySelectorAll(".map .district")) {
    const { name } = city.districts[node.dataset.district];
    makeButton(node, name, () => editDistrict(name));
  }
}

function openBoard(version) {
  byId("board-title").textContent = boardOf = version;
  for (const id of ["district", "board-message", "board-map"]) byId(id).replaceChildren();
  byId("board").showModal();
  drawBoard();
}

async function changeBoard(name, body) {
  const { error, message } = await ask(name, { version: boardOf, ...body });
  byId("board-message").textContent = error ?? message ?? "";
  if (error) return;
  byId("district").replaceChildren();
  await drawBoard();
  byId("add-district").focus();
  inTurn(drawForm);
}

async function editDistrict(old) {
  swap("district", await ask("district", { version: boardOf, name: old }));
  const form = byId("district").querySelector("form");
  form.elements.name.focus();
  form.elements.drop?.addEventListener("click", () => changeBoard("remove_district", { old }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const data = new FormData(form);
    changeBoard("set_district", { ...Object.fromEntries(data), old, neighbours: data.getAll("neighbours") });
  });
}

byId("add-district").addEventListener("click", () => editDistrict(null));
byId("close").addEventListener("click", () => byId("board").close());
byId("upload").addEventListener("change", ({ target }) => {
  const [file, reader] = [target.files[0], new FileReader()];
  reader.onload = () => changeBoard("upload", { name: file.name, contents: reader.result.split(",")[1] ?? "" });
  reader.readAsDataURL(file.slice(0, 1_200_000)); // enough for the server to see that it is too large
  target.value = "";
});
