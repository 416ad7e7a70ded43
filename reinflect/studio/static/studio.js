// The server draws every page. This sends its forms, puts its pages in place, and gives buttons their keys.

const POLL_MS = 250;
const QUICK_POLL_MS = 50;  // While the suggestions on the screen are being renewed.
const SETTLE_MS = 500;  // For so long after the suggestions change unasked, a number was meant for the old ones.
const words = document.body.dataset;
const $ = (selector) => document.querySelector(selector);
const speaker = $("#speaker");
let sending = false, turn = 0, deafUntil = 0, refused = "";

// Who is speaking: each tab has its own name, and a new tab starts with the last one.

function setCookie(name, value) {
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=strict`;
}

function rememberSpeaker() {
  sessionStorage.speaker = speaker.value;
  setCookie("speaker", speaker.value);
}

// Showing pages

function say(text, isProblem = false) {
  Object.assign($("#notice"), { textContent: text, className: isProblem ? "problem" : "" });
}

async function request(address, options) {
  const response = await fetch(address, options).catch(() => { throw new Error(words.unreachable); });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await request(address)).text(), "text/html");
}

async function show(address, ids) {
  const mine = ++turn, page = await fetchPage(address);
  if (mine !== turn) return;
  for (const id of ids) document.getElementById(id).replaceWith(page.getElementById(id));
  history.replaceState(null, "", address);
  deafUntil = 0;
}

const isEdited = (field) => field.value !== field.defaultValue;

// While the learner works, renew the live parts of the page, except one that is in use.
async function poll() {
  const mine = turn;
  if (!sending && $("[data-busy], [data-waiting]")) {
    const address = $("#question")?.dataset.address ?? ($("[data-waiting]") ? location.href : "status");
    const page = await fetchPage(address).catch(() => null);
    for (const part of mine === turn && !sending && page ? page.querySelectorAll("[data-live]") : []) {
      const old = document.getElementById(part.id);
      if (!old || old.isEqualNode(part) || old.contains(document.activeElement)) continue;
      if ([...old.querySelectorAll("input")].some(isEdited)) continue;
      const offered = (form) => [...form.querySelectorAll("[data-key]")].map((button) => button.value).join("\n");
      if (offered(old) !== offered(part)) deafUntil = performance.now() + SETTLE_MS;
      old.replaceWith(part);
    }
  }
  setTimeout(poll, $("#paradigm[data-waiting]") && $("#options button") ? QUICK_POLL_MS : POLL_MS);
}

// Sending forms. The page moves on only when the server has stored the change; an error leaves it as it is.

async function send(form, button) {
  const data = new FormData(form, button);
  if ("signed" in form.dataset && !speaker.value.trim()) {
    speaker.focus();
    return say(words.noName, true);
  }
  if (data.getAll("file").reduce((sum, file) => sum + (file.size ?? 0), 0) > words.maxBytes) {
    return say(words.tooLarge, true);
  }
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const content = JSON.stringify([...data]);
  data.set("speaker", speaker.value);
  if (content === refused) data.set("again", 1);
  document.body.ariaBusy = sending = true;
  try {
    const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
    const response = await request(action, { method: "POST", body: data });
    if (response.status === 201) return location.assign(response.headers.get("Location"));
    await showAfter(form);
    refused = "";
  } catch (error) {
    refused = content;
    say(error.message, true);
  } finally {
    document.body.ariaBusy = sending = false;
  }
}

// What was typed in the page's other rows stays, and so does the focus.
async function showAfter(form) {
  const focused = document.activeElement.id;
  const others = [...document.querySelectorAll("form.row[id]")].filter((other) => other !== form);
  const edited = others.filter((other) => [...other.querySelectorAll("input")].some(isEdited));
  rememberSpeaker();
  await show(form.dataset.then ?? location.href, ["nav", "status", "main"]);
  for (const other of edited) document.getElementById(other.id)?.replaceWith(other);
  const row = form.matches(".row") ? $(`#${form.id} :is(input:not([type=hidden]), button)`) : null;
  (row ?? document.getElementById(focused) ?? $("#main")).focus({ preventScroll: true });
  say(form.dataset.then ? "" : words.saved);
}

// A correction starts from a suggestion, with the caret after its last changed letter.
function edit(number) {
  const option = $(`#options [data-key="${number}"]`), field = $("#correction [name=target]");
  if (!option && number !== "1") return;
  let caret = field.value.length;
  if (option) {
    const mark = [...option.querySelectorAll("mark")].at(-1), before = new Range();
    before.selectNodeContents(option.querySelector("bdi"));
    if (mark) before.setEndAfter(mark);
    field.value = option.value;
    caret = before.toString().length;
  }
  field.form.hidden = false;
  field.focus();
  field.setSelectionRange(caret, caret);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" && form.id !== "choices") return;
  event.preventDefault();
  if (form.method === "post" && !sending) send(form, event.submitter);
});

document.addEventListener("change", async ({ target }) => {
  if (target === speaker) rememberSpeaker();
  if (target.type === "file") {
    await send(target.form);
    target.value = "";
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "choices") return;
  const address = `lessons?${new URLSearchParams(new FormData(target.form))}`;
  show(address, ["preview"]).catch((error) => say(error.message, true));
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (target.id === "notice") say("");
  if (button?.dataset.edit) edit(button.dataset.edit);
  if (button?.id === "language") {
    setCookie("language", button.value);
    location.reload();
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if ((key === "Enter" && target === speaker) || (key === "Escape" && target.form?.id === "correction")) {
    if (target.form) target.form.hidden = true;
    say("");
    return $("#main").focus({ preventScroll: true });
  }
  if (target.matches("input, textarea, select, #letters *") || !$("[data-key]")) return;
  const button = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
  const shifted = event.shiftKey && event.code.match(/^Digit([1-9])$/)?.[1];
  if (!button && !shifted) return;
  event.preventDefault();
  if (sending || event.repeat || (button?.closest("#options") && performance.now() < deafUntil)) return;
  if (button) button.click(); else edit(shifted);
});

// A file dropped beside the box must not make the browser leave the studio.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type !== "drop" || !$("#file") || sending) return;
    const field = event.target.closest(".drop")?.querySelector("[type=file]") ?? $("#file");
    field.files = event.dataTransfer.files;
    field.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

speaker.value = sessionStorage.speaker ?? decodeURIComponent(document.cookie.match(/\bspeaker=([^;]*)/)?.[1] ?? "");
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);
if ($("#question") && !speaker.value) speaker.focus();
poll();
