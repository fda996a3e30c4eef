// Long work in slices, so that a browser can paint and take input between them.

const SLICE_MS = 20;
let sliceStart = performance.now();
let sliceEnd = null;

// Resolves at once while the slice lasts. A message, unlike a timer, is not slowed in a hidden tab.
function paced() {
  if (performance.now() - sliceStart < SLICE_MS) return null;
  return (sliceEnd ??= new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      [sliceStart, sliceEnd] = [performance.now(), null];
      resume();
    };
    port2.postMessage(null);
  }));
}
