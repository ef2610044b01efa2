// A job's runs over time. The points are its rows in the table of runs.
const MEASURES = {
  span: ["Wall time", "ms"],
  "task time": ["Task time", "ms"],
  "core time": ["Core time held", "ms"],
  input: ["Input", "bytes"],
};
const VERDICTS = {
  bad: ["loss", "worse than usual"],
  good: ["gain", "better than usual"],
  faint: ["rest", "a partial log"],
};

/** @param {HTMLTableRowElement} row @param {string[]} titles @param {string} measure @returns {Point[]} */
function pointOfRun(row, titles, measure) {
  const [started, run, value, verdict] = ["started", "run", measure, "verdict"].map(
    (title) => row.cells[titles.indexOf(title)],
  );
  const failed = /failed/.test(verdict.textContent || "");
  const [colour, series] = failed
    ? ["failed", "with a failure"]
    : Object.entries(VERDICTS).find(([tone]) => verdict.classList.contains(tone))?.[1] || ["working", "a run"];
  return !started.dataset.k || !value.dataset.k
    ? []
    : [
        {
          shape: failed ? "cross" : "dot",
          series,
          colour,
          x: Number(started.dataset.k),
          y: Number(value.dataset.k),
          low: 0,
          high: 0,
          hint: `${run.textContent}, at ${started.textContent}: ${value.textContent}; ${verdict.textContent}`,
          link: first(run, "a")?.getAttribute("href") || "",
        },
      ];
}

PICTURES.history = (figure, [{ job }]) => {
  const runs = first(document, "[data-role=runs]"),
    titles = runs ? all(runs, "th").map((heading) => heading.textContent || "") : [];
  const rows = runs
      ? Table.of(runs)
          .allRows()
          .filter((row) => Table.isOf(row, "job", job))
      : [],
    chart = make("div");
  let measure = "span";
  const paint = () => {
    const points = rows.flatMap((row) => pointOfRun(row, titles, measure)),
      y = MEASURES[/** @type {"span"} */ (measure)][1];
    for (const each of choices) each.ariaPressed = String(each.value === measure);
    chart.replaceChildren(
      ...(points.length
        ? drawChart({ title: figure.dataset.title || "", x: "date", y }, points, figure.clientWidth)
        : [make("p", { className: "aside" }, "None of its runs on this page has both a start time and this figure.")]),
    );
  };
  const choices = Object.entries(MEASURES).map(([value, [text]]) =>
    Object.assign(
      button(text, () => {
        measure = value;
        paint();
      }),
      { value },
    ),
  );
  figure.replaceChildren(make("p", { className: "tools" }, ...choices), chart);
  return paint;
};
