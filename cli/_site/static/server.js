import { complain, withdraw } from "./messages.js";

const RETRY_MS = 1000;

/** The server is away or busy, so the same request may succeed later. */
class Outage extends Error {}

const unanswered = (signal) => (error) => {
  throw signal?.aborted ? error : new Outage("The server is not answering. Is chesscore web running?");
};

async function send(route, body, signal) {
  const options = body ? { method: "POST", body: JSON.stringify(body), signal } : {};
  const response = await fetch(`api/${route}`, options).catch(unanswered(signal));
  if (!response.ok) throw new (response.status === 429 ? Outage : Error)(await response.text());
  return response;
}

function checked(answer) {
  if (answer.error) throw new (answer.isPassing ? Outage : Error)(answer.error);
  return answer;
}

export const ask = async (route, body) => checked(await (await send(route, body)).json().catch(unanswered()));

/** Passes each line of the answer to `onLine`, and returns the last. Aborting stops the server's work. */
export async function follow(route, body, signal, onLine = () => {}) {
  const reader = (await send(route, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(unanswered(signal));
  let unread = "";
  let last;
  for (let part = await read(); !part.done; part = await read()) {
    const lines = (unread + part.value).split("\n");
    unread = lines.pop();
    for (const line of lines) onLine((last = checked(JSON.parse(line))));
  }
  signal.throwIfAborted();
  return unread ? checked(JSON.parse(unread)) : last;
}

export const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Makes a request again and again while the server is away or busy, until its signal aborts it. */
export async function patiently(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      const complaint = `${error.message} Trying again…`;
      complain(complaint);
      await wait(RETRY_MS);
      withdraw(complaint);
    }
  }
}
