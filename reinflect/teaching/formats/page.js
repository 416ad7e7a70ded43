"use strict";
const words = document.body.dataset;
const apostrophes = new RegExp("[" + words.apostrophes + "]", "g");
const solved = new Set();
let lastBox = document.querySelector("input");

// Capitals, spacing, Unicode form, the kind of apostrophe or quotation mark, and a final full stop do not count.
function plain(text) {
  return text.toLowerCase().normalize("NFC").replace(/[\u200b\u2060\ufeff\u00ad]/g, "")
    .replace(apostrophes, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim().replace(/ ?\.$/, "");
}

function unmarked(text) {
  return plain(text).normalize("NFD").replace(/[\p{M}\p{P}\s]/gu, "");
}

function report(exercise, result, text) {
  exercise.dataset.result = result;
  exercise.querySelector("output").textContent = text;
  if (result === "right") solved.add(exercise); else solved.delete(exercise);
  document.getElementById("score").textContent = solved.size;
}

function check(exercise) {
  const parts = Array.from(exercise.querySelector(".answer").childNodes);
  const typed = parts.map((part) => (part.value === undefined ? part.textContent : part.value.trim())).join("");
  const matches = (form) => JSON.parse(exercise.dataset.answers).some((answer) => form(answer) === form(typed));
  const result = matches(plain) ? "right" : matches(unmarked) ? "almost" : "wrong";
  report(exercise, result, words[result]);
  return result === "right";
}

function forget(exercise) {
  if (!exercise.dataset.result || exercise.dataset.result === "shown") return;
  report(exercise, "", "");
  delete exercise.dataset.result;
}

document.addEventListener("focusin", (event) => {
  if (event.target.matches("input")) lastBox = event.target;
});

document.addEventListener("input", (event) => forget(event.target.closest(".exercise")));

// Enter goes on to an empty gap, or else checks; after a right answer it goes on to the next exercise.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  const exercise = event.target.closest(".exercise");
  const gap = event.target.nextElementSibling;
  if (gap && !gap.value) gap.focus();
  else if (check(exercise)) exercise.nextElementSibling?.querySelector("input").focus();
});

// A letter's button leaves the focus, and a phone's keyboard, where they are.
document.getElementById("letters").addEventListener("mousedown", (event) => {
  if (event.target.matches("button")) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const exercise = target.closest(".exercise");
  if (target.matches("#letters button")) {
    lastBox.setRangeText(target.textContent, lastBox.selectionStart, lastBox.selectionEnd, "end");
    lastBox.focus();
    forget(lastBox.closest(".exercise"));
  } else if (target.matches(".check")) {
    check(exercise);
  } else if (target.matches(".show")) {
    report(exercise, "shown", JSON.parse(exercise.dataset.answers).join(" / "));
  } else if (target.matches("#print")) {
    window.print();
  }
});
