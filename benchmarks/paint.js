// Time one control, from the input event to the end of the rendering update that shows its effect.
async (control, { moves, warmUps }) => {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const area = control.closest(".jp-OutputArea, figure");

  let painted = 0, first = 0, paints = 0, waiting = false, heard = 0;
  function changed() {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => scheduler.postTask(() => {
      [waiting, painted, paints] = [false, performance.now(), paints + 1];
      first ||= painted;
    }, { priority: "user-blocking" }));
  }
  // A picture arrives as new elements, as an image that has to load, or as a drawing on a canvas.
  const inPicture = ({ target }) => !(target.closest ? target : target.parentElement)?.closest(".widget-slider, .ek-controls");
  const watcher = new MutationObserver((records) => records.some(inPicture) && !area.querySelector(".jupyter-matplotlib, .widget-output") && changed());
  watcher.observe(area, { subtree: true, childList: true, attributes: !control.closest(".ek-live"), characterData: true });
  area.addEventListener("load", (event) => event.target.decode().then(changed, () => {}), true);
  const context = CanvasRenderingContext2D.prototype, { drawImage } = context;
  context.drawImage = function (...image) { drawImage.apply(this, image); changed(); };

  const unanswered = new Set();
  window.jupyterapp?.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect((_, { msg, direction }) => {
    heard = performance.now();
    if (direction === "send" && msg.header.msg_type === "comm_msg") unanswered.add(msg.header.msg_id);
    if (msg.content.execution_state === "idle") unanswered.delete(msg.parent_header.msg_id);
  });
  async function rest(since) {
    while (unanswered.size || waiting || performance.now() - Math.max(since, heard, painted) < 80) await pause(10);
  }

  const options = control.noUiSlider?.options, box = control.getBoundingClientRect();
  const stops = options ? Math.round((options.range.max - options.range.min) / options.step) + 1 : control.length ?? (+control.max + 1 || 2);
  const handle = control.querySelector(".noUi-handle");
  const mouse = (type, clientX) => handle?.dispatchEvent(new MouseEvent(type, { clientX, clientY: box.y, buttons: +(type !== "mouseup"), bubbles: true }));
  function moveTo(stop) {
    if (handle) return mouse("mousemove", box.x + (box.width * stop) / (stops - 1));
    if (control.type === "checkbox") return control.click();
    control[control.type === "range" ? "value" : "selectedIndex"] = stop;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
  if (handle) mouse("mousedown", box.x + (box.width * parseFloat(control.noUiSlider.getPositions()[0])) / 100);

  const delays = [];
  for (let move = 0; move < moves + warmUps; move++) {
    await pause(17 * Math.random()); // start anywhere in the display's cycle
    const start = performance.now();
    first = 0;
    moveTo(Math.floor(stops * ((0.3 + move * 0.618034) % 1)));
    await rest(start);
    // The player's first change is the whole frame. The others may change a picture in several steps.
    if (move >= warmUps && painted > start) delays.push((control.closest(".ek-live") ? first : painted) - start);
  }

  // Then drag to and fro at 60 moves a second, each to another stop.
  const [start, before] = [performance.now(), paints];
  let tick = 0;
  const drag = setInterval(() => moveTo(Math.abs((++tick % (2 * stops - 2)) - stops + 1)), 1000 / 60);
  await pause(2000);
  clearInterval(drag);
  const fps = (1000 * (paints - before)) / (performance.now() - start);
  mouse("mouseup", box.x);
  await rest(performance.now());
  watcher.disconnect();
  context.drawImage = drawImage;
  return { paint: delays.sort((a, b) => a - b)[delays.length >> 1] / 1000, fps };
}
