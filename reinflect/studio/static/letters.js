// Type marked letters on any keyboard: the project's own, and loose marks for a letter that it lacks so far.

const MARKS = [..."\u0301\u0300\u0302\u0303\u0304\u0308\u0320\u0331\u0328"];
const LETTERS = [..."ʼʔŋɨ"];
const bar = document.getElementById("letters");
let own = [], field;

const base = (letter) => letter.normalize("NFD")[0];

function type(text, start = field.selectionStart) {
  field.setRangeText(text, start, field.selectionEnd, "end");
  field.focus();
}

// After `e`, each call gives the next of `é`, `ë`, `ë̀`, and in the end `e` again.
function cycle() {
  const last = field.value.slice(0, field.selectionStart).match(/\P{M}\p{M}*$/u)?.[0];
  if (!last) return;
  const small = last.toLowerCase().normalize("NFC"), plain = base(small);
  const forms = [plain, ...own.filter((letter) => letter !== plain && base(letter) === plain)];
  const all = [...new Set([...forms, ...MARKS.map((mark) => (plain + mark).normalize("NFC"))])];
  const next = all[(all.indexOf(small) + 1) % all.length];
  type(last === last.toLowerCase() ? next : next.toUpperCase(), field.selectionStart - last.length);
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-letters]")) field = target;
  bar.hidden = target !== field && !bar.contains(target);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const inField = target === field && (field.matches("input") || event.altKey);
  const moves = {
    ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling, ArrowDown: field, Escape: field,
  };
  if (event.isComposing) return;
  if (inField && key === "ArrowDown") cycle();
  else if (inField && key === "ArrowUp") bar.querySelector("button").focus();
  else if (bar.contains(target) && key in moves) moves[key]?.focus();
  else return;
  event.preventDefault();
});

bar.addEventListener("mousedown", (event) => event.preventDefault());  // The focus stays in the field.
bar.addEventListener("click", ({ target }) => target.value && type(target.value));

function addButtons(letters) {
  bar.prepend(...letters.map((value) => {
    const textContent = MARKS.includes(value) ? `◌${value}` : value;
    return Object.assign(document.createElement("button"), { value, textContent, tabIndex: -1 });
  }));
}

// The bar works before the project's own letters arrive, and if they never do.
const common = [...LETTERS, ...MARKS];
addButtons(common);
own = await fetch("letters").then((response) => response.json()).catch(() => []);
addButtons(own.filter((letter) => !common.includes(letter)));
