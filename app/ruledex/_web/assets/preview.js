// A referenced rule, shown in place: on hover or focus beside its link, on a tap as a sheet.

const HOVER_PAUSE = 220;
const MARGIN = 8;

const peek = document.createElement("div");
peek.className = "peek";
peek.hidden = true;
peek.tabIndex = -1;
peek.setAttribute("role", "dialog");
peek.setAttribute("aria-label", "Preview");
peek.innerHTML = '<button type="button" aria-label="Close">×</button><div class="preview"></div>';
document.body.append(peek);

let opener, wanted, pause;
let byTouch = false;

const isDocked = () => !peek.hidden && peek.classList.contains("docked");
const reference = (event) => event.target.closest?.("a.ref");

async function showPreview(link, docked) {
  wanted = link;
  const html = await fetchPart(link.href, { view: "preview" }).catch(() => null);
  if (wanted !== link) return;
  if (html === null) {
    if (docked) location.assign(link.href);
    return;
  }
  if (!peek.contains(link)) {
    opener?.removeAttribute("aria-expanded");
    opener = link;
    link.setAttribute("aria-expanded", "true");
  }
  peek.lastChild.innerHTML = html;
  peek.classList.toggle("docked", docked);
  peek.style.left = peek.style.top = peek.style.maxHeight = "";
  peek.hidden = false;
  peek.scrollTop = 0;
  if (docked) peek.focus({ preventScroll: true });
  else placeBeside(link);
}

function placeBeside(link) {
  const at = link.getBoundingClientRect();
  const below = innerHeight - at.bottom - 2 * MARGIN;
  const above = at.top - 2 * MARGIN;
  const goesBelow = below >= Math.min(peek.offsetHeight, above);
  peek.style.maxHeight = `${goesBelow ? below : above}px`;
  peek.style.top = `${goesBelow ? at.bottom + MARGIN : at.top - MARGIN - peek.offsetHeight}px`;
  const rightmost = document.documentElement.clientWidth - peek.offsetWidth - MARGIN;
  peek.style.left = `${Math.max(MARGIN, Math.min(at.left, rightmost))}px`;
}

function hidePreview() {
  clearTimeout(pause);
  const hadFocus = peek.contains(document.activeElement);
  peek.hidden = true;
  opener?.removeAttribute("aria-expanded");
  if (hadFocus) opener?.focus({ preventScroll: true });
  clearTimeout(pause); // the link's focus would bring it straight back
  wanted = opener = undefined;
}

function soon(action) {
  clearTimeout(pause);
  pause = setTimeout(action, HOVER_PAUSE);
}

document.addEventListener("pointerdown", (event) => (byTouch = event.pointerType !== "mouse"));

document.addEventListener("pointerover", (event) => {
  if (event.pointerType !== "mouse" || isDocked()) return;
  const link = reference(event);
  if (peek.contains(event.target) || (link && link === opener)) clearTimeout(pause);
  else soon(link ? () => showPreview(link, false) : hidePreview);
});

document.addEventListener("focusin", (event) => {
  if (peek.contains(event.target) || byTouch) return;
  const link = reference(event);
  if (link?.matches(":focus-visible")) soon(() => showPreview(link, false));
  else if (!link) hidePreview();
});

document.addEventListener("click", (event) => {
  const link = reference(event);
  if (isDocked() && !peek.contains(event.target)) {
    event.preventDefault(); // a tap on the dimmed page only closes the sheet
    hidePreview();
  } else if (link && byTouch) {
    event.preventDefault();
    showPreview(link, true);
  }
});

document.addEventListener("keydown", (event) => {
  byTouch = false;
  if (event.key === "Escape") hidePreview();
});

peek.firstChild.addEventListener("click", hidePreview);
addEventListener("scroll", () => peek.hidden || isDocked() || placeBeside(opener), { passive: true });
addEventListener("pagehide", hidePreview);
