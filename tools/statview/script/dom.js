"use strict";
// What the scripts share. They are joined into one, this first and page.js last.

/** @typedef {Record<string, string>} Row */
/** @typedef {(choice: URLSearchParams) => void} Painter It is called whenever its picture is shown. */

/** @type {Record<string, (figure: HTMLElement, rows: Row[]) => Painter>} */
const PICTURES = {};

/**
 * A text among the children stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties] @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const SVG_SPACE = make("div", { innerHTML: "<svg></svg>" }).children[0].namespaceURI;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function draw(tag, attributes, ...children) {
  const element = /** @type {SVGElement} */ (document.createElementNS(SVG_SPACE, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {ParentNode} within @param {string} selector */
const all = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
/** @param {ParentNode} within @param {string} selector */
const first = (within, selector) => /** @type {HTMLElement | null} */ (within.querySelector(selector));

/** @param {string} text @param {() => void} onclick @param {string} [title] */
const button = (text, onclick, title) => make("button", { onclick, ...(title && { title, ariaLabel: title }) }, text);

/** @param {[string, string][]} entries Each is a class for its swatch, and its meaning. */
const legend = (entries) =>
  make(
    "p",
    { className: "legend" },
    ...entries.map(([className, text]) => make("span", {}, make("i", { className }), text)),
  );

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

/** What is chosen lives in the URL's fragment. */
const chosen = () => new URLSearchParams(location.hash.slice(1));

/**
 * Changes that.
 * @param {Record<string, string>} changes An empty one is taken out.
 * @param {boolean} [step] Whether Back undoes it.
 */
function remember(changes, step) {
  const choice = chosen();
  for (const [name, value] of Object.entries(changes)) {
    if (value) choice.set(name, value);
    else choice.delete(name);
  }
  history[step ? "pushState" : "replaceState"](history.state, "", `#${choice}`);
}

/** @param {HTMLElement} figure @returns {Row[]} */
function rowsOf(figure) {
  const [names, ...lines] = String(figure.dataset.rows)
    .split("\n")
    .map((line) => line.split("\t"));
  return lines.map((fields) => Object.fromEntries(names.map((name, i) => [name, fields[i]])));
}
