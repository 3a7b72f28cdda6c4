import { Fragment, type ReactNode } from "react";
import { signIn, useSession } from "./session";
import "./base.css";

/** Shows its children once there is a key, afresh for each key, and asks for one until then. */
export function KeyGate({ children }: { children: ReactNode }) {
  const { key, refused } = useSession();
  if (key) return <Fragment key={key}>{children}</Fragment>;
  return (
    <main className="gate">
      <form action={(form) => signIn(String(form.get("key")).trim())}>
        <h1>
          <img src="/assets/icon.svg" alt="" width="28" height="28" /> Punchcard
        </h1>
        <p>
          Open the link that <code>punchcard serve</code> printed, or paste the admin or analyst key. This tab keeps it
          until you close it.
        </p>
        <label htmlFor="key">API key</label>
        <input id="key" name="key" type="password" required pattern="[ -~]+" autoComplete="off" />
        {refused && <p role="alert">The server did not accept that key.</p>}
        <button type="submit">Continue</button>
      </form>
    </main>
  );
}
