// The way through the page. The URL's fragment names a tab, or something whose panel takes the tabs' place.

/**
 * For each: the tab that it lies under, and the tables that stay, narrowed to it.
 * @type {Record<string, { tab: string, narrows: string[] }>}
 */
const PANELS = {
  stage: { tab: "stages", narrows: ["operators"] },
  query: { tab: "queries", narrows: ["stages", "operators"] },
  job: { tab: "jobs", narrows: ["runs"] },
  why: { tab: "unusual", narrows: [] },
};
const articles = all(document, "article"),
  page = document.documentElement;
const search = make("input", {
  id: "find",
  type: "search",
  placeholder: "Search the tables",
  ariaLabel: "Search the tables",
});
const panel = make("div", { className: "view panel", tabIndex: -1 });
/** @type {WeakMap<HTMLElement, Painter>} */
const painters = new WeakMap();
let printing = false,
  width = 0;

const articleOf = (/** @type {URLSearchParams} */ choice) => articles[Number(choice.get("app"))] || articles[0];
const isShown = (/** @type {HTMLElement} */ element) => !element.closest("[hidden]");
const pairOf = (/** @type {string} */ fragment) => [...new URLSearchParams(fragment.slice(1))][0];

/**
 * The element whose attribute has one of the pairs that are chosen.
 * @param {HTMLElement} article
 * @param {string} attribute
 * @param {[string, string][]} pairs
 */
const named = (article, attribute, pairs) =>
  all(article, `[${attribute}]`).find((element) => {
    const [what, id] = pairOf(element.getAttribute(attribute) || "");
    return pairs.some((pair) => pair[0] === what && pair[1] === id);
  });

/**
 * Returns whether the page has that one's own panel.
 * @param {HTMLElement} article
 * @param {string} what
 * @param {string} id
 */
function fillPanel(article, what, id) {
  const source = named(article, "data-panel", [[what, id]]),
    key = `${article.id} ${what} ${id}`;
  const tab = first(article, `nav a[href$="view=${PANELS[what].tab}"]`);
  if (panel.dataset.key !== key) {
    panel.dataset.key = key;
    panel.innerHTML = source?.textContent || "";
    if (!source) {
      panel.append(
        make(
          "section",
          {},
          make("h2", {}, what === "why" ? id : `${what[0].toUpperCase()}${what.slice(1)} ${id}`),
          make(
            "p",
            { className: "aside" },
            !first(article, "[data-panel]")
              ? "These are its rows in the tables."
              : what === "query"
                ? `This page has no plan of it. If the log has one, evstat plan --html --sql ${id} LOG draws it.`
                : `This page has the details of only the weightiest.${what === "stage" ? ` For this one's, run evstat stage ${id} LOG.` : ""}`,
          ),
        ),
      );
    }
    if (tab)
      panel.prepend(
        make(
          "p",
          { className: "crumb" },
          make("a", { href: tab.getAttribute("href") || "" }, `\u2190 ${tab.textContent}`),
        ),
      );
  }
  first(article, ".top")?.after(panel);
  return !!source;
}

/** @param {HTMLElement} article @param {URLSearchParams} choice */
function tabOf(article, choice) {
  const views = all(article, "[data-view]"),
    words = wordsOf(choice.get("find") || "");
  const target =
    named(article, "data-at", [...choice]) || (choice.has("executor") ? first(article, "[data-role=executors]") : null);
  const view =
    views.find(({ dataset }) => dataset.view === choice.get("view")) ||
    target?.closest("[data-view]") ||
    (words.length
      ? views.find((each) => all(each, "table[data-long]").some((table) => Table.of(table).show({ words, printing })))
      : null) ||
    views[0];
  return view?.getAttribute("data-view");
}

/** @param {HTMLElement} article @param {URLSearchParams} choice */
function showTables(article, choice) {
  const what = Object.keys(PANELS).find((each) => choice.has(each)),
    words = wordsOf(choice.get("find") || "");
  const tables = all(article, "table").filter(isShown);
  for (const table of tables) {
    const marks = table.dataset.role === "executors" && choice.has("executor"),
      by = marks ? "executor" : panel.contains(table) ? undefined : what;
    const count = Table.of(table).show({ what: by, id: choice.get(by || "") || "", marks, words, printing });
    if (by && !count && !words.length) table.closest("section")?.setAttribute("hidden", "");
  }
  const searched = all(article, "section:has(table[data-long])").find(isShown);
  if (!searched) search.remove();
  else if (search.nextSibling !== searched) searched.before(search);
}

/**
 * Shows what is chosen, and hides the rest. Paper has every tab, unless a panel is open.
 * @param {HTMLElement} article
 * @param {URLSearchParams} choice
 */
function show(article, choice) {
  const what = Object.keys(PANELS).find((each) => choice.has(each)),
    tab = what ? PANELS[what].tab : tabOf(article, choice);
  const roles = !what
    ? []
    : [...PANELS[what].narrows, ...(fillPanel(article, what, choice.get(what) || "") ? [] : [tab])];
  if (!what) panel.remove();
  for (const view of all(article, "[data-view]")) {
    const parts = all(view, "section, .tiles");
    for (const part of parts) part.hidden = !!what && !roles.some((role) => first(part, `[data-role=${role}]`));
    view.hidden = what ? parts.every((part) => part.hidden) : !printing && view.dataset.view !== tab;
  }
  for (const link of all(article, "nav a"))
    link.ariaCurrent = link.getAttribute("href")?.endsWith(`view=${tab}`) ? "page" : null;
  showTables(article, choice);
  for (const figure of all(article, "figure").filter(isShown)) {
    if (!painters.has(figure)) painters.set(figure, PICTURES[figure.dataset.picture || ""](figure, rowsOf(figure)));
    painters.get(figure)?.(choice);
  }
  page.style.setProperty("--top", `${first(article, ".top")?.offsetHeight}px`);
}

function showAll() {
  const choice = chosen(),
    article = articleOf(choice);
  width = page.clientWidth;
  search.value = choice.get("find") || "";
  for (const each of articles) each.hidden = each !== article && (!printing || panel.isConnected);
  for (const each of articles.filter(isShown)) show(each, each === article ? choice : new URLSearchParams());
}

/**
 * The eye and the keyboard's focus go to what is chosen; or after Back, to where the reader was.
 * @param {boolean} moved
 */
function follow(moved) {
  const choice = chosen(),
    article = articleOf(choice),
    anchor = named(article, "data-at", [...choice]);
  if (choice.has("app")) first(document, ".index")?.removeAttribute("open");
  showAll();
  for (const old of all(document, ".target")) old.classList.remove("target");
  anchor?.classList.add("target");
  for (let fold = anchor?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  first(article, "[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  const target = [anchor, ...all(article, "tr.chosen, figure:has([data-wanted])")].find(
    (each) => each && isShown(each),
  );
  if (history.state?.scrolled !== undefined) return scrollTo(0, history.state.scrolled);
  if (target) target.scrollIntoView({ block: target.matches("figure") ? "start" : "center" });
  else scrollTo(0, Math.min(scrollY, article.offsetTop + (first(article, "header")?.offsetHeight || 0)));
  const focused = target ? first(target, "[aria-pressed=true]") || target : panel.isConnected ? panel : null;
  if (moved && focused && focused.tabIndex < 0) focused.tabIndex = -1;
  if (moved) focused?.focus({ preventScroll: true });
}

/** A click anywhere on a row follows the link that chooses it. @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {HTMLElement} */ (event.target),
    row = target.closest("tbody tr"),
    own = target.closest("a");
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.shiftKey ||
    (!own && !getSelection()?.isCollapsed)
  )
    return;
  const href = (
    own ||
    (row?.closest("[data-role=queries], [data-role=stages], [data-role=jobs]") && first(row, "a"))
  )?.getAttribute("href");
  if (!href) row?.classList.toggle("open");
  if (!href?.startsWith("#")) return;
  event.preventDefault();
  history.replaceState({ scrolled: scrollY }, "");
  history[href === location.hash ? "replaceState" : "pushState"](null, "", href);
  follow(true);
}

function setUpScheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (page.style.colorScheme ? page.style.colorScheme === "dark" : system.matches);
  try {
    page.style.colorScheme = localStorage.getItem("evstat-theme") || "";
  } catch {
    /* storage is turned off */
  }
  for (const nav of all(document, ".top nav")) {
    nav.after(
      Object.assign(
        button(
          "\u25d0",
          () => {
            page.style.colorScheme = isDark() ? "light" : "dark";
            try {
              localStorage.setItem("evstat-theme", page.style.colorScheme);
            } catch {
              /* storage is turned off */
            }
          },
          "Light or dark",
        ),
        { className: "scheme" },
      ),
    );
  }
}

search.oninput = () => {
  const view = search.closest("[data-view]")?.getAttribute("data-view");
  remember({ find: search.value, ...(!panel.isConnected && view && { view }) });
  showTables(articleOf(chosen()), chosen());
};
history.scrollRestoration = "manual";
addEventListener("popstate", () => follow(false));
addEventListener("resize", () => {
  if (page.clientWidth !== width && !printing) showAll();
});
addEventListener("click", onClick);
for (const name of ["beforeprint", "afterprint"]) {
  addEventListener(name, () => {
    printing = name === "beforeprint";
    showAll();
  });
}
// These ids are for the tabs of a page without scripts, and would make the browser scroll.
for (const view of all(document, "[data-view]")) view.removeAttribute("id");
setUpScheme();
all(document, ".copy").forEach(setUpCopy);
if (articles.length) follow(false);
