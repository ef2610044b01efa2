// A plan as a graph, laid out by d3-hierarchy. Its rows flow upwards.
const BOX_WIDTH = 216,
  BOX_HEIGHT = 56,
  GAP_ACROSS = 28,
  GAP_DOWN = 38,
  MARGIN = 30,
  LEAST_READABLE = 0.85,
  MOST_FOUND = 50;
const FACTS = {
  time: "Own time",
  company: "That holds",
  mark: "Of note",
  note: "Adapted",
  rowsIn: "Rows in",
  rows: "Rows out",
  size: "Size",
  files: "Files",
  spill: "Memory spilled",
};
const TEXTS = {
  detail: "In short",
  condition: "Condition",
  partitionFilters: "Partition filters",
  pushedFilters: "Pushed filters",
};

/** @typedef {{ data: Box, x: number, y: number, parent: Placed | null, depth: number }} Placed */

/** @param {Box} root @returns {Placed[]} Each has the middle of its top edge. */
function layOut(root) {
  const placed = d3
    .tree()
    .nodeSize([BOX_WIDTH + GAP_ACROSS, BOX_HEIGHT + GAP_DOWN])
    .separation(() => 1)(d3.hierarchy(root))
    .descendants()
    .slice(1);
  const left = extent(placed.map(({ x }) => x))[0];
  for (const box of placed)
    Object.assign(box, { x: box.x - left + BOX_WIDTH / 2 + MARGIN, y: box.y - BOX_HEIGHT - GAP_DOWN + MARGIN });
  return placed;
}

/**
 * Behind the boxes: a patch for each stage, and the edges, which are as thick as their rows have digits.
 * @param {Placed[]} placed
 * @param {number} width
 * @param {number} height
 */
function drawEdges(placed, width, height) {
  const patches = [draw("g", { class: "patch" }), draw("g", { class: "patch critical" })],
    edges = draw("g", {}),
    labels = draw("g", {});
  const half = BOX_WIDTH / 2 + 7;
  for (const { data, x, y, parent, depth } of placed) {
    const row = data.operator?.row || {},
      critical = row.critical === "1",
      within = parent?.data.operator?.row.stage === row.stage;
    const below = (parent?.y || 0) + BOX_HEIGHT,
      middle = (y + below) / 2,
      d = `M${x} ${y}C${x} ${middle} ${parent?.x} ${middle} ${parent?.x} ${below}`;
    if (row.stage)
      patches[+critical].append(
        draw("rect", {
          x: x - half,
          y: y - (within ? 7 : 20),
          width: 2 * half,
          height: BOX_HEIGHT + (within ? 14 : 27),
          rx: 8,
        }),
      );
    if (row.stage && within)
      patches[+critical].append(
        draw("path", { d: `M${x - half} ${y}h${2 * half}L${(parent?.x || 0) + half} ${below}h${-2 * half}Z` }),
      );
    if (row.stage && !within)
      labels.append(
        draw(
          "text",
          { class: critical ? "stage critical" : "stage", x: x - BOX_WIDTH / 2, y: y - 6 },
          `stage ${row.stage.slice(0, 9)}${critical ? " \u2605" : ""}`,
        ),
      );
    if (depth === 1) continue;
    const digits = Math.log10(1 + Number(row.flow || 0));
    edges.append(
      draw("path", { class: row.flow ? "edge" : "edge unknown", d, style: `--digits:${digits.toFixed(1)}` }),
    );
    const side = within && (parent?.x || 0) > x ? -1 : 1;
    if (row.rows)
      labels.append(
        draw(
          "text",
          { class: side < 0 ? "rows y" : "rows", x: x + side * (7 + digits / 2), y: y - 5 },
          `${row.rows} ${row.rows === "1" ? "row" : "rows"}`,
        ),
      );
  }
  return draw("svg", { width, height, "aria-hidden": "true" }, ...patches, edges, labels);
}

/** @param {Operator} operator */
function boxOfOperator(operator) {
  const { row, links } = operator,
    flag = differs(operator) ? row.verdict : links.length ? "finding" : row.spill ? "spill" : "";
  const box = make(
    "button",
    { className: `operator ${row.verdict}`, value: row.key },
    make("b", {}, row.name),
    make("span", {}, row.note || row.detail || (row.reuses ? "drawn elsewhere" : "")),
    make("span", { className: "time" }, [row.time, row.mark.replace(" of the time", "")].filter(Boolean).join("; ")),
    ...(flag ? [make("em", {}, flag)] : []),
  );
  box.style.setProperty("--heat", `${Math.round(100 * Math.sqrt(Math.min(+row.heat, 1)))}%`);
  return box;
}

/** @param {Operator[]} folded */
const boxOfFold = (folded) =>
  make(
    "button",
    { className: "operator fold" },
    make("b", {}, `+ ${folded.length.toLocaleString("en")} operators`),
    make("span", {}, [...new Set(folded.slice(0, 30).map(({ row }) => row.name))].join(", ")),
    make("span", {}, "Choose to unfold"),
  );

/** @param {Operator} operator */
function detailsOf({ row, links }) {
  const elsewhere = (/** @type {string} */ key) => {
    const choice = chosen();
    choice.set("node", key);
    return `#${choice}`;
  };
  const leads = [
    ...links.map(({ name, link }) => [name, link]),
    [`Stage ${row.stage.split(",")[0]}`, row.link],
    ["What it reuses", row.reuses && elsewhere(row.reuses)],
    ["On the other side", row.counterpart && elsewhere(row.counterpart)],
  ];
  const facts = [
    ...Object.entries(FACTS).map(([key, name]) => [name, row[key]]),
    ["Compared", row.verdict],
    ["Stages", row.stage && `${row.stage}${row.critical === "1" ? ", on the critical path" : ""}`],
  ];
  return [
    make("h3", {}, row.name),
    make(
      "p",
      { className: "links" },
      ...leads.filter(([, href]) => href).map(([text, href]) => make("a", { href }, text)),
    ),
    make(
      "dl",
      {},
      ...facts.filter(([, value]) => value).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]),
    ),
    ...Object.entries(TEXTS)
      .filter(([key]) => row[key])
      .flatMap(([key, name]) => [make("span", { className: "aside" }, name), make("code", {}, row[key])]),
  ];
}

/** A mouse drags the graph, as a finger does by itself. @param {HTMLElement} frame */
function letDrag(frame) {
  frame.onpointermove = (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1 && event.target !== frame)
      frame.scrollBy(-event.movementX, -event.movementY);
  };
}

class Plan {
  /** @param {HTMLElement} figure @param {Row[]} rows */
  constructor(figure, rows) {
    const { top, operators, byKey } = operatorsOf(rows);
    this.rows = rows;
    this.top = top;
    this.operators = operators;
    this.byKey = byKey;
    this.shown = shownAtFirst(operators);
    /** @type {Map<Operator, HTMLElement>} */
    this.boxes = new Map();
    /** @type {Set<Operator>} */
    this.found = new Set();
    /** @type {Operator | undefined} */
    this.selected = undefined;
    this.size = { width: 1, height: 1 };
    this.zoom = 0;
    this.canvas = make("div", { className: "canvas" });
    this.frame = make("div", { className: "frame", role: "group", ariaLabel: figure.dataset.title }, this.canvas);
    this.details = make("aside", { ariaLive: "polite" });
    letDrag(this.frame);
    figure.replaceChildren(
      this.toolbar(),
      make("div", { className: "graph" }, this.frame, this.details),
      legend([
        ["heat", "redder: more of the task time"],
        ["flow", "thicker: more rows, flowing upwards"],
        ["patch", "a stage"],
        ["patch critical", "\u2605 a stage on the critical path"],
      ]),
    );
  }

  toolbar() {
    const count = make("span", { role: "status" }),
      find = make("input", {
        type: "search",
        placeholder: "Find an operator or a table",
        ariaLabel: "Find in the plan",
      });
    const unfold = button("Unfold all", () => {
      const whole = this.shown.size < this.operators.length;
      this.shown = whole ? new Set(this.operators) : shownAtFirst(this.operators);
      unfold.textContent = whole ? "Fold the cheap parts" : "Unfold all";
      this.select(this.selected, true);
    });
    unfold.hidden = this.shown.size === this.operators.length;
    find.oninput = () => {
      const words = wordsOf(find.value),
        found = !words.length
          ? []
          : this.operators.filter(({ row }) =>
              words.every((word) => `${row.name} ${row.detail} ${row.condition}`.toLowerCase().includes(word)),
            );
      count.textContent = words.length ? `${found.length} found` : "";
      this.mark(found);
    };
    return make(
      "p",
      { className: "tools" },
      button("+", () => this.zoomTo(this.zoom * 1.3), "Zoom in"),
      button("\u2212", () => this.zoomTo(this.zoom / 1.3), "Zoom out"),
      button(
        "Fit",
        () =>
          this.zoomTo(Math.min(this.frame.clientWidth / this.size.width, (0.7 * innerHeight) / this.size.height, 1)),
        "Fit the whole plan",
      ),
      unfold,
      find,
      count,
    );
  }

  paint() {
    const placed = layOut(boxesOf(this.top, this.shown));
    const width = extent(placed.map(({ x }) => x))[1] + BOX_WIDTH / 2 + MARGIN,
      height = extent(placed.map(({ y }) => y))[1] + BOX_HEIGHT + MARGIN / 2;
    this.size = { width, height };
    this.boxes.clear();
    this.canvas.replaceChildren(drawEdges(placed, width, height));
    for (const {
      data: { operator, folded },
      x,
      y,
    } of placed) {
      const box = operator ? boxOfOperator(operator) : boxOfFold(folded);
      box.onclick = () => (operator ? this.choose(operator) : this.unfold(folded));
      Object.assign(box.style, {
        left: `${x - BOX_WIDTH / 2}px`,
        top: `${y}px`,
        width: `${BOX_WIDTH}px`,
        height: `${BOX_HEIGHT}px`,
      });
      if (operator) this.boxes.set(operator, box);
      this.canvas.append(box);
    }
    this.canvas.style.setProperty("--width", `${width}`);
    this.canvas.style.setProperty("--height", `${height}`);
    this.zoomTo(this.zoom || Math.max(Math.min(this.frame.clientWidth / width, 1), LEAST_READABLE));
  }

  /** What was in the middle stays there. @param {number} zoom */
  zoomTo(zoom) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.frame,
      kept = Math.min(Math.max(zoom, 0.02), 2),
      factor = kept / (this.zoom || kept);
    this.canvas.style.setProperty("--zoom", `${(this.zoom = kept)}`);
    this.frame.scrollTo(
      (scrollLeft + clientWidth / 2) * factor - clientWidth / 2,
      (scrollTop + clientHeight / 2) * factor - clientHeight / 2,
    );
  }

  /** @param {Operator} operator */
  centre(operator) {
    const box = this.boxes.get(operator)?.getBoundingClientRect(),
      frame = this.frame.getBoundingClientRect();
    if (box)
      this.frame.scrollBy(
        box.x + box.width / 2 - frame.x - frame.width / 2,
        box.y + box.height / 2 - frame.y - frame.height / 2.5,
      );
  }

  /** @param {Operator | undefined} operator @param {boolean} anew Whether to lay it out again, and go to that one. */
  select(operator, anew) {
    this.selected = operator;
    if (operator) this.shown.add(operator);
    if (anew) this.paint();
    for (const [each, box] of this.boxes) {
      box.ariaPressed = String(each === operator);
      box.classList.toggle("found", this.found.has(each));
    }
    this.details.replaceChildren(...(operator ? detailsOf(operator) : []));
    if (operator && anew) this.centre(operator);
  }

  /** @param {Operator} operator */
  choose(operator) {
    remember({ node: operator.row.key });
    this.select(operator, false);
  }

  /** @param {Operator[]} folded */
  unfold(folded) {
    const next = byInterest(folded).slice(0, MOST_A_STEP);
    for (const operator of next) this.shown.add(operator);
    this.select(next[0], true);
    this.boxes.get(next[0])?.focus({ preventScroll: true });
  }

  /** Shows these, and goes to the costliest. @param {Operator[]} found @param {Operator} [operator] Or to this one. */
  mark(found, operator) {
    const ranked = byHeat(found);
    this.found = new Set(found);
    for (const each of ranked.slice(0, MOST_FOUND)) this.shown.add(each);
    this.select(operator || ranked[0] || this.selected, true);
  }

  /** @param {URLSearchParams} choice */
  follow(choice) {
    const named = this.byKey.get(choice.get("node") || ""),
      stage = choice.get("mark");
    const marked = this.rows.flatMap(
      (row) => (stage && row.stage.split(",").includes(stage) && this.byKey.get(row.key)) || [],
    );
    this.selected ||= byHeat(this.operators.filter(differs))[0] || byHeat(this.operators)[0];
    this.mark(marked, named);
    this.frame.toggleAttribute("data-wanted", !!named || marked.length > 0);
  }
}

PICTURES.plan = (figure, rows) => {
  const plan = new Plan(figure, rows);
  return (choice) => plan.follow(choice);
};
