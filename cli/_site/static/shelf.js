// The games that the user has played or changed, in format 2: one IndexedDB record each, shared by
// all tabs. A tab writes only over the version that it last saw, so it cannot undo another's work.
const [NAME, FORMAT, STORE] = ["chesscore shelf", 2, "games"];

const otherTabs = new BroadcastChannel(NAME);
let database = null;

const open = () => new Promise((resolve, reject) => {
  const request = indexedDB.open(NAME, FORMAT);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
  request.onsuccess = () => {
    // A later format, or the clearing of the site's data, waits until every tab has let go.
    request.result.onversionchange = request.result.onclose = ({ target }) => {
      target.close();
      database = null;
    };
    resolve(request.result);
  };
  request.onerror = () => reject(request.error);
});

/** Resolves to the result of the request that `work` returns, once all that it did is stored. */
async function transact(mode, work) {
  database ??= await open();
  const transaction = database.transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return request.result;
}

/** Resolves to false, and does nothing, if the shelf has a version of the game other than `kept`. */
async function ifAsSeen({ id, kept }, change) {
  const isAsSeen = (entry) => !entry || entry.digest === kept;
  const found = await transact("readwrite", (store) => {
    const request = store.get(id);
    request.onsuccess = () => isAsSeen(request.result) && change(store, request.result);
    return request;
  });
  if (isAsSeen(found)) otherTabs.postMessage(id);
  return isAsSeen(found);
}

/** `randomUUID` is missing where the page is not on HTTPS. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const put = (game, summary, changed = Date.now()) => ifAsSeen(game, (store, old) => {
  const { id, pgn, digest, players, paused, flipped } = game;
  store.put({ id, pgn, digest, players, paused, flipped, summary, changed: old?.digest === digest ? old.changed : changed });
});

export const remove = (game) => ifAsSeen(game, (store) => store.delete(game.id));

export function gameOf({ id, pgn, digest, players, paused, flipped }) {
  return { id, pgn, digest, kept: digest, players, paused, flipped, at: null };
}

/** A shelf that cannot be opened reads as empty. Writing to it fails, and the user is told then. */
export const get = (id) => transact("readonly", (store) => store.get(id)).catch(() => null);

export async function entries() {
  const all = await transact("readonly", (store) => store.getAll()).catch(() => []);
  return all.sort((one, other) => other.changed - one.changed);
}

/** `listener` is given the id of each game that another tab changes. */
export const listen = (listener) => otherTabs.addEventListener("message", ({ data }) => listener(data));
