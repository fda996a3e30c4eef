/** Sends a press of Accept or Reject to the extension, with the version that the page shows. */

const vscode = acquireVsCodeApi();

for (const button of document.querySelectorAll("footer button")) {
  button.addEventListener("click", () => {
    const { seen } = button.closest("footer").dataset;
    vscode.postMessage({ ruling: button.value, seen, note: document.getElementById("note").value });
  });
}
