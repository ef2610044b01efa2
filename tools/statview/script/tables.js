// Tables that sort, search, narrow to what is chosen, and lay out only the rows that are shown.
const FIRST_ROWS = 30,
  FIRST_ROWS_AT_MOST = 40,
  ROWS_A_STEP = 500,
  PRINTED_ROWS = 100;

/** @typedef {{ what?: string, id?: string, marks?: boolean, words: string[], printing: boolean }} Filter */

class Table {
  /** @type {WeakMap<Element, Table>} */
  static made = new WeakMap();

  /** @param {Element} element */
  static of(element) {
    return Table.made.get(element) || new Table(/** @type {HTMLTableElement} */ (element));
  }

  /** @param {HTMLTableRowElement} row @param {string} what @param {string} id */
  static isOf(row, what, id) {
    return (row.dataset[what === "stage" ? "s" : "g"] || "").split(",").includes(id);
  }

  /** @param {HTMLTableElement} element */
  constructor(element) {
    const box = /** @type {HTMLElement} */ (element.parentNode);
    const columns = button("All columns", () => {
      columns.textContent = element.classList.toggle("whole") ? "Fewer columns" : "All columns";
    });
    Table.made.set(element, this);
    this.element = element;
    this.body = element.tBodies[0];
    this.rest = first(box, "script");
    this.rows = [...this.body.rows];
    this.most = 0;
    /** @type {Filter} */
    this.filter = { words: [], printing: false };
    /** @type {Map<HTMLTableRowElement, string>} */
    this.texts = new Map();
    this.more = button("", () => this.showMore());
    this.printed = make("p", { className: "printed" });
    columns.className = "narrow-only";
    box.after(make("p", { className: "tools" }, this.more, ...(first(element, ".o") ? [columns] : [])), this.printed);
    for (const heading of all(element, "th:has(button)")) {
      heading.onclick = () => this.sortBy(/** @type {HTMLTableCellElement} */ (heading));
    }
  }

  /** The page holds a long table's later rows as its own markup, with the log's text escaped. */
  allRows() {
    if (this.rest) this.rows = this.rows.concat([...make("tbody", { innerHTML: this.rest.textContent || "" }).rows]);
    this.rest = null;
    return this.rows;
  }

  /** @param {HTMLTableRowElement} row */
  textOf(row) {
    if (!this.texts.has(row))
      this.texts.set(
        row,
        [...row.cells]
          .map((cell) => cell.textContent)
          .join(" ")
          .toLowerCase(),
      );
    return this.texts.get(row) || "";
  }

  /** Returns how many rows fit. @param {Filter} filter */
  show(filter) {
    const { what, id = "", marks, printing } = (this.filter = filter);
    const words = "long" in this.element.dataset ? filter.words : [];
    const isChosen = (/** @type {HTMLTableRowElement} */ row) => !!what && Table.isOf(row, what, id);
    const rows = !(printing || this.most || words.length || what)
      ? this.rows
      : this.allRows().filter(
          (row) => (!what || marks || isChosen(row)) && words.every((word) => this.textOf(row).includes(word)),
        );
    const count = rows.length + Number(this.rest?.dataset.rows || 0);
    const most = printing
      ? PRINTED_ROWS
      : this.most || (count > FIRST_ROWS_AT_MOST && "long" in this.element.dataset ? FIRST_ROWS : count);
    const shown = rows.filter((row, i) => i < most || (marks && isChosen(row)));
    for (const row of shown) row.classList.toggle("chosen", !!marks && isChosen(row));
    if (shown.length !== this.body.rows.length || shown.some((row, i) => row !== this.body.rows[i])) {
      this.body.replaceChildren(...shown);
    }
    const filters = [
      ...(what && !marks ? [what === "job" ? "one job" : `${what} ${id}`] : []),
      ...(words.length ? [`the search "${words.join(" ")}"`] : []),
    ];
    this.printed.textContent = [
      filters.length ? `This table is filtered by ${filters.join(" and ")}.` : "",
      shown.length < count ? `${count - shown.length} more of its ${count} rows are left out.` : "",
    ]
      .join(" ")
      .trim();
    this.more.hidden = count > 0 && shown.length === count;
    this.more.disabled = !count;
    this.more.textContent = !count
      ? "No row fits"
      : count - most > ROWS_A_STEP
        ? `Show ${ROWS_A_STEP} more of ${count} rows`
        : `Show all ${count} rows`;
    return count;
  }

  /** The focus goes on to the first of the new rows. */
  showMore() {
    const before = new Set(this.body.rows);
    this.most = (this.most || FIRST_ROWS) + ROWS_A_STEP;
    this.show(this.filter);
    const row = [...this.body.rows].find((each) => !before.has(each));
    if (row) (first(row, "a") || Object.assign(row, { tabIndex: -1 })).focus();
  }

  /**
   * Amounts in different units are not compared: each unit's rows stay together.
   * @param {HTMLTableCellElement} heading
   */
  sortBy(heading) {
    const keys = this.allRows().map((row) => {
      const { dataset, textContent } = row.cells[heading.cellIndex];
      return { row, text: textContent || "", unit: dataset.u || "", value: Number(dataset.k) };
    });
    const numeric = keys.some((key) => !isNaN(key.value)),
      was = heading.ariaSort;
    const sign = (was ? was === "ascending" : numeric) ? -1 : 1,
      words = new Intl.Collator(undefined, { numeric: true });
    keys.sort((a, b) =>
      !numeric
        ? sign * words.compare(a.text, b.text)
        : Number(isNaN(a.value)) - Number(isNaN(b.value)) ||
          words.compare(b.unit, a.unit) ||
          sign * (a.value - b.value) ||
          0,
    );
    this.rows = keys.map((key) => key.row);
    for (const other of all(this.element, "th")) other.ariaSort = null;
    heading.ariaSort = sign < 0 ? "descending" : "ascending";
    this.show(this.filter);
  }
}
