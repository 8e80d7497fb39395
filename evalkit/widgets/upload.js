// By default, a Jupyter server closes the connection at a message of 10 MB, so a file is sent in chunks.
const CHUNK_SIZE = 4e6, MAX_SIZE = 100e6;

function render({ model, el }) {
  const append = (tag, properties) => el.appendChild(Object.assign(document.createElement(tag), properties));
  const input = append("input", { type: "file", hidden: true });
  const button = append("button", { className: "jupyter-button", textContent: model.get("description") });
  const status = append("span", { role: "status" });
  const alert = append("div", { role: "alert" });
  el.classList.add("mathjax_ignore", "tex2jax_ignore");
  button.style.cssText = "width: 220px; height: 28px; margin: 2px 10px 2px 2px";

  const showStatus = () => { status.textContent = model.get("filename"); };
  showStatus();
  model.on("change:filename", showStatus);
  model.on("msg:custom", showStatus);

  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files, { name, size } = file;
    alert.textContent = "";
    try {
      if (size > MAX_SIZE) {
        throw Error(`it is ${Math.ceil(size / 1e6)} MB, over the limit of ${MAX_SIZE / 1e6} MB. ` +
          "Pass its path to ek.read_predictions.");
      }
      const content = await file.arrayBuffer();
      status.textContent = `Reading ${name}…`;
      for (let offset = 0; offset === 0 || offset < size; offset += CHUNK_SIZE) {
        model.send({ filename: name, size, offset }, undefined, [content.slice(offset, offset + CHUNK_SIZE)]);
      }
    } catch (error) {
      alert.textContent = `${name} was not sent: ${error.message}`;
    } finally {
      input.value = "";  // otherwise, choosing the same file again fires no change event
    }
  };
}

export default { render };
