"use strict";
// Sorting, narrowing and the colour scheme. The page is complete without this.
const ROWS_AT_FIRST = 200;
const root = document.documentElement;
root.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
document.getElementById("theme").onclick = () => root.classList.toggle("dark");

const lists = (ids, id) => id === null || (ids || "").split(",").includes(id);

function pill(text, action) {
  const button = document.createElement("button");
  button.className = "pill";
  button.textContent = text;
  button.onclick = action;
  return button;
}

function sortBy(view, heading) {
  const cellOf = (row) => row.cells[heading.cellIndex];
  const numeric = view.rows.some((row) => "k" in cellOf(row).dataset);
  const was = heading.getAttribute("aria-sort");
  const sign = (was ? was === "ascending" : numeric) ? -1 : 1;
  const keyOf = (cell) => (numeric ? Number(cell.dataset.k) : cell.textContent);
  const keys = new Map(view.rows.map((row) => [row, keyOf(cellOf(row))]));
  const compare = (a, b) =>
    numeric ? isNaN(a) - isNaN(b) || sign * (a - b) : sign * a.localeCompare(b);
  view.rows.sort((a, b) => compare(keys.get(a), keys.get(b)) || 0);
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
}

function setUp(article) {
  const chosen = { q: null, s: null };
  const views = [...article.querySelectorAll("table")].map((table) => {
    const footer = document.createElement("div");
    table.parentNode.after(footer);
    return { table, footer, role: table.dataset.role, rows: [...table.tBodies[0].rows], all: false };
  });

  function choose(key, id) {
    chosen[key] = chosen[key] === id ? null : id;
    if (key === "q") chosen.s = null;
    drawAll();
  }

  function draw(view) {
    const byQuery = view.role === "stages" || view.role === "operators";
    const byStage = view.role === "operators";
    const rows = view.rows.filter((row) =>
      (!byQuery || lists(row.dataset.q, chosen.q)) && (!byStage || lists(row.dataset.s, chosen.s)));
    const shown = view.all ? rows : rows.slice(0, ROWS_AT_FIRST);
    const body = document.createDocumentFragment();
    for (const row of shown) {
      row.classList.toggle("chosen", view.role === "queries" ? row.dataset.q === chosen.q :
        view.role === "stages" && row.dataset.s === chosen.s);
      body.append(row);
    }
    view.table.tBodies[0].replaceChildren(body);
    view.footer.replaceChildren();
    if (byQuery && chosen.q !== null) {
      view.footer.append(pill(`Only query ${chosen.q} \u00d7`, () => choose("q", null)));
    }
    if (byStage && chosen.s !== null) {
      view.footer.append(pill(`Only stage ${chosen.s} \u00d7`, () => choose("s", null)));
    }
    if (shown.length < rows.length) {
      view.footer.append(pill(`Show all ${rows.length} rows`, () => { view.all = true; draw(view); }));
    }
  }

  function drawAll() {
    views.forEach(draw);
    for (const span of article.querySelectorAll(".timeline i")) {
      span.classList.toggle("dim", !lists(span.dataset.q, chosen.q) || !lists(span.dataset.s, chosen.s));
    }
  }

  article.onclick = ({ target }) => {
    const view = views.find((v) => v.table.contains(target));
    const row = target.closest("tr");
    if (target.matches(".timeline i")) {
      choose("s", target.dataset.s);
    } else if (view && target.closest("th")) {
      sortBy(view, target.closest("th"));
      draw(view);
    } else if (view && row) {
      row.classList.toggle("open");
      if (view.role === "queries") choose("q", row.dataset.q);
      if (view.role === "stages") choose("s", row.dataset.s);
    }
  };
  drawAll();
}

document.querySelectorAll("article").forEach(setUp);
