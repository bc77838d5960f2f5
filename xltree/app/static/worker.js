// Runs the handler under Pyodide, off the page's own thread. Everything comes from this site.

async function start() {
  const packages = fetch("packages.zip").then((response) => response.arrayBuffer());
  const { loadPyodide } = await import("./pyodide/pyodide.mjs");
  const pyodide = await loadPyodide();
  pyodide.unpackArchive(await packages, "zip");
  const { handle } = pyodide.pyimport("xltree.app.handler");
  postMessage(JSON.stringify({ is_ready: true }));
  return handle;
}

const started = start();

onmessage = async ({ data }) => {
  try {
    const handle = await started;
    postMessage(handle(data, (progress) => postMessage(JSON.stringify({ progress }))));
  } catch (error) {
    console.error(error);
    postMessage(JSON.stringify({ failure: error.message.trim().split("\n").pop() }));
  }
};
