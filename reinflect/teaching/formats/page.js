"use strict";
const words = document.body.dataset;
const apostrophes = new RegExp("[" + words.apostrophes + "]", "g");
const exercises = Array.from(document.querySelectorAll(".exercise"));
const letters = document.getElementById("letters");
const boxes = (exercise) => Array.from(exercise.querySelectorAll("textarea"));
const answers = (exercise) => JSON.parse(exercise.dataset.answers);
let currentBox;

// Judging an answer

// Capitals, spacing, Unicode form, look-alike marks, an opening ¿ or ¡, and a final . or ! do not count.
function plain(text) {
  return text.normalize("NFC").toLocaleLowerCase(words.casing).normalize("NFD")
    .replace(/[\u200b\u2060\ufeff\u00ad¿¡]/g, "").replace(/[\u0331\u0332]/g, "\u0320")
    .replace(apostrophes, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim()
    .replace(/[ .!]+$/, "").replace(/( ?\?)+$/, "?");
}

function unmarked(text) {
  return plain(text).replace(/[\p{M}\p{P}\s]/gu, "");
}

function judge(exercise) {
  const parts = Array.from(exercise.querySelector(".answer").childNodes);
  const typed = parts.map((part) => part.data ?? part.firstChild.value.trim()).join("");
  const readings = [typed];
  if ("questionMarkOptional" in exercise.dataset) readings.push(plain(typed).replace(/\?$/, ""));
  const matches = (form) => answers(exercise).some((answer) => readings.map(form).includes(form(answer)));
  return matches(plain) ? "right" : matches(unmarked) ? "almost" : "wrong";
}

// The learner's work. For each exercise: what was `typed`, whether that was `checked`, whether the answer was
// `shown` before the point was earned, and whether a check has `missed`.

const work = new Map();
const storageKey = (exercise) => `reinflect ${location.pathname} ${exercise.id}`;
const mistakes = () => exercises.filter((each) => work.get(each)?.missed && each.dataset.result !== "right");

// A browser may refuse storage. The page then works until it is closed.
function withStorage(action) {
  try { return action(localStorage); } catch { return null; }
}

function update(exercise, changes) {
  const state = { ...work.get(exercise), ...changes, typed: boxes(exercise).map((box) => box.value) };
  withStorage((storage) => storage.setItem(storageKey(exercise), JSON.stringify(state)));
  display(exercise, state);
}

function display(exercise, state) {
  work.set(exercise, state);
  let result = state.checked ? judge(exercise) : "";
  if (result === "right" && state.shown) result = "copied";
  if (result) exercise.dataset.result = result; else delete exercise.dataset.result;
  for (const box of boxes(exercise)) box.parentNode.dataset.typed = box.value;
  exercise.querySelector("output").textContent = words[result] ?? "";
  exercise.querySelector(".solution").textContent = state.shown ? answers(exercise).join(" / ") : "";
}

function displayScore() {
  const count = mistakes().length;
  document.getElementById("score").textContent = document.querySelectorAll('[data-result="right"]').length;
  document.getElementById("mistakes").textContent = count;
  document.getElementById("retry").disabled = !count;
}

function clear(exercise) {
  for (const box of boxes(exercise)) box.value = "";
  update(exercise, { checked: false, shown: false });
}

// What the learner can do

function check(exercise) {
  if (!boxes(exercise).some((box) => box.value.trim())) return boxes(exercise)[0].focus();
  const right = judge(exercise) === "right";
  update(exercise, right ? { checked: true } : { checked: true, missed: true });
  const rest = exercises.slice(exercises.indexOf(exercise) + 1);
  if (right) rest.find((next) => next.offsetParent && next.dataset.result !== "right")?.querySelector("textarea").focus();
}

function show(exercise) {
  if (judge(exercise) !== "right") return update(exercise, { shown: true, missed: true });
  update(exercise, { checked: true });
  exercise.querySelector(".solution").textContent = answers(exercise).join(" / ");
}

function retry() {
  const again = new Set(mistakes());
  for (const exercise of exercises) exercise.classList.toggle("again", again.has(exercise));
  again.forEach(clear);
  document.body.classList.add("retrying");
  document.querySelector(".again textarea").focus();
}

function restart() {
  if (!confirm(words.confirmRestart)) return;
  for (const exercise of work.keys()) withStorage((storage) => storage.removeItem(storageKey(exercise)));
  location.reload();
}

function printKey() {
  document.body.classList.add("printing-key");
  window.print();
}

function typeLetter(letter) {
  currentBox.setRangeText(letter, currentBox.selectionStart, currentBox.selectionEnd, "end");
  currentBox.focus();
  update(currentBox.closest(".exercise"), { checked: false });
}

// The letters stand under the exercise that they write into, so they can never change another.
function bringLetters(box) {
  const top = box.getBoundingClientRect().top;
  currentBox = box;
  if (box.closest(".answer").nextSibling !== letters) box.closest(".answer").after(letters);
  scrollBy(0, box.getBoundingClientRect().top - top);
}

const actions = {
  "#letters button": (button) => typeLetter(button.textContent),
  ".check": (button) => check(button.closest(".exercise")),
  ".show": (button) => show(button.closest(".exercise")),
  "#retry": retry,
  "#show-all": () => document.body.classList.remove("retrying"),
  "#restart": restart,
  "#print": () => window.print(),
  "#print-key": printKey,
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  for (const [selector, action] of Object.entries(actions)) if (button?.matches(selector)) action(button);
  displayScore();
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("textarea")) bringLetters(target);
});

document.addEventListener("input", ({ target }) => {
  update(target.closest(".exercise"), { checked: false });
  displayScore();
});

// Enter goes on to an empty gap, or else checks. A phone's keyboard reports it only as a line break.
document.addEventListener("beforeinput", (event) => {
  if (!["insertLineBreak", "insertParagraph"].includes(event.inputType)) return;
  event.preventDefault();
  const gap = event.target.parentNode.nextElementSibling?.firstChild;
  if (gap && !gap.value) gap.focus(); else check(event.target.closest(".exercise"));
  displayScore();
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const inBox = { ArrowDown: letters.querySelector("button") };
  const inLetters = {
    ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling, ArrowUp: currentBox,
  };
  const next = target === currentBox ? inBox[key] : letters.contains(target) && inLetters[key];
  if (!next || event.isComposing) return;
  event.preventDefault();
  next.focus();
});

// A letter's button leaves the focus, and a phone's keyboard, where they are.
letters.addEventListener("mousedown", (event) => event.preventDefault());
window.addEventListener("afterprint", () => document.body.classList.remove("printing-key"));

for (const exercise of exercises) {
  const state = withStorage((storage) => JSON.parse(storage.getItem(storageKey(exercise))));
  if (!state) continue;
  boxes(exercise).forEach((box, index) => { box.value = state.typed[index] ?? ""; });
  display(exercise, state);
}
bringLetters(boxes(exercises.find((each) => each.dataset.result !== "right") ?? exercises[0])[0]);
displayScore();
