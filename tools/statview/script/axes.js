// Scales, and the round numbers along them.
const SECOND = 1000,
  MINUTE = 60 * SECOND,
  HOUR = 60 * MINUTE,
  DAY = 24 * HOUR;
const TIME_STEPS = [
  1,
  2,
  5,
  10,
  20,
  50,
  100,
  200,
  500,
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((n) => n * unit)),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
];

/** @typedef {{ at: number, text: string }} Tick */

/** The least of 1, 2, 5, 10 and so on that is at least `least`. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * ([1, 2, 5].find((n) => n * power >= least) || 10);
}

/** @param {number} ms */
function sayDuration(ms) {
  if (ms < SECOND) return ms ? `${ms} ms` : "0";
  const parts = { h: Math.floor(ms / HOUR), min: Math.floor((ms % HOUR) / MINUTE), s: (ms % MINUTE) / SECOND };
  return Object.entries(parts)
    .filter(([, n]) => n)
    .map(([unit, n]) => `${n} ${unit}`)
    .join(" ");
}

/**
 * At most `most` steps from `from` to `upto`.
 * @param {string} unit
 * @param {number} from
 * @param {number} upto
 * @param {number} most
 * @returns {Tick[]}
 */
function ticksOf(unit, from, upto, most) {
  const least = (upto - from) / Math.max(most, 1),
    timed = unit === "ms" || unit === "date";
  const power = unit === "bytes" ? Math.min(Math.floor(Math.log2(Math.max(upto, 1)) / 10), 5) : 0;
  const step =
    unit === "bytes"
      ? 2 ** Math.ceil(Math.log2(Math.max(least, 1)))
      : !timed
        ? roundStep(least)
        : TIME_STEPS.find((each) => each >= least && (unit === "ms" || each >= MINUTE)) || DAY * roundStep(least / DAY);
  const say = (/** @type {number} */ at) => {
    if (unit === "ms") return sayDuration(at);
    if (unit === "date")
      return new Date(at)
        .toISOString()
        .slice(step < DAY ? 5 : 0, step < DAY ? 16 : 10)
        .replace("T", " ");
    if (unit === "bytes")
      return `${Number((at / 1024 ** power).toFixed(3))} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`;
    return at.toLocaleString("en", { notation: step >= 1e5 ? "compact" : "standard", maximumSignificantDigits: 9 });
  };
  const start = Math.ceil(from / step);
  return Array.from({ length: Math.min(Math.floor(upto / step) - start + 1, 100) }, (_, i) => (start + i) * step).map(
    (at) => ({ at, text: say(at) }),
  );
}

/**
 * @param {number} from
 * @param {number} upto
 * @param {number} start
 * @param {number} end
 * @returns {(value: number) => number}
 */
const scale = (from, upto, start, end) => (value) => start + ((value - from) / (upto - from || 1)) * (end - start);

/**
 * @param {Tick[]} ticks
 * @param {(value: number) => number} x
 * @param {number} top
 * @param {number} bottom
 * @param {number} width
 */
const axisAcross = (ticks, x, top, bottom, width) =>
  ticks.flatMap(({ at, text }) => [
    draw("path", { class: "grid", d: `M${x(at)} ${top}V${bottom + 4}` }),
    draw("text", { class: "tick x", x: Math.min(x(at), width - 3.4 * text.length), y: bottom + 17 }, text),
  ]);

/** @param {Tick[]} ticks @param {(value: number) => number} y @param {number} left @param {number} right */
const axisUp = (ticks, y, left, right) =>
  ticks.flatMap(({ at, text }) => [
    draw("path", { class: "grid", d: `M${left} ${y(at)}H${right}` }),
    draw("text", { class: "tick y", x: left - 6, y: y(at) + 4 }, text),
  ]);
