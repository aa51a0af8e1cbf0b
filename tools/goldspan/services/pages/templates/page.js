// The address holds the whole view: filters, words, page, open items and the chosen metric.
// Every control only changes the address, and `show` draws what the address says.
const ROWS = 25;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const items = data.items.map(([id, title, status, badges, values, columns]) => ({ id, title, status, badges, values, columns }));
const view = () => new URLSearchParams(location.hash.slice(1));
const count = (number) => number.toLocaleString("en");
let printing = false;

// Text only ever becomes a text node, so nothing in it is taken for markup.
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

const language = (text) => (/\p{Script=Han}/u.test(text) ? "zh" : "en");
const compact = (text) => text.replace(/\n\s*\n/g, "\n");
const prose = (name, text, className = "text") => element(name, { className, lang: language(text) }, compact(text));
const badge = ([text, tone]) => element("span", { className: `badge ${tone}` }, text);

function go(change, { replace = false } = {}) {
  const next = view();
  change(next);
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
}

function choose(name, value, options) {
  go((next) => {
    for (const old of [name, "page", "item"]) next.delete(old);
    if (value) next.set(name, value);
  }, options);
  show();
}

// Search

const fold = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[‘’‚]/g, "'").replace(/[“”„«»「」『』]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-").replace(/。/g, ".").replace(/、/g, ",");

function searched(item) {
  const parts = item.columns.flat().filter(([, , , , isSearched]) => isSearched);
  const texts = parts.flatMap(([, lines, passages, facts]) => [
    ...lines, ...passages.map(([number]) => data.passages[number][1]), ...facts.map(([, value]) => value),
  ]);
  return fold([item.id, item.title, ...texts].join("\n"));
}

function withWords(typed) {
  const words = fold(typed).split(/\s+/).filter(Boolean);
  return items.filter((item) => words.every((word) => (item.text ??= searched(item)).includes(word)));
}

// One item

function marked(text, marks) {
  const letters = [...text];
  const piece = (start, end) => compact(letters.slice(start, end).join(""));
  const tags = { evidence: "mark", removed: "del", added: "ins" };
  const pieces = marks.flatMap(([start, end, kind], at) => [
    piece(marks[at - 1]?.[1] ?? 0, start), element(tags[kind], {}, piece(start, end)),
  ]);
  return element("p", { className: "text", lang: language(text) }, pieces, piece(marks.at(-1)?.[1] ?? 0));
}

function passage([number, label, marks, badges, folded]) {
  const [source, text, absent] = data.passages[number];
  const head = [label && element("b", {}, label), source && prose("span", source, "source"), ...badges.map(badge)];
  const body = [text && marked(text, marks), absent && element("p", { className: "quiet" }, absent)];
  if (!folded || !text) {
    return element("div", { className: "passage" }, element("p", { className: "head" }, head), body);
  }
  const summary = element("summary", { className: "head" }, head, prose("span", text.slice(0, 200), "opening"));
  return element("details", { className: "passage", open: printing }, summary, body);
}

function part([heading, lines, passages, facts]) {
  const pairs = facts.map(([name, value]) => element("div", {}, element("dt", {}, name), prose("dd", value)));
  return element(
    "section", {}, element("h3", {}, heading), lines.map((line) => prose("p", line)), passages.map(passage),
    pairs.length && element("dl", {}, pairs),
  );
}

function details(item) {
  const columns = item.columns.map((parts) => element("div", {}, parts.map(part)));
  const link = element("a", { href: `#${new URLSearchParams({ item: item.id })}`, className: "own" }, "Link to this item");
  return element("div", { className: "body" }, element("div", { className: "columns" }, columns), link);
}

function row(item, open) {
  const summary = element(
    "summary", {}, badge(item.status), prose("span", item.title, "question"),
    element("span", { className: "aside" }, item.badges.map(badge), element("code", {}, item.id)),
  );
  const made = element("details", { className: "item", open }, summary, open && details(item));
  summary.addEventListener("click", () => {
    if (made.children.length === 1) made.append(details(item));
    go((next) => {
      next.set("page", byId("rows").dataset.page);
      if (next.get("page") === "1") next.delete("page");
      if (made.open) next.delete("item", item.id);
      else next.append("item", item.id);
    }, { replace: true });
  });
  return made;
}

// The list

const NATURAL = ["easy", "low", "medium", "hard", "high", "adversarial"];
const inOrder = (a, b) => NATURAL.indexOf(a) - NATURAL.indexOf(b) || a.localeCompare(b, "en", { numeric: true });
const filters = data.fields.map((field, at) => {
  const name = field.replaceAll("_", " ");
  const select = element("select", { id: `filter-${field}`, ariaLabel: name, autocomplete: "off" });
  select.addEventListener("change", () => choose(field, select.value));
  return { field, at, name, select };
});
const clear = element("a", { href: "#all", id: "clear" }, "Show all");
byId("filters").append(...filters.map(({ select }) => select), clear);

// Each choice says how many items it would leave, given the other filters.
function showFilter({ field, at, name, select }, others, chosen) {
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const item of others) for (const value of item.values[at]) counts.set(value, (counts.get(value) ?? 0) + 1);
  const options = [...counts.keys()].sort(inOrder).map((value) => new Option(`${value} (${count(counts.get(value))})`, value));
  select.replaceChildren(new Option(`Any ${name}`, ""));
  for (const option of options) select.append(option);
  Object.assign(select, { value: chosen, className: chosen ? "chosen" : "", disabled: !counts.size });
}

function showPager(page, pages) {
  const button = (text, to) => {
    const made = element("button", { disabled: to < 1 || to > pages }, text);
    made.addEventListener("click", () => {
      choose("page", to);
      byId("items").scrollIntoView();
    });
    return made;
  };
  const where = element("span", { className: "quiet" }, `Page ${count(page)} of ${count(pages)}`);
  byId("pager").replaceChildren(...(pages > 1 ? [button("Previous", page - 1), where, button("Next", page + 1)] : []));
}

function showItems(now) {
  const [typed, open] = [now.get("words") ?? "", now.getAll("item")];
  const active = filters.filter(({ field }) => now.get(field));
  const found = withWords(typed);
  const fitting = (some) => found.filter((item) => some.every(({ field, at }) => item.values[at].includes(now.get(field))));
  for (const filter of filters) {
    showFilter(filter, fitting(active.filter((other) => other !== filter)), now.get(filter.field) ?? "");
  }
  const listed = fitting(active);
  const pages = Math.ceil(listed.length / ROWS);
  const linked = Math.floor(listed.findIndex((item) => item.id === open[0]) / ROWS) + 1;
  const page = Math.max(1, Math.min(parseInt(now.get("page")) || linked, pages));
  const unknown = open.filter((id) => !items.some((item) => item.id === id));
  const notes = [...unknown.map((id) => `This page has no item “${id}”.`), !listed.length && "No item fits."];
  const rows = byId("rows");
  rows.dataset.page = page;
  rows.replaceChildren(...notes.filter(Boolean).map((note) => prose("p", note, "note")));
  for (const item of printing ? listed : listed.slice((page - 1) * ROWS, page * ROWS)) {
    rows.append(row(item, printing || open.includes(item.id)));
  }
  if (byId("words").value !== typed) byId("words").value = typed;
  clear.hidden = !typed && !active.length;
  byId("shown").textContent = `${clear.hidden ? "" : `${count(listed.length)} of `}${count(items.length)}`;
  showPager(page, pages);
}

// Charts that show one metric at a time

function showMetric(now) {
  const select = byId("metric");
  if (!select) return;
  select.value = now.get("metric");
  if (select.selectedIndex < 0) select.selectedIndex = 0;
  for (const one of document.querySelectorAll("[data-estimates]")) {
    const [mean, low, high, n] = JSON.parse(one.dataset.estimates)[select.selectedIndex] ?? [];
    const track = one.querySelector(".track");
    track.style.cssText = n ? `--mean:${mean};--low:${low};--high:${high}` : "visibility:hidden";
    track.ariaLabel = n ? `${low.toFixed(3)} to ${high.toFixed(3)}` : "";
    one.querySelector(".number").replaceChildren(n ? mean.toFixed(2) : "", element("small", {}, n ? `n=${count(n)}` : "not measured"));
  }
}

function show() {
  showItems(view());
  showMetric(view());
}

function arrive() {
  show();
  if ([...view().keys()].some((name) => name !== "metric")) {
    (document.querySelector(".item[open]") ?? byId("items")).scrollIntoView();
  }
}

// Paper cannot be clicked, so it gets every item that fits the filters, and all that is folded.
function prepareForPaper(starts) {
  if (printing === starts) return;
  printing = starts;
  for (const folded of document.querySelectorAll("details:not(.item, .passage)")) folded.open = starts;
  show();
}

for (const section of document.querySelectorAll("[data-name]")) {
  const button = element("button", {}, section.dataset.name);
  button.addEventListener("click", () => section.scrollIntoView());
  document.querySelector("nav").append(button);
}
byId("words").addEventListener("input", ({ target }) => choose("words", target.value, { replace: view().has("words") }));
byId("metric")?.addEventListener("change", ({ target }) => {
  go((next) => next.set("metric", target.value));
  showMetric(view());
});
// A link keeps the chosen metric, and leads to the list even where the address is the same already.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const metric = view().has("metric") ? `&${new URLSearchParams({ metric: view().get("metric") })}` : "";
  history.pushState(null, "", link.hash + metric);
  arrive();
});
addEventListener("popstate", arrive);
// Chromium flips the medium while it counts the pages, so a print job outranks the medium.
let inPrintJob = false;
addEventListener("beforeprint", () => prepareForPaper((inPrintJob = true)));
addEventListener("afterprint", () => prepareForPaper((inPrintJob = false)));
matchMedia("print").addEventListener("change", ({ matches }) => prepareForPaper(inPrintJob || matches));
history.scrollRestoration = "manual";
arrive();
