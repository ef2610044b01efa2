// Which of a plan's operators are drawn, and which wait in a fold.
const MOST_UNFOLDED = 24,
  MOST_AT_FIRST = 8,
  MOST_A_STEP = 16;

/**
 * @typedef {{ row: Row, links: Row[], children: Operator[], depth: number, peak: number }} Operator The peak is the
 * most heat in it or beneath it.
 */
/**
 * @typedef {{ operator?: Operator, folded: Operator[], children: Box[] }} Box It is one operator, or a fold of
 * several, or the top.
 */

/**
 * A parent's row comes before its children's. A row that is `for` another is a link of that one, or another key of
 * it.
 * @param {Row[]} rows
 */
function operatorsOf(rows) {
  /** @type {Operator} */
  const top = { row: {}, links: [], children: [], depth: 0, peak: 0 };
  /** @type {Map<string, Operator>} */
  const byKey = new Map(),
    operators = rows
      .filter((row) => row.name && !row.for)
      .map((row) => {
        const parent = byKey.get(row.parent) || top,
          operator = { row, links: [], children: [], depth: parent.depth + 1, peak: +row.heat };
        parent.children.push(operator);
        byKey.set(row.key, operator);
        return operator;
      });
  for (const { row, peak } of operators.toReversed()) {
    const parent = byKey.get(row.parent);
    if (parent) parent.peak = Math.max(parent.peak, peak);
  }
  for (const row of rows) {
    const operator = byKey.get(row.for);
    if (operator && row.key) byKey.set(row.key, operator);
    else if (operator && row.link) operator.links.push(row);
  }
  return { top, operators, byKey };
}

/** The way down to the costliest comes first. @param {Operator[]} operators */
const byInterest = (operators) => operators.toSorted((a, b) => b.peak - a.peak || a.depth - b.depth);

/** Of those that are timed as one, the first is the one that shows their time. @param {Operator[]} operators */
const byHeat = (operators) => operators.toSorted((a, b) => +b.row.heat - +a.row.heat || +b.row.wanted - +a.row.wanted);

/** From its counterpart in a comparison. @param {Operator} operator */
const differs = ({ row }) => !!row.verdict && row.verdict !== "same";

/** @param {Operator[]} operators */
function shownAtFirst(operators) {
  const ranked = byInterest(operators),
    differing = ranked.filter(differs).slice(0, MOST_A_STEP);
  const shown = new Set([
    ...operators.filter((each) => +each.row.wanted || each.links.length),
    ...differing,
    ...operators.slice(0, 1),
  ]);
  for (const operator of ranked) {
    if ((shown.size < MOST_AT_FIRST && (operator.peak || !ranked[0].peak)) || operators.length <= MOST_UNFOLDED)
      shown.add(operator);
  }
  return shown;
}

/**
 * From one that is not shown, all such that hang together with it, and those beneath them that are.
 * @param {Operator} start
 * @param {Set<Operator>} shown
 */
function foldFrom(start, shown) {
  const members = [start],
    exits = [];
  for (const member of members) {
    for (const child of member.children) {
      if (shown.has(child)) exits.push(child);
      else members.push(child);
    }
  }
  return { members, exits };
}

/**
 * Under one operator, all the branches with nothing to show make one fold.
 * @param {Operator} top
 * @param {Set<Operator>} shown
 */
function boxesOf(top, shown) {
  /** @type {Box[]} */
  const waiting = [];
  /** @param {Operator[]} members @param {Operator[]} [exits] @returns {Box} */
  const boxOf = (members, exits = []) => {
    if (members.length > 1) return { folded: members, children: exits.map((exit) => boxOf([exit])) };
    waiting.push({ operator: members[0], folded: [], children: [] });
    return waiting[waiting.length - 1];
  };
  const root = boxOf([top]);
  for (const box of waiting) {
    const cheap = [];
    for (const child of box.operator?.children || []) {
      const fold = shown.has(child) ? null : foldFrom(child, shown);
      if (fold && !fold.exits.length) cheap.push(fold.members);
      else box.children.push(fold ? boxOf(fold.members, fold.exits) : boxOf([child]));
    }
    if (cheap.length) box.children.push(boxOf(cheap.flat()));
  }
  return root;
}
