// Questions and answer boxes. Python precomputes all feedback, and this script looks up the entry to show.
(() => {
  const RESPONSE_TIMEOUT_MS = 3000;
  const INVALID_NUMBER = "Type one number, such as 12, 0.35, 35% or 7/20.";
  const NO_SELECTION = "Choose an option first.";
  const KERNEL_STOPPED = "Python has stopped, so answers here are not recorded. Choose Run All Cells from the Run menu, and answer again.";
  const KERNEL_TIMEOUT = "Not recorded yet: Python is busy, or it has stopped. If this message stays, choose Run All Cells from the Run menu, and answer again.";

  // A comma is a decimal point, unless it separates thousands.
  function parseNumber(text) {
    const parts = text.replace("−", "-").split(/[/÷]/).map((part) => {
      const trimmed = part.trim().replace(/\s+%$/, "%");
      const plain = /^-?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?%?$/.test(trimmed) ? trimmed.replace(/[, ]/g, "") : trimmed.replace(",", ".");
      return /^[-+]?(\d+\.?\d*|\.\d+)(e-?\d+)?%?$/i.test(plain) ? Number(plain.replace("%", "e-2")) : NaN;
    });
    return parts.length > 2 ? NaN : parts[0] / (parts[1] ?? 1);
  }

  // `onRequest` receives { chosen, status } or { typed, status } for a submitted answer, and { another } for a new
  // problem. Selecting an option submits nothing, because the arrow keys select each option that they pass.
  globalThis.evalkitBindQuestion = (element, onRequest) => {
    const options = [...element.querySelectorAll(".ek-quiz input")], name = `ek${Math.random()}`;
    const form = element.querySelector(".ek-answer"), feedback = element.querySelector("[aria-live]");
    function submitOption() {
      const chosen = options.findIndex((option) => option.checked);
      feedback.innerHTML = options[chosen]?.dataset.feedback ?? NO_SELECTION;
      if (chosen >= 0) onRequest({ chosen, status: options[chosen].dataset.result });
    }
    for (const option of options) {
      option.name = name;
      option.onchange = () => feedback.replaceChildren();
      option.onkeydown = ({ key, repeat, shiftKey, ctrlKey, metaKey, altKey }) => {
        if (key === "Enter" && !(repeat || shiftKey || ctrlKey || metaKey || altKey)) submitOption();
      };
    }
    element.querySelector(".ek-submit")?.addEventListener("click", submitOption);
    form?.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = form.querySelector("input").value, number = parseNumber(typed);
      const containsNumber = ([spans]) => spans.some(([low, high]) => low <= number && number <= high);
      const [, status, html] = JSON.parse(form.dataset.feedback).find(containsNumber) ?? [];
      feedback.innerHTML = html ?? INVALID_NUMBER;
      if (status) onRequest({ typed, status });
    });
    element.querySelector(".ek-another")?.addEventListener("click", () => onRequest({ another: true }));
  };

  // In Jupyter the kernel logs each answer and acknowledges it. An answer that is not acknowledged gets a warning.
  globalThis.evalkitRenderQuestion = (element, model) => {
    let pending, timer, isStopped = false;
    const showWarning = (text) => (element.querySelector(".ek-status").textContent = text.replaceAll("`", ""));
    function render() {
      element.innerHTML = model.get("view_state").question;
      evalkitBindQuestion(element, (request) => {
        if (isStopped) return showWarning(KERNEL_STOPPED);
        clearTimeout(timer);
        timer = setTimeout(showWarning, RESPONSE_TIMEOUT_MS, KERNEL_TIMEOUT);
        if (request.another) model.on("change:view_state", renderNextProblem);
        model.send({ from: (pending = `${Math.random()}`), ...request });
      });
    }
    function renderNextProblem() {
      model.off("change:view_state", renderNextProblem);
      if (!model.get("view_state").question) return;
      render();
      element.querySelector("input").focus();
    }
    function handleResponse({ to, warning }) {
      if (to !== pending) return;
      pending = clearTimeout(timer);
      showWarning(warning);
    }
    function handleKernelStop() {
      isStopped = true;
      clearTimeout(timer);
      if (pending) showWarning(KERNEL_STOPPED);
    }
    model.on("msg:custom", handleResponse);
    model.on("comm_live_update", handleKernelStop);
    render();
  };
})();
