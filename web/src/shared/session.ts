// The API key lives in this tab's session storage, and in no address.
import { useSyncExternalStore } from "react";

const storageName = "punchcard:key";
const listeners = new Set<() => void>();

export interface Session {
  key: string | null;
  /** The server turned the last key down. */
  refused: boolean;
}

let session: Session = { key: sessionStorage.getItem(storageName), refused: false };

function change(next: Session) {
  session = next;
  if (next.key) sessionStorage.setItem(storageName, next.key);
  else sessionStorage.removeItem(storageName);
  for (const listener of listeners) listener();
}

export const signIn = (key: string) => change({ key, refused: false });
export const signOut = () => change({ key: null, refused: false });
export const refuseKey = () => change({ key: null, refused: true });

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useSession = () => useSyncExternalStore(subscribe, () => session);

/** Posts a GraphQL request with the key, and ends the session if the server refuses that key. */
export async function post(body: unknown, init: Pick<RequestInit, "headers" | "signal"> = {}): Promise<Response> {
  const { key } = session;
  const headers = new Headers(init.headers);
  const usesKey = !headers.has("Authorization");
  if (usesKey) headers.set("Authorization", `Bearer ${key}`);
  headers.set("Content-Type", "application/json");
  const response = await fetch("/graphql", { ...init, method: "POST", headers, body: JSON.stringify(body) });
  if (response.status === 401 && usesKey && key === session.key) refuseKey();
  return response;
}

/** The server prints links that end in `#key=…`. A fragment is never sent, so no log holds it. */
function takeKeyFromAddress() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const key = fragment.get("key");
  if (key === null) return;
  fragment.delete("key");
  history.replaceState(null, "", location.pathname + location.search + (fragment.size ? `#${fragment}` : ""));
  signIn(key);
}

takeKeyFromAddress();
addEventListener("hashchange", takeKeyFromAddress);
