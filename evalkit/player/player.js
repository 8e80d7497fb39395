// The player's front end. Python renders every frame, and this script selects which one to display.
// Frames come from a kernel (connectToKernel) or from the page (loadPrerendered).
// A frame is identified by `indices`: the index of the selected option of each control.
(() => {
  const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
  const PIXELS_PER_POINT = 110 / 72;
  const NARROW_WIDTH = 520;
  const RESERVED_HEIGHT = 330; // pixels of the window for the controls, the caption and the toolbars
  const SETTLE_DELAY_MS = 200;
  const LINK_INTERVAL_MS = 100; // between updates of linked ipywidgets
  const REPLY_TIMEOUT_MS = 5000;
  const MAX_PREFETCH_DISTANCE = 150;
  const MAX_REQUESTED_FRAMES = 40;
  const MAX_CACHE_SIZE = 12e6; // characters
  const PLAY_ICON = "▶\ufe0e";
  const STOPPED_MESSAGE = "Python has stopped. To make this picture live again, choose Run All Cells from the Run menu.";
  const TIMEOUT_MESSAGE = "Python is not answering: it is busy, or it has stopped. If this lasts, restart it from the Kernel menu.";

  const createId = () => `ek${Math.random().toString(36).slice(2, 9)}`;
  const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

  function appendElement(parent, tag, properties = {}, attributes = {}) {
    const element = Object.assign(parent.appendChild(document.createElement(tag)), properties);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  // Adds or removes SVG elements until `parent` has `count` children, and returns them.
  function resizeChildren(parent, tag, count) {
    while (parent.children.length > count) parent.lastChild.remove();
    while (parent.children.length < count) parent.append(document.createElementNS(SVG_NAMESPACE, tag));
    return [...parent.children];
  }

  // Skips unchanged text, which a screen reader would announce again.
  function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  // Controls

  function parseLabel(text) {
    const normalized = text.trim().replace("−", "-").replace(/^(-?0),|,(?=\d{1,2}%?$)/, "$1.").replace(/[,\s]/g, "");
    return parseFloat(normalized) / (normalized.endsWith("%") ? 100 : 1);
  }

  function getLabel({ labels, steps }, index) {
    return labels ? labels[index] : (steps.min + index * steps.step).toFixed(steps.decimals);
  }

  // Returns the index of the option that is nearest to `text`, or -1.
  function findOptionIndex({ labels, steps }, text) {
    const exactIndex = labels?.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase()) ?? -1;
    const isPercent = labels?.[0].endsWith("%") && !text.includes("%") && (parseLabel(text) >= 1 || labels.includes(`${text}%`));
    const value = parseLabel(isPercent ? `${text}%` : text);
    if (exactIndex >= 0 || Number.isNaN(value)) return exactIndex;
    if (!labels) return Math.max(0, Math.round((value - steps.min) / steps.step));
    const distances = labels.map((label) => Math.abs(parseLabel(label) - value));
    return distances.indexOf(Math.min(...distances));
  }

  // Appends the control that `spec` describes, and returns a function that sets its index.
  // User input calls `onInput(index)`. Playback advances only while `hasFrame()` is true.
  function createControl(parent, spec, onInput, hasFrame) {
    const { name, count, disabled } = spec;
    const id = createId();
    const row = appendElement(parent, "div", { className: "ek-control" });
    appendElement(row, "label", { textContent: name, htmlFor: id });
    if (spec.kind === "checkbox") {
      const checkbox = appendElement(row, "input", { type: "checkbox", id, disabled, oninput: () => onInput(+checkbox.checked) });
      return (index) => (checkbox.checked = index === 1);
    }
    if (spec.kind === "menu") {
      const menu = appendElement(row, "select", { id, disabled, oninput: () => onInput(menu.selectedIndex) });
      for (const label of spec.labels) appendElement(menu, "option", { textContent: label });
      return (index) => (menu.selectedIndex = index);
    }

    let playTimer;
    const appendButton = (textContent, label, onclick) =>
      appendElement(row, "button", { type: "button", textContent, disabled, onclick }, { "aria-label": label });
    appendButton("−", `Decrease ${name}`, () => stepSlider(-1));
    const slider = appendElement(row, "input", { type: "range", id, disabled, min: 0, max: count - 1, oninput: () => stepSlider(0) });
    appendButton("+", `Increase ${name}`, () => stepSlider(1));
    const textBox = appendElement(row, "input", { type: "text", disabled, autocomplete: "off" }, { "aria-label": `Value of ${name}` });
    const playButton = spec.playable && appendButton(PLAY_ICON, `Play ${name}`, () => (playTimer ? stopPlayback() : startPlayback()));
    const labels = spec.labels ?? [getLabel(spec, 0), getLabel(spec, count - 1)];
    textBox.style.width = `${Math.max(3, ...labels.map((label) => label.length)) + 2}ch`;
    textBox.onfocus = () => {
      stopPlayback();
      textBox.select();
    };
    textBox.onchange = () => {
      const index = findOptionIndex(spec, textBox.value);
      selectIndex(index < 0 ? +slider.value : index);
    };
    parent.addEventListener("reset", stopPlayback);

    function selectIndex(index) {
      onInput(clamp(index, 0, count - 1));
    }
    function stepSlider(offset) {
      stopPlayback();
      selectIndex(+slider.value + offset);
    }
    function stopPlayback() {
      if (!playTimer) return;
      playTimer = clearInterval(playTimer);
      Object.assign(playButton, { textContent: PLAY_ICON, ariaLabel: `Play ${name}` });
    }
    function startPlayback() {
      if (+slider.value === count - 1) selectIndex(0);
      Object.assign(playButton, { textContent: "■", ariaLabel: `Pause ${name}` });
      playTimer = setInterval(() => {
        if (hasFrame()) selectIndex(+slider.value + 1);
        if (+slider.value === count - 1 || !row.isConnected) stopPlayback();
      }, clamp(10000 / count, 50, 1000));
    }
    return (index) => {
      slider.value = index;
      textBox.value = getLabel(spec, index);
      slider.setAttribute("aria-valuetext", textBox.value);
    };
  }

  // The view

  // Returns the left edge and the width of each panel of a frame, in points.
  function getPanels({ box: [left, , width], boundaries }) {
    const edges = [left, ...boundaries, left + width];
    return edges.slice(1).map((right, i) => ({ left: edges[i], width: right - edges[i] }));
  }

  // Builds the controls, the picture and the caption in `root`. `source` provides getFrame(indices) and onReset(),
  // and optionally onInput(controlIndex), onHover(controlIndex) and onResize().
  function createView(root, source) {
    const controlBar = appendElement(root, "div", { className: "ek-controls" });
    const picture = appendElement(root, "div", { className: "ek-picture" }, { role: "img" });
    const caption = appendElement(root, "p", { className: "ek-caption" }, { "aria-live": "polite" });
    const output = appendElement(root, "pre", { className: "ek-printed" });
    const status = appendElement(root, "p", { className: "ek-status" }, { role: "status" });
    const idPrefix = createId();
    const view = { controls: [], indices: [], availableWidth: root.clientWidth || 1000, status };
    let setters = [];
    let frame, layoutKey, observedWidth;

    view.setControls = (controls, indices) => {
      if (JSON.stringify(controls) !== JSON.stringify(view.controls)) {
        controlBar.replaceChildren();
        setters = controls.map((spec, i) => {
          const setIndex = createControl(controlBar, spec, (index) => handleInput(i, index), () => source.getFrame(view.indices));
          for (const type of ["pointerenter", "focusin"]) controlBar.lastChild.addEventListener(type, () => source.onHover?.(i));
          return setIndex;
        });
        if (controls.length) appendElement(controlBar, "button", { type: "button", textContent: "Reset", onclick: handleReset });
      }
      Object.assign(view, { controls, indices });
      setters.forEach((setIndex, i) => setIndex(indices[i]));
    };

    function handleReset() {
      controlBar.dispatchEvent(new Event("reset"));
      source.onReset();
    }

    function handleInput(controlIndex, index) {
      view.indices = view.indices.with(controlIndex, index);
      setters[controlIndex](index);
      view.render();
      source.onInput?.(controlIndex);
    }

    // If the panels do not fit side by side, each gets its own <svg> with a viewBox onto the same markup.
    function updateLayout() {
      const { box: [left, top, width, height], scale: minScale } = frame;
      const fitsWidth = width * minScale <= view.availableWidth;
      const panels = fitsWidth ? [{ left, width }] : getPanels(frame);
      const widest = Math.max(...panels.map((panel) => panel.width));
      const maxScale = Math.min(view.availableWidth / widest, (innerHeight - RESERVED_HEIGHT) / height);
      const scale = Math.max(minScale, Math.min(fitsWidth ? PIXELS_PER_POINT : minScale, maxScale));
      const key = JSON.stringify([panels, top, height, scale]);
      if (key === layoutKey) return;
      layoutKey = key;
      resizeChildren(picture, "svg", panels.length).forEach((svg, i) => {
        svg.setAttribute("viewBox", `${panels[i].left} ${top} ${panels[i].width} ${height}`);
        svg.setAttribute("aria-hidden", true);
        svg.style.cssText = `width:${panels[i].width * scale}px;height:${height * scale}px`;
      });
      picture.tabIndex = widest * scale > view.availableWidth + 1 ? 0 : -1; // focusable if it scrolls
    }

    // Displays the frame for view.indices, or the previous frame if that is not available.
    view.render = () => {
      frame = source.getFrame(view.indices) ?? frame;
      if (!frame) return;
      picture.hidden = frame.failed;
      if (!frame.failed) updateLayout();
      for (const svg of picture.children) {
        resizeChildren(svg, "g", frame.layers.length).forEach((layer, i) => {
          if (layer.markup === frame.layers[i]) return;
          layer.markup = frame.layers[i];
          layer.innerHTML = layer.markup.replace(/( id="|#)@/g, `$1${idPrefix}`);
        });
      }
      if (frame.light) picture.classList.add("ek-paper"); // never removed, because that would flicker during a drag
      picture.ariaLabel = frame.description;
      setText(caption, frame.caption);
      setText(output, frame.output);
      caption.classList.toggle("ek-failed", frame.failed);
      caption.hidden = !frame.caption;
      output.hidden = !frame.output;
    };

    const resizeObserver = new ResizeObserver(() => {
      if (!root.clientWidth || root.clientWidth === observedWidth) return;
      view.availableWidth = observedWidth = root.clientWidth;
      requestAnimationFrame(() => {
        root.classList.toggle("ek-narrow", view.availableWidth < NARROW_WIDTH);
        source.onResize?.();
        view.render();
      });
    });
    resizeObserver.observe(root);
    view.close = () => resizeObserver.disconnect();
    return view;
  }

  // Displays the frames that prerender.py embedded in `root`. A second frame set, if any, is for narrow screens.
  function loadPrerendered(root) {
    const { controls, indices, layers, fragments, frameSets } = JSON.parse(root.querySelector("script").textContent);
    const getMarkup = (layer) => layers[layer].map((fragment) => fragments[fragment]).join("");
    const view = createView(root, { getFrame, onReset: resetView });

    function getFrame(optionIndices) {
      const frameIndex = optionIndices.reduce((sum, index, i) => sum * controls[i].count + index, 0);
      const fullFrame = frameSets[0][frameIndex];
      const isTooWide = getPanels(fullFrame).some(({ width }) => width * fullFrame.scale > view.availableWidth);
      const frame = isTooWide ? frameSets.at(-1)[frameIndex] : fullFrame;
      return { ...frame, layers: frame.layers.map(getMarkup) };
    }
    function resetView() {
      view.setControls(controls, indices);
      view.render();
    }
    resetView();
  }

  // Fetches frames from server.py, and returns a cleanup function. At most one request is pending, so none queue up.
  // In order of priority, it requests the selected frame, its exact version once input has settled, and nearby frames.
  //
  // Request: { from, indices, requestedIndices, settle, reset, timeBudget, availableWidth, cachedLayerKeys,
  //            cacheVersion, controlsVersion }
  // Reply:   { to, frames, layers, cacheVersion, slow, elapsed }. A message without `to` only invalidates the cache.
  // Exact frames, and changes that were made in Python, reach every view through the model's `view_state`.
  function connectToKernel(root, model) {
    const viewId = createId();
    const frames = new Map(); // by `${indices}`, oldest first
    let cacheSize = 0;
    let sizeSinceInput = 0;
    let latestFrame;

    // The kernel's state.
    let cacheVersion, controlsVersion;
    let isLinked = false;
    let isSlow = false;

    // The connection's state.
    let pendingRequest, sentKey, retryTimer, timeoutTimer;
    let sentTime = 0;
    let latencySeconds = 0;

    // The user's state.
    let activeControl = 0;
    let inputTime = 0;
    let isActive = false;
    let needsSettle = false;
    let needsReset = false;
    let wasTooWide = false;

    const view = createView(root, {
      getFrame: (indices) => frames.get(`${indices}`),
      onHover: activateControl,
      onInput(controlIndex) {
        sizeSinceInput = 0;
        scheduleSettle();
        activateControl(controlIndex);
      },
      onReset() {
        needsReset = true;
        sendRequest();
      },
      onResize() {
        // The kernel narrows a figure that is too wide, and restores it when there is space again.
        wasTooWide ||= view.availableWidth < latestFrame.box[2] * latestFrame.scale;
        if (wasTooWide) scheduleSettle();
        sendRequest();
      },
    });

    function activateControl(controlIndex) {
      activeControl = controlIndex;
      isActive = true;
      sendRequest();
    }

    function scheduleSettle() {
      needsSettle = true;
      inputTime = performance.now();
    }

    function cacheFrame(indices, serialized, layers) {
      const key = `${indices}`;
      const newLayerKeys = serialized.layers.filter((layerKey) => !pendingRequest?.cachedLayers?.[layerKey]);
      const size = newLayerKeys.reduce((sum, layerKey) => sum + layers[layerKey].length, 500);
      latestFrame = { ...serialized, size, layerKeys: serialized.layers, layers: serialized.layers.map((layerKey) => layers[layerKey]) };
      cacheSize += size - (frames.get(key)?.size ?? 0);
      sizeSinceInput += size;
      frames.delete(key);
      frames.set(key, latestFrame);
      for (const [oldestKey, oldest] of frames) {
        if (cacheSize <= MAX_CACHE_SIZE || oldest === latestFrame) break;
        frames.delete(oldestKey);
        cacheSize -= oldest.size;
      }
    }

    function updateCacheVersion(version) {
      if (version <= cacheVersion) return;
      frames.clear();
      cacheVersion = version;
      cacheSize = sizeSinceInput = 0;
    }

    // Returns the indices of the nearest frames that are not cached, starting with the active control.
    function findPrefetchIndices() {
      const result = [];
      for (const i of new Set(view.controls.length ? [activeControl, ...view.controls.keys()] : [])) {
        for (let distance = 1; distance <= MAX_PREFETCH_DISTANCE && result.length < MAX_REQUESTED_FRAMES; distance++) {
          for (const index of [view.indices[i] + distance, view.indices[i] - distance]) {
            const indices = view.indices.with(i, index);
            if (index >= 0 && index < view.controls[i].count && !frames.has(`${indices}`)) result.push(indices);
          }
        }
      }
      return result;
    }

    function selectRequestedIndices(needsFrame) {
      // A frame that the user is waiting for is requested alone, unless the latency hides the cost of more.
      if (needsFrame) return !isSlow && latencySeconds > 0.06 ? [view.indices, ...findPrefetchIndices()] : [view.indices];
      return isActive && !isSlow && sizeSinceInput < MAX_CACHE_SIZE / 2 ? findPrefetchIndices() : [];
    }

    function sendRequest() {
      clearTimeout(retryTimer);
      if (pendingRequest) return;
      const now = performance.now();
      const { indices, availableWidth } = view;
      const key = `${indices}`;
      const isUnsent = key !== sentKey;
      const needsFrame = !frames.has(key) && (isActive || isUnsent);
      const settle = needsSettle && (isSlow || (now - inputTime >= SETTLE_DELAY_MS && !(needsFrame && isUnsent)));
      const reset = needsReset;
      const requestedIndices = settle || reset ? [] : selectRequestedIndices(needsFrame);
      const needsLinkUpdate = isLinked && isUnsent && now - sentTime >= LINK_INTERVAL_MS;
      if (!(settle || reset || requestedIndices.length || needsLinkUpdate)) {
        if (needsSettle) retryTimer = setTimeout(sendRequest, 25);
        return;
      }
      const cachedLayers = Object.fromEntries(latestFrame?.layerKeys.map((layerKey, i) => [layerKey, latestFrame.layers[i]]) ?? []);
      const cachedLayerKeys = Object.keys(cachedLayers);
      const timeBudget = Math.max(3 * latencySeconds, 0.015); // high latency favours larger batches
      model.send({ from: viewId, indices, requestedIndices, settle, reset, timeBudget, availableWidth, cachedLayerKeys, cacheVersion, controlsVersion });
      pendingRequest = { cachedLayers };
      sentKey = key;
      sentTime = now;
      needsReset = false;
      if (settle) needsSettle = false;
      timeoutTimer = setTimeout(setText, REPLY_TIMEOUT_MS, view.status, TIMEOUT_MESSAGE);
    }

    function handleMessage(reply) {
      updateCacheVersion(reply.cacheVersion);
      if (!reply.to) isActive = false; // other code has run, so prefetching waits for the next pointer or focus event
      if (reply.to !== viewId) return;
      const layers = { ...pendingRequest.cachedLayers, ...reply.layers };
      for (const [indices, frame] of reply.frames) cacheFrame(indices, frame, layers);
      isSlow = reply.slow;
      latencySeconds = (performance.now() - sentTime) / 1000 - reply.elapsed;
      pendingRequest = null;
      clearTimeout(timeoutTimer);
      setText(view.status, "");
      view.render();
      sendRequest();
    }

    function handleStateChange() {
      const state = model.get("view_state");
      if (!state.frame) return;
      updateCacheVersion(state.cacheVersion);
      cacheFrame(state.indices, state.frame, state.layers);
      if (state.controlsVersion !== controlsVersion || !(needsSettle || pendingRequest)) {
        view.setControls(state.controls, state.indices);
        controlsVersion = state.controlsVersion;
        isLinked = state.linked;
        sentKey = `${state.indices}`;
        needsSettle = false;
      }
      if (!state.exact) scheduleSettle();
      view.render();
      sendRequest();
    }

    function handleDisconnect() {
      setText(view.status, STOPPED_MESSAGE);
      clearTimeout(timeoutTimer);
      pendingRequest = {}; // blocks further requests
    }

    root.addEventListener("pointermove", () => isActive || activateControl(activeControl));
    root.addEventListener("pointerleave", () => (isActive = root.contains(document.activeElement)));
    root.addEventListener("focusout", () => (isActive = root.matches(":hover")));
    model.on("msg:custom", handleMessage);
    model.on("change:view_state", handleStateChange);
    model.on("comm_live_update", handleDisconnect);
    handleStateChange();
    return () => {
      for (const listener of [handleMessage, handleStateChange, handleDisconnect]) model.off(null, listener);
      [retryTimer, timeoutTimer].forEach(clearTimeout);
      frames.clear();
      view.close();
      root.remove();
    };
  }

  // Jupyter

  // Shift+Enter selects the next cell before this one has grown to hold its picture.
  function scrollToPicture(root) {
    const cell = root.closest(".jp-Cell");
    if (cell?.matches(".jp-mod-active, :has(+ .jp-mod-active)")) root.scrollIntoView({ block: "nearest" });
  }

  globalThis.evalkitPlayer = (element, model) => {
    // Keep Jupyter's shortcuts from handling the keys that operate the controls.
    element.addEventListener("keydown", (event) => {
      const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
      if (!hasModifier && /^(Arrow|Home|End|Page|Enter| )/.test(event.key)) event.stopPropagation();
    });
    if (model.get("view_state").question) return evalkitRenderQuestion(element, model);
    const root = appendElement(element, "div", { className: "ek-live" });
    setTimeout(scrollToPicture, 250, root);
    return connectToKernel(root, model);
  };

  document.querySelectorAll("figure.ek-live:has(> script):not(:has(.ek-picture))").forEach(loadPrerendered);
})();
