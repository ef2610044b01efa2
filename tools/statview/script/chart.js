// A chart of points. Those of one series and shape make a line, a band, or dots or crosses. A rule
// lies across the chart at its y, a tick stands at its x, and a mark is a ring with a label above.

/** @typedef {{ shape: string, series: string, colour: string, x: number, y: number, low: number, high: number,
 *   hint: string, label?: string, link?: string }} Point */
/**
 * @typedef {{ x: (value: number) => number, y: (value: number) => number, left: number, right: number, top: number,
 * bottom: number }} Plot
 */

/** @param {number[]} values */
const extent = (values) =>
  values.reduce(([least, most], value) => [Math.min(least, value), Math.max(most, value)], [Infinity, -Infinity]);

/**
 * Cores double along their axis.
 * @param {string} unit
 * @param {Point[]} points
 * @param {number} left
 * @param {number} right
 * @param {boolean} padded
 */
function across(unit, points, left, right, padded) {
  const values = points.filter((point) => point.shape !== "rule").map((point) => point.x);
  let [from, upto] = extent(values);
  if (unit === "cores") {
    const linear = scale(Math.log2(from), Math.log2(upto), left + 12, right - 12),
      x = (/** @type {number} */ cores) => linear(Math.log2(cores));
    let last = -Infinity;
    return {
      x,
      ticks: [...new Set(values)]
        .sort((a, b) => a - b)
        .filter((at) => x(at) > last + 30 && (last = x(at)))
        .map((at) => ({ at, text: `${at}` })),
    };
  }
  const room = (upto - from || (unit === "date" ? HOUR : upto || 1)) * (padded || from === upto ? 0.06 : 0);
  [from, upto] = [Math.max(from - room, 0), upto + room];
  return {
    x: scale(from, upto, left, right),
    ticks: ticksOf(unit, from, upto, (right - left) / (unit === "count" ? 60 : 95)),
  };
}

/** @param {Point[]} points They share a series and a shape. @param {Plot} plot @returns {SVGElement[]} */
function drawSeries(points, { x, y, left, right }) {
  const { shape, colour } = points[0],
    sorted = [...points].sort((a, b) => a.x - b.x);
  const through = (/** @type {Point[]} */ some, /** @type {"y" | "low" | "high"} */ key) =>
    some.map((p) => `${x(p.x)} ${y(p[key])}`).join("L");
  if (shape === "band")
    return [
      draw("path", {
        class: `band ${colour}`,
        d: `M${through(sorted, "high")}L${through([...sorted].reverse(), "low")}Z`,
      }),
    ];
  if (shape === "rule") return [draw("path", { class: `rule ${colour}`, d: `M${left} ${y(points[0].y)}H${right}` })];
  if (shape === "tick") {
    return points.flatMap((p) => [
      draw("path", { class: `stroke ${colour}`, d: `M${x(p.x)} ${y(p.y) - 14}v28` }),
      draw("text", { class: "label x", x: x(p.x), y: y(p.y) - 18 }, p.label || ""),
    ]);
  }
  const r = shape === "line" || points.length > 200 ? 3 : 5;
  return [
    ...(shape === "line" ? [draw("path", { class: `stroke ${colour}`, d: `M${through(sorted, "y")}` })] : []),
    ...sorted.map((p) => {
      const dot =
        shape === "cross"
          ? draw("path", { class: `point cross ${colour}`, d: `M${x(p.x) - 5} ${y(p.y) - 5}l10 10m0-10l-10 10` })
          : draw("circle", { class: `point ${shape} ${colour}`, cx: x(p.x), cy: y(p.y), r });
      dot.setAttribute("aria-label", p.hint);
      return p.link ? draw("a", { href: p.link, tabindex: -1 }, dot) : dot;
    }),
  ];
}

/** Each label has a line of its own, so none hides another. @param {Point[]} marks @param {Plot} plot */
const drawMarks = (marks, { x, y, right }) => [
  ...marks.flatMap((p, i) => [
    draw("path", { class: `guide ${p.colour}`, d: `M${x(p.x)} ${y(p.y)}V${4 + 17 * i}` }),
    draw("circle", { class: `ring ${p.colour}`, cx: x(p.x), cy: y(p.y), r: 6 + 3 * i }),
  ]),
  ...marks.map(({ label = "", colour, x: at }, i) =>
    draw(
      "text",
      {
        class: `label mark ${colour}`,
        x: Math.max(Math.min(x(at) + 5, right - 7.6 * label.length), 0),
        y: 15 + 17 * i,
      },
      label,
    ),
  ),
];

/**
 * Dots in one row that would hide each other are set above and below it.
 * @param {Point[]} points
 * @param {(value: number) => number} x
 */
function spread(points, x) {
  const dots = points.filter((p) => p.shape !== "tick").map((p) => ({ ...p }));
  for (const crowd of Map.groupBy(dots, (p) => `${p.y} ${Math.round(x(p.x) / 8)}`).values()) {
    crowd.forEach((p, i) => {
      p.y += (i - (crowd.length - 1) / 2) * Math.min(0.15, 0.6 / crowd.length);
    });
  }
  return [...dots, ...points.filter((p) => p.shape === "tick")];
}

/**
 * The pointer and the arrow keys choose a point, whose figures stand under the chart.
 * @param {SVGElement} svg
 * @param {Point[]} points
 * @param {Plot} plot
 */
function readoutOf(svg, points, { x, y }) {
  const idle = points.some((p) => p.link) ? "Choose a point to open its run." : "Choose a point for its figures.";
  const readout = make("p", { className: "readout", role: "status" }, idle),
    cursor = draw("circle", { class: "cursor", r: 0 });
  let at = -1;
  const moveTo = (/** @type {number} */ index) => {
    const p = points[(at = Math.max(0, Math.min(index, points.length - 1)))];
    for (const [name, value] of Object.entries({ cx: x(p.x), cy: y(p.y), r: 8 }))
      cursor.setAttribute(name, String(value));
    readout.textContent = p.hint;
  };
  const moveNear = (/** @type {MouseEvent} */ event) => {
    const box = svg.getBoundingClientRect();
    const distances = points.map((p) => Math.hypot(box.x + x(p.x) - event.clientX, box.y + y(p.y) - event.clientY));
    moveTo(distances.indexOf(extent(distances)[0]));
    return distances[at];
  };
  const open = () => {
    if (points[at]?.link) location.assign(points[at].link || "");
  };
  svg.append(cursor);
  svg.onpointermove = moveNear;
  svg.onclick = (event) => {
    if (moveNear(event) < 20 && !(/** @type {Element} */ (event.target).closest("a"))) open();
  };
  svg.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (step) {
      moveTo(at + step);
      event.preventDefault();
    } else if (event.key === "Enter") open();
  };
  return readout;
}

/**
 * @param {{ title: string, x: string, y: string }} about The units of its axes.
 * @param {Point[]} points
 * @param {number} width
 */
function drawChart(about, points, width) {
  const marks = points.filter((p) => p.shape === "mark"),
    sides = about.y === "sides";
  const top = 10 + 17 * marks.length,
    bottom = top + (sides ? 120 : Math.min(Math.max(width * 0.3, 180), 300)),
    right = width - 10;
  const most = extent(points.map((p) => Math.max(p.y, p.shape === "band" ? p.high : 0)))[1] * 1.06 || 1;
  const levels = sides
    ? [
        { at: 1, text: "before" },
        { at: 0, text: "after" },
      ]
    : ticksOf(about.y, 0, most, (bottom - top) / 40);
  const left = 12 + 6.5 * extent(levels.map((tick) => tick.text.length))[1];
  const { x, ticks } = across(about.x, points, left, right, !points.some((p) => p.shape === "line"));
  const plot = { x, y: sides ? scale(-0.4, 1.6, bottom, top) : scale(0, most, bottom, top), left, right, top, bottom };
  const placed = sides ? spread(points, x) : points;
  const series = [
    ...Map.groupBy(
      placed.filter((p) => p.shape !== "mark"),
      (p) => `${p.shape} ${p.colour} ${p.series}`,
    ).values(),
  ];
  const height = bottom + (about.x === "cores" ? 40 : 24);
  const svg = draw(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      tabindex: 0,
      role: "group",
      "aria-label": `${about.title}. The arrow keys go from point to point.`,
    },
    ...axisUp(levels, plot.y, left, right),
    ...axisAcross(ticks, x, top, bottom, width),
    ...(about.x === "cores" ? [draw("text", { class: "tick x", x: (left + right) / 2, y: height - 5 }, "cores")] : []),
  );
  for (const some of series) svg.append(...drawSeries(some, plot));
  svg.append(...drawMarks(marks, plot));
  return [
    legend(series.map(([p]) => [`${p.shape} ${p.colour}`, p.series])),
    svg,
    readoutOf(
      svg,
      placed.filter((p) => p.hint && p.shape !== "band").sort((a, b) => a.x - b.x),
      plot,
    ),
  ];
}

PICTURES.chart = (figure, rows) => {
  const { title = "", x = "", y = "" } = figure.dataset;
  const points = rows.map(
    (row) => /** @type {Point} */ ({ ...row, x: +row.x, y: +row.y, low: +row.low, high: +row.high }),
  );
  return () =>
    figure.replaceChildren(
      make("figcaption", {}, title),
      ...(points.length ? drawChart({ title, x, y }, points, figure.clientWidth) : []),
    );
};
