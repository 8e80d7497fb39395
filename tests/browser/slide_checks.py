"""What can be wrong with the screen that is showing, as a script for the page to run."""

FAULTS = r"""() => {
  const screen = document.querySelector(".screen.current"), content = screen.querySelector(".content");
  const faults = new Set();
  const page = document.documentElement, buttons = document.querySelector("body > nav").getBoundingClientRect();
  if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.add("the page scrolls");
  if (content.style.fontSize) faults.add(`shrunk to ${content.style.fontSize} to fit`);
  const texts = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT), range = document.createRange();
  let prose = "";
  for (let text; (text = texts.nextNode()); ) {
    const holder = text.parentElement;
    if (!holder.checkVisibility({ visibilityProperty: true })) continue;
    const isRead = !holder.closest("svg, math, pre, h1, .ek-controls");
    if (isRead) prose += (holder.matches("td, th") ? " " : "") + text.data;
    if (!text.data.trim()) continue;
    range.selectNode(text);
    const box = range.getBoundingClientRect(), room = (holder.closest("svg") ?? screen).getBoundingClientRect();
    const { a, b } = holder.getScreenCTM?.() ?? { a: 1, b: 0 }, words = text.data.trim().slice(0, 30);
    if (parseFloat(getComputedStyle(holder).fontSize) * Math.hypot(a, b) < 19.95) faults.add(`small type: ${words}`);
    const isInside = box.left >= room.left - 2 && box.right <= room.right + 2 && box.top >= room.top - 4;
    if (!isInside || box.bottom > Math.min(room.bottom + 4, buttons.top + 2)) faults.add(`cut off: ${words}`);
  }
  const words = prose.split(/\s+/).filter((word) => /\p{L}/u.test(word)).length;
  if (words > 66) faults.add(`${words} words`);
  if (!content.innerText.trim() && !content.querySelector("svg, img")) faults.add("empty");
  return [...faults].slice(0, 4);
}"""
