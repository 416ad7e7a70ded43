"use strict";
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/[’‘ʼ]/g, "'").toLowerCase();
const rows = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: folded(element.querySelector("header").textContent),
  answers: [...element.querySelectorAll(".answer")].map((answer) => ({
    element: answer,
    text: folded(answer.querySelector("bdi").textContent),
  })),
}));
let limit = PAGE;

function filter(newLimit) {
  limit = newLimit;
  const [language, system, kind] = ["language", "system", "kind"].map((id) => byId(id).value);
  const search = folded(byId("search").value.trim());
  let matches = 0;
  for (const row of rows) {
    let any = false;
    for (const { element, text } of row.answers) {
      const its = element.dataset;
      const fits = (!language || row.element.dataset.language === language)
        && (!system || its.system === system)
        && (!kind || (kind === "any error" ? its.kind !== "correct" : its.kind === kind))
        && (row.text.includes(search) || text.includes(search));
      element.hidden = !fits;
      any ||= fits;
    }
    row.element.hidden = !any || ++matches > limit;
  }
  byId("matches").textContent = `${matches} of ${rows.length} rows match${matches > limit ? `; the first ${limit} are shown` : ""}.`;
  byId("more").hidden = matches <= limit;
}

function each(selector, act) {
  for (const element of document.querySelectorAll(selector)) element.addEventListener("click", () => act(element));
}

byId("filters").addEventListener("input", () => filter(PAGE));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
each("#more", () => filter(limit * 4));
each("#errors a", (link) => {
  for (const [id, value] of Object.entries({ ...link.dataset, search: "" })) byId(id).value = value;
  filter(PAGE);
});
each("[data-copy]", (button) => {
  const block = button.nextElementSibling;
  getSelection().selectAllChildren(block);
  navigator.clipboard?.writeText(block.textContent).then(
    () => { button.textContent = "Copied"; },
    () => { button.textContent = "Selected: now copy it"; },
  );
});
each("[data-save]", (button) => {
  const plot = button.previousElementSibling;
  const link = document.createElement("a");
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(plot))}`;
  link.download = `${plot.getAttribute("aria-label").split(",")[0].toLowerCase().replaceAll(" ", "-")}.svg`;
  link.click();
});
filter(PAGE);
