
// The site: store a reader's answers in their browser, and fit wide tables to the viewport.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const STORAGE_KEY = `evalkit ${new URL(".", location).pathname}`, FORMAT = 1;
  const STORAGE_FAILED = "This answer was not recorded: this browser's storage is full or turned off.";
  const taskList = document.querySelector(".ek-task-list")?.dataset, tasks = JSON.parse(taskList?.tasks ?? "[]");

  // Each answer is { task, status }, with the `option` that was submitted or the number that was `typed`.
  // `task` is "lesson kind name", or "practice topic".
  function readAnswers() {
    try {
      const stored = JSON.parse(localStorage.getItem(STORAGE_KEY));
      return stored.format === FORMAT ? stored.answers : [];
    } catch {
      return []; // nothing is stored yet, or storage is disabled
    }
  }

  // Return whether `answers` were stored. If not, show a warning in `element`.
  function writeAnswers(answers, element) {
    let warning = "";
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ format: FORMAT, answers }));
    } catch {
      warning = STORAGE_FAILED;
    }
    element.querySelector(".ek-status").textContent = warning;
    showProgress();
    return !warning;
  }

  // As in the answer log, a name identifies its item in any lesson. Earlier sites stored it under `legacyKey`.
  const isAnswerTo = ({ kind, name, legacyKey }, { task }) => task.endsWith(` ${kind} ${name}`) || task === legacyKey;

  function getStatus(item, answers) {
    const tries = answers.filter((answer) => isAnswerTo(item, answer));
    const isSolved = item.kind === "exercise" && tries.some(({ status }) => status === "correct");
    return isSolved ? "correct" : tries[0]?.status ?? "not tried";
  }

  function bindTask(element) {
    const { task } = element.dataset, item = JSON.parse(element.dataset.item), labels = all(".ek-quiz label", element);
    const form = element.querySelector("form"), checkbox = element.querySelector("[type=checkbox]");
    const lastAnswer = readAnswers().findLast((answer) => isAnswerTo(item, answer));
    let isRestoring = true;
    evalkitBindQuestion(element, ({ status, typed, chosen }) => {
      if (!isRestoring) writeAnswers([...readAnswers(), { task, status, typed, option: labels[chosen]?.textContent }], element);
    });
    const lastLabel = labels.find((label) => label.textContent === lastAnswer?.option);
    if (lastLabel) {
      lastLabel.control.checked = true;
      element.querySelector(".ek-submit").click();
    }
    if (form && lastAnswer?.typed) {
      form.querySelector("input").value = lastAnswer.typed;
      form.requestSubmit();
    }
    isRestoring = false;
    if (!checkbox) return;
    checkbox.checked = Boolean(lastAnswer);
    checkbox.onchange = () => {
      const others = readAnswers().filter((answer) => !isAnswerTo(item, answer));
      writeAnswers(checkbox.checked ? [...others, { task, status: "correct" }] : others, element);
    };
  }

  // Sample a problem from the page's pool without replacement, weighted as `Practice` weights its skills.
  function showProblem(element, unseen = []) {
    const problems = unseen.length ? unseen : all("template", element), answers = readAnswers();
    const { recentCount, weightPerMiss } = element.dataset;
    const weights = problems.map(({ dataset: { topic, related } }) => {
      const isRelated = ({ task }) => task === `practice ${topic}` || related.split(" ").includes(task.split(" ")[2]);
      return 1 + weightPerMiss * answers.filter(isRelated).slice(-recentCount).filter(({ status }) => status === "not yet").length;
    });
    let remainder = Math.random() * weights.reduce((sum, weight) => sum + weight), firstStatus, isRecorded = false;
    const problem = problems.find((_, index) => (remainder -= weights[index]) < 0), container = element.firstElementChild;
    container.replaceChildren(problem.content.cloneNode(true));
    evalkitBindQuestion(container, ({ another, status }) => {
      if (another) {
        showProblem(element, problems.filter((other) => other !== problem));
        container.querySelector("input").focus();
      } else if (!isRecorded) {
        firstStatus ??= status;
        isRecorded = writeAnswers([...readAnswers(), { task: `practice ${problem.dataset.topic}`, status: firstStatus }], container);
      }
    });
  }

  // The rule of `Progress.next_task`. A test compares the two.
  function findNextTask(statuses) {
    const isTried = ({ key }) => statuses.get(key) !== "not tried";
    const isFinished = (task) => (task.kind === "exercise" ? statuses.get(task.key) === "correct" : isTried(task));
    const lessons = [...new Set(tasks.map(({ lesson }) => lesson))].map((name) => tasks.filter(({ lesson }) => lesson === name));
    const begun = lessons.filter((lesson) => lesson.some(isTried));
    const leftEarly = begun.filter((lesson) =>
      lesson.filter(isFinished).length < taskList.minFinishedFraction * lesson.length && !lesson[0].lesson.startsWith("00"));
    const onward = lessons.slice(Math.max(lessons.indexOf(begun.at(-1)), 0));
    return [...leftEarly, ...onward, ...lessons].flat().find((task) => !isFinished(task));
  }

  function showProgress() {
    if (!taskList) return;
    const answers = readAnswers(), statuses = new Map(tasks.map((task) => [task.key, getStatus(task, answers)]));
    const countStatus = (elements, status) => elements.filter(({ dataset }) => statuses.get(dataset.task) === status).length;
    for (const sign of all(".ek-sign")) {
      const status = statuses.get(sign.dataset.task), legend = document.querySelector(`[data-status="${status}"]`);
      Object.assign(sign, { textContent: legend.textContent, title: sign.title.replace(/[^:]*$/, ` ${status}`) });
      sign.style.color = legend.style.color;
    }
    for (const score of all(".ek-score")) {
      const elements = all("[data-task]", score.closest("td, .ek-total"));
      score.textContent = `${countStatus(elements, "correct")} of ${elements.length}`;
    }
    for (const count of all(".ek-left")) count.textContent = countStatus(all("li", count.closest(".ek-total")), "not tried");
    for (const miss of all(".ek-total li")) miss.hidden = statuses.get(miss.dataset.task) !== "not yet";
    const nextTask = findNextTask(statuses);
    for (const link of all(".ek-advice a")) {
      link.textContent = nextTask?.advice ?? "nothing: all is done";
      if (nextTask) link.href = nextTask.link;
      else link.removeAttribute("href");
    }
  }

  // A table that is too wide becomes one block for each row. Only what still scrolls is a stop for the Tab key.
  const fitting = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach(({ target }) => {
    const scrolls = () => target.scrollWidth > target.clientWidth + 1;
    if (target.tHead) {
      target.classList.remove("tight", "stacked");
      if (scrolls()) target.classList.add("tight");
      if (scrolls()) target.classList.replace("tight", "stacked");
      for (const cell of all("tbody td", target)) cell.dataset.heading = target.rows[0].cells[cell.cellIndex]?.textContent ?? "";
    }
    if (scrolls()) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  })));

  all("pre, table, .formula").forEach((element) => fitting.observe(element));
  all(".ek-task").forEach(bindTask);
  all(".ek-practice").forEach((element) => showProblem(element));
  showProgress();
  addEventListener("storage", showProgress);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // it may be out of date
  document.querySelector("#ek-clear").onclick = () => {
    if (!confirm("Clear all your answers on this site?")) return;
    localStorage.removeItem(STORAGE_KEY);
    location.reload();
  };
})();
