// The cores, the parts of the span and each stage attempt, on one axis that zooms.
const MOST_LANES = 40,
  MOST_LINKS = 400,
  AXIS_ROOM = 44,
  CORES_HEIGHT = 130,
  STRIP_HEIGHT = 12;
/** @type {[string, string][]} */
const SPAN_PARTS = [
  ["start", "before the first job"],
  ["working", "a task ran"],
  ["waiting", "a job, but no task"],
  ["driver", "the driver alone"],
];
/** @type {[string, string][]} */
const STAGE_STATES = [
  ["critical", "on the critical path"],
  ["other", "another stage"],
  ["failed", "failed"],
  ["unended", "not ended"],
  ["unbegun", "no task began"],
];

/** @typedef {{ row: Row, from: number, upto: number, lane: number }} Stretch */

/** Each on the lowest free lane; or if there is none, on the one that is free soonest. @param {Stretch[]} stages */
function dealLanes(stages) {
  /** @type {number[]} */
  const ends = [];
  for (const stage of [...stages].sort((a, b) => a.from - b.from)) {
    const free = ends.findIndex((end) => end <= stage.from);
    stage.lane = free >= 0 ? free : ends.length < MOST_LANES ? ends.length : ends.indexOf(Math.min(...ends));
    ends[stage.lane] = stage.upto;
  }
  return ends.length;
}

/** @param {Stretch[]} slices @param {(ms: number) => number} x @param {number} width */
function drawCores(slices, x, width) {
  // Spark ends a task a little after it has started the next, so more can seem busy than are held.
  const [held, busy] = ["held", "busy"].map((key) => extent(slices.map(({ row }) => +row[key]))[1]);
  const most = Math.max(Math.round(held > 0.9 * busy ? held : busy + 0.45), 1),
    y = scale(0, most, CORES_HEIGHT, 20);
  const area = (/** @type {string} */ name, /** @type {(row: Row) => number} */ top, /** @type {number} */ base) =>
    draw("path", {
      class: `area ${name}`,
      d: `M${x(slices[0].from)} ${base}${slices.map((s) => `V${top(s.row)}H${x(s.upto)}`).join("")}V${base}`,
    });
  const base = CORES_HEIGHT + 4 + STRIP_HEIGHT;
  return [
    draw("text", { class: "tick y", x: AXIS_ROOM - 6, y: 9 }, "cores"),
    ...axisUp(ticksOf("count", 0, most, 4), y, AXIS_ROOM, width),
    ...["held", "busy"].map((key) => area(key, (row) => y(Math.min(+row[key], most)), CORES_HEIGHT)),
    // They are stacked, so each is drawn over those before it.
    ...SPAN_PARTS.map(([name], i) =>
      area(
        name,
        (row) =>
          base -
          STRIP_HEIGHT *
            Math.min(
              SPAN_PARTS.slice(i).reduce((sum, [key]) => sum + +row[key], 0),
              1,
            ),
        base,
      ),
    ),
  ];
}

/**
 * The weightiest come first, and only so many are links, since each slows the drawing.
 * @param {Stretch[]} stages
 * @param {(ms: number) => number} x
 * @param {number} top
 * @param {number} step
 */
function drawStages(stages, x, top, step) {
  const boxOf = (/** @type {Stretch} */ s) => ({
    x: x(s.from),
    y: top + s.lane * step,
    width: Math.max(x(s.upto) - x(s.from) - 1, 1.5),
    height: step - 2,
  });
  const crowd = [...Map.groupBy(stages.slice(MOST_LINKS), (s) => s.row.state)].map(([state, some]) =>
    draw("path", {
      class: `crowd ${state}`,
      d: some
        .map(boxOf)
        .map((b) => `M${b.x} ${b.y}h${b.width}v${b.height}H${b.x}`)
        .join(""),
    }),
  );
  return [
    ...crowd,
    ...stages.slice(0, MOST_LINKS).map((s) => {
      const box = boxOf(s),
        { link, hint, stage, state } = s.row,
        name = hint.slice(hint.indexOf(": ") + 2),
        room = Math.floor((box.width - 8) / 6.4);
      const text = room > stage.length + 8 ? `${stage} ${name}`.slice(0, room) : room >= stage.length ? stage : "";
      return draw(
        "a",
        { ...(link && { href: link }), tabindex: -1, class: `attempt ${state}`, "aria-label": hint },
        draw("rect", { ...box, rx: 2 }),
        draw("text", { x: box.x + 4, y: box.y + step / 2 + 3 }, step > 14 ? text : ""),
      );
    }),
  ];
}

PICTURES.timeline = (figure, rows) => {
  const span = Number(figure.dataset.span),
    stretches = rows.map((row) => ({ row, from: +row.from, upto: +row.upto, lane: 0 }));
  const slices = stretches.filter((s) => !s.row.state),
    stages = stretches.filter((s) => s.row.state),
    lanes = dealLanes(stages);
  const top = slices.length ? CORES_HEIGHT + STRIP_HEIGHT + 14 : 4,
    step = lanes > 20 ? 12 : 22,
    bottom = top + lanes * step;
  const svg = draw("svg", {
    tabindex: 0,
    role: "group",
    "aria-label": "The run over time. Plus and minus zoom, and the arrow keys move.",
  });
  const readout = make("p", { className: "readout", role: "status" }, "Drag across it to zoom, or choose a stage.");
  let from = 0,
    upto = span,
    width = 0,
    dragged = false;

  const paint = () => {
    const linear = scale(from, upto, AXIS_ROOM, (width = figure.clientWidth)),
      x = (/** @type {number} */ ms) => linear(Math.min(Math.max(ms, from), upto));
    svg.setAttribute("viewBox", `0 0 ${width} ${bottom + 24}`);
    svg.replaceChildren(
      ...axisAcross(ticksOf("ms", from, upto, width / 110), x, 14, bottom, width),
      ...(slices.length ? drawCores(slices, x, width) : []),
      ...drawStages(
        stages.filter((s) => s.upto >= from && s.from <= upto),
        x,
        top,
        step,
      ),
    );
  };
  const setRange = (/** @type {number} */ start, /** @type {number} */ length) => {
    const kept = Math.round(Math.min(Math.max(length, 10), span));
    from = Math.round(Math.min(Math.max(start, 0), span - kept));
    upto = from + kept;
    paint();
  };
  const zoomTo = (/** @type {number} */ start, /** @type {number} */ length) => {
    const before = upto - from;
    setRange(start, length);
    remember(
      upto - from < span ? { from: `${from}`, upto: `${upto}` } : { from: "", upto: "" },
      upto - from !== before,
    );
  };
  const zoom = (/** @type {number} */ factor) =>
    zoomTo(from + ((upto - from) * (1 - factor)) / 2, (upto - from) * factor);
  const move = (/** @type {number} */ share) => zoomTo(from + (upto - from) * share, upto - from);
  /** @type {Record<string, () => void>} */
  const keys = {
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    ArrowLeft: () => move(-0.4),
    ArrowRight: () => move(0.4),
    0: () => zoomTo(0, span),
  };
  const placeOf = (/** @type {PointerEvent} */ event) =>
    Math.min(Math.max(event.clientX - svg.getBoundingClientRect().x, AXIS_ROOM), width);

  svg.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    keys[event.key]();
    event.preventDefault();
  };
  svg.onpointerover = (event) => {
    readout.textContent =
      /** @type {Element} */ (event.target).closest("a")?.getAttribute("aria-label") || readout.textContent;
  };
  svg.ondragstart = (event) => event.preventDefault();
  svg.addEventListener("click", (event) => {
    if (dragged) event.preventDefault();
  });
  svg.onpointerdown = (down) => {
    const start = placeOf(down),
      brush = draw("path", { class: "brush" }),
      timeAt = scale(AXIS_ROOM, width, from, upto);
    dragged = false;
    svg.onpointermove = (event) => {
      if (!event.buttons || !(dragged ||= Math.abs(placeOf(event) - start) > 8)) return;
      svg.setPointerCapture(event.pointerId);
      brush.setAttribute("d", `M${start} 0H${placeOf(event)}V${bottom}H${start}`);
      svg.append(brush);
    };
    svg.onpointerup = svg.onpointercancel = (event) => {
      const ends = [start, placeOf(event)].map(timeAt);
      svg.onpointermove = svg.onpointerup = null;
      brush.remove();
      if (dragged && event.type === "pointerup") zoomTo(Math.min(...ends), Math.abs(ends[1] - ends[0]));
    };
  };
  figure.replaceChildren(
    make(
      "p",
      { className: "tools" },
      button("+", keys["+"], "Zoom in"),
      button("\u2212", keys["-"], "Zoom out"),
      button("\u2190", keys.ArrowLeft, "Earlier"),
      button("\u2192", keys.ArrowRight, "Later"),
      button("The whole run", keys[0]),
    ),
    ...(slices.length
      ? [
          legend([
            ["held", "cores held"],
            ["busy", "cores busy"],
          ]),
        ]
      : []),
    svg,
    readout,
    ...(slices.length ? [Object.assign(legend(SPAN_PARTS), { title: "The strip" })] : []),
    Object.assign(legend(STAGE_STATES.filter(([state]) => stages.some((s) => s.row.state === state))), {
      title: "The stages",
    }),
  );
  return (choice) =>
    setRange(Number(choice.get("from")) || 0, Number(choice.get("upto")) - Number(choice.get("from")) || span);
};
