// On a sheet, a click or an arrow key chooses a cell, and the bar above shows its formula.

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

function choose(cell) {
  const formula = document.getElementById("cell-formula");
  if (!cell || !formula) return;
  document.querySelector(".chosen")?.classList.remove("chosen");
  cell.classList.add("chosen");
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  document.getElementById("cell-address").textContent = cell.dataset.cell;
  formula.textContent = cell.dataset.formula ?? cell.textContent;
}

function neighbour(cells, cell, key) {
  if (key === "ArrowLeft") return cells[cells.indexOf(cell) - 1];
  if (key === "ArrowRight") return cells[cells.indexOf(cell) + 1];
  const step = key === "ArrowDown" ? 1 : -1;
  const rowsAway = (other) => (other.parentElement.rowIndex - cell.parentElement.rowIndex) * step;
  const distance = (other) => rowsAway(other) * 100_000 + Math.abs(other.offsetLeft - cell.offsetLeft);
  return cells.filter((other) => rowsAway(other) > 0).sort((one, other) => distance(one) - distance(other))[0];
}

document.addEventListener("click", ({ target }) => choose(target.closest("[data-cell]")));

document.addEventListener("keydown", (event) => {
  const sheet = event.target.closest(".sheet");
  if (!sheet || !ARROWS.includes(event.key) || !document.getElementById("cell-formula")) return;
  event.preventDefault();
  const cells = [...sheet.querySelectorAll("[data-cell]")];
  const chosen = sheet.querySelector(".chosen");
  choose(chosen ? neighbour(cells, chosen, event.key) : cells[0]);
});
