// The two ways to reach the handler. Each has ask(request, onProgress), and cancel(), which makes that ask fail.

export function onServer() {
  let controller;
  return {
    async ask(body, onProgress) {
      controller = new AbortController();
      const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
      const response = await fetch("handle", { ...request, signal: controller.signal }).catch((error) => {
        throw error.name === "AbortError" ? error : new Error("xltree is no longer running. Start it again.");
      });
      if (!response.ok) throw new Error(response.statusText);
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let text = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        text += chunk.value;
        if (!chunk.value.includes("\n")) continue;
        const lines = text.split("\n");
        text = lines.pop();
        for (const message of lines.map((line) => JSON.parse(line))) {
          if (!message.progress) return message;
          onProgress(message.progress);
        }
      }
      throw new Error("xltree stopped before it had finished.");
    },
    cancel: () => controller.abort(),
  };
}

export function inWorker() {
  let worker, isReady, job;

  function start() {
    isReady = false;
    worker = new Worker("worker.js", { type: "module" });
    worker.onerror = () => job?.reject(new Error("Python could not start. Reload the page."));
    worker.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      isReady = true;
      if (message.progress) job.onProgress(message.progress);
      else if (!message.is_ready) job.resolve(message);
    };
  }

  start();
  return {
    ask: (request, onProgress) =>
      new Promise((resolve, reject) => {
        job = { resolve, reject, onProgress };
        if (!isReady) onProgress("Starting Python, which takes a few seconds the first time");
        worker.postMessage(request);
      }),
    // Python cannot be interrupted, so it is started afresh.
    cancel() {
      worker.terminate();
      job.reject(new DOMException("Cancelled", "AbortError"));
      start();
    },
  };
}
