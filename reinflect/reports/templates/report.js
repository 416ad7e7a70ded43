"use strict";
const PAGE = 30;
const FILTERS = ["language", "system", "kind", "against", "edit", "search"];
const MARK = "[\\u0300-\\u036f]";
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFD").replace(/[’‘ʼ]/g, "'").toLowerCase();
const rows = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: folded(element.querySelector("header").textContent),
  tags: element.querySelector("code").textContent.split(", "),
  answers: [...element.querySelectorAll(".answer")].map((answer) => ({
    ...answer.dataset,
    element: answer,
    edits: answer.dataset.edits?.split("\n") ?? [],
    text: folded(answer.querySelector("bdi").textContent),
  })),
}));
const tags = new Set(rows.flatMap((row) => row.tags));
let shown;

// A whole tag matches only itself. In any other word, a typed accent is required and the others are optional.
function matcher(word) {
  const tag = word.includes(":") ? word.toUpperCase() : word;
  if (tags.has(tag)) return (row) => row.tags.includes(tag);
  const letters = folded(word).match(new RegExp(`.${MARK}*`, "gu")).map(([base, ...marks]) =>
    `\\u{${base.codePointAt(0).toString(16)}}${marks.map((mark) => `(?=${MARK}*${mark})`).join("")}${MARK}*`);
  const pattern = new RegExp(letters.join(""), "u");
  return (row, answer) => pattern.test(row.text) || pattern.test(answer.text);
}

function listEdits(counts, chosen) {
  if (chosen && !counts.has(chosen)) counts.set(chosen, 0);
  const options = [...counts].sort((a, b) => b[1] - a[1]).map(([edit, count]) => new Option(`${edit} (${count})`, edit));
  byId("edit").replaceChildren(new Option("all", ""), ...options);
}

// The filters and the rows are both drawn from `state`, which the browser's history keeps.
function show(state) {
  const { language, system, kind, against, edit, search = "", limit = PAGE } = shown = state;
  const words = (search.match(/[^\s,;]+/g) ?? []).map(matcher);
  const [, how, rivalName] = against?.match(/(mends|breaks) (.*)/s) ?? [];
  const edits = new Map();
  let matches = 0;
  for (const row of rows) {
    const rival = row.answers.find((answer) => answer.system === rivalName);
    const mends = (one, other) => one?.kind === "correct" && other && other.kind !== "correct";
    const fitting = row.answers.filter((answer) => (!language || row.element.dataset.language === language)
      && (!system || answer.system === system)
      && (!kind || (kind === "any error" ? answer.kind !== "correct" : answer.kind === kind))
      && (!against || (how === "mends" ? mends(answer, rival) : mends(rival, answer)))
      && words.every((fits) => fits(row, answer)));
    for (const its of new Set(fitting.flatMap((answer) => answer.edits))) edits.set(its, (edits.get(its) ?? 0) + 1);
    const found = fitting.filter((answer) => !edit || answer.edits.includes(edit));
    for (const answer of row.answers) answer.element.hidden = !found.includes(answer) && answer !== rival;
    row.element.hidden = !found.length || ++matches > limit;
  }
  listEdits(edits, edit);
  for (const id of FILTERS) byId(id).value = state[id] ?? "";
  byId("matches").textContent = `${matches} of ${rows.length} rows match${matches > limit ? `; the first ${limit} are shown` : ""}.`;
  byId("more").hidden = matches <= limit;
  history.replaceState(state, "");
}

function each(selector, act) {
  for (const element of document.querySelectorAll(selector)) element.addEventListener("click", (event) => act(element, event));
}

byId("filters").addEventListener("input", () => show(Object.fromEntries(FILTERS.map((id) => [id, byId(id).value]))));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => show(history.state ?? shown));
each("#more", () => {
  const limit = shown.limit ?? PAGE;
  show({ ...shown, limit: limit * 4 });
  const next = rows.filter((row) => !row.element.hidden)[limit].element;
  next.tabIndex = -1;
  next.focus();
});
each("td a", (link, event) => {
  event.preventDefault();
  history.pushState(null, "", link.hash);
  show({ ...link.dataset });
  byId("rows").focus({ preventScroll: true });
  byId("rows").scrollIntoView();
});
each("[data-copy]", async (button) => {
  const block = button.nextElementSibling;
  getSelection().selectAllChildren(block);
  try {
    await navigator.clipboard.writeText(block.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => { button.textContent = "Copy"; }, 2000);
});
each("[data-save]", (button) => {
  const link = document.createElement("a");
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(button.previousElementSibling))}`;
  link.download = `${button.dataset.save}.svg`;
  link.click();
});
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth;
});
for (const box of document.querySelectorAll(".scroll")) widths.observe(box);
show(history.state ?? {});
