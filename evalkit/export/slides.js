
// Slides: show one screen at a time. A screen has steps, and the address holds the place, as in #12.2.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const screens = all(".screen"), modes = document.body.classList;
  const stepsOf = (screen) => all(".step", screen).slice(screen.matches(".live") ? 1 : 0);
  const lastStep = (screen) => stepsOf(screen).length + all(".ek-quiz, .ek-problem", screen).length;
  let place = 0, step = 0;

  function show(wanted, wantedStep = 0) {
    place = Math.min(Math.max(wanted, 0), screens.length - 1);
    const screen = screens[place], steps = all(".step", screen);
    step = Math.min(wantedStep, lastStep(screen));
    screens.forEach((other) => other.classList.toggle("current", other === screen));
    steps.forEach((part, i) => part.classList.toggle("waiting", screen.matches(".live") ? i !== step : i >= step));
    showAnswer(screen, step > stepsOf(screen).length);
    document.querySelector("nav output").value = `${place + 1} / ${screens.length}`;
    history.replaceState(null, "", `#${place + 1}${step ? `.${step}` : ""}`);
    if (modes.contains("overview")) screen.scrollIntoView({ block: "nearest" });
    else fit(screen);
  }

  function showAnswer(screen, isShown) {
    screen.classList.toggle("answered", isShown);
    all(".ek-problem details:last-of-type", screen).forEach((solution) => (solution.open = isShown));
    all(".ek-quiz [aria-live]", screen).forEach((feedback) => feedback.replaceChildren());
    for (const option of all(".ek-quiz input", screen)) {
      option.checked = isShown && option.dataset.result === "correct";
      if (option.checked) option.closest(".ek-quiz").querySelector(".ek-submit").click();
    }
  }

  // Python can only estimate heights. If it was wrong, smaller is better than cut off.
  function fit(screen) {
    const content = screen.querySelector(".content");
    const overflows = () => content.scrollHeight > content.clientHeight + 1 || content.scrollWidth > content.clientWidth + 1;
    content.style.fontSize = "";
    for (let size = 95; size > 20 && overflows(); size -= 5) content.style.fontSize = `${size}%`;
  }

  const hasSteps = () => !modes.contains("overview");
  const on = () => (hasSteps() && step < lastStep(screens[place]) ? show(place, step + 1) : place + 1 < screens.length && show(place + 1));
  const back = () => (hasSteps() && step ? show(place, step - 1) : place && show(place - 1, hasSteps() ? Infinity : 0));
  const close = () => (modes.remove("overview", "notes"), show(place, step));
  const KEYS = {
    PageDown: on, ArrowRight: on, ArrowDown: on, " ": on, PageUp: back, ArrowLeft: back, ArrowUp: back,
    Home: () => show(0), End: () => show(screens.length - 1), Escape: close, Enter: close,
    o: () => (modes.toggle("overview"), show(place, step)), n: () => modes.toggle("notes"),
  };

  // A clicker sends Page Down and Page Up, so no control may have those.
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key, { target } = event;
    const isTaken = target.matches("input[type=text], select") || (target.matches("input, aside") && !/^[on]$/.test(key))
      || (target.matches("button, summary") && /^(Enter| )$/.test(key));
    if (!KEYS[key] || event.ctrlKey || event.metaKey || event.altKey || (isTaken && !/^(Page|Escape)/.test(key))) return;
    event.preventDefault();
    if (key.startsWith("Page")) target.blur?.();
    KEYS[key]();
  }, true);

  for (const button of all("body > nav button")) button.onclick = ({ detail }) => (KEYS[button.value](), detail && button.blur());
  screens.forEach((screen, i) => screen.addEventListener("click", () => modes.contains("overview") && (show(i), close())));
  for (const question of all(".ek-task, .ek-problem")) evalkitBindQuestion(question, () => fit(screens[place]));
  function followAddress() {
    const [number, wantedStep] = location.hash.slice(1).split(".");
    show((parseInt(number) || 1) - 1, Math.max(parseInt(wantedStep) || 0, 0));
  }
  addEventListener("hashchange", followAddress);
  addEventListener("load", followAddress);
  followAddress();
})();
