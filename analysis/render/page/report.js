// Sorts tables and copies commands. The page is complete without it.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function compareCells(first, second, isNumber, direction) {
  if (!isNumber) return direction * collator.compare(first.textContent, second.textContent);
  const [a, b] = [first, second].map((cell) =>
    parseFloat(cell.firstChild.data.replaceAll(",", "").replace("∞", "Infinity")));
  return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : direction * (a - b);
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isNumber = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isNumber;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const column = heading.cellIndex;
  body.append(...[...body.rows].sort((a, b) =>
    compareCells(a.cells[column], b.cells[column], isNumber, descends ? -1 : 1)));
}

for (const heading of document.querySelectorAll("th:not(.interval)")) {
  if (heading.closest("table").tBodies[0].rows.length < 3) continue;
  const button = document.createElement("button");
  button.title = "Sort";
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

// A line must not break at the dashes of an option.
for (const command of document.querySelectorAll(".commands dd")) {
  command.replaceChildren(...command.textContent.split(/( +)/).map((part, place) =>
    place % 2 ? part : Object.assign(document.createElement("span"), { textContent: part })));
}

for (const command of navigator.clipboard ? document.querySelectorAll(".commands dd") : []) {
  const button = document.createElement("button");
  button.className = "tool";
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  });
  command.previousSibling.append(button);
}
