// The advised settings, to the clipboard or to a file.

/** A page that is served without TLS has no other way to the clipboard. @param {string} text */
function copyText(text) {
  document.addEventListener(
    "copy",
    (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    },
    { once: true },
  );
  return document.execCommand("copy");
}

/** @param {HTMLElement} box */
function setUpCopy(box) {
  const status = make("span", { role: "status" });
  const textOf = (/** @type {string} */ form) => first(box, `[data-form=${form}]`)?.textContent || "";
  const copy = (/** @type {string} */ text) => {
    status.textContent = copyText(text) ? "Copied" : "The browser would not copy; select the text below";
  };
  const save = () =>
    make("a", {
      href: URL.createObjectURL(new Blob([`\n\n${textOf("file")}\n`], { type: "text/plain" })),
      download: "evstat.conf",
    }).click();
  box.prepend(
    make(
      "p",
      { className: "tools" },
      button("Copy as flags", () => copy(textOf("flags"))),
      button("Copy for spark-defaults.conf", () => copy(`${textOf("file")}\n`)),
      button("Save as a file", save),
      status,
    ),
  );
}
