import { createRoot } from "react-dom/client";
import { KeyGate } from "../shared/KeyGate";

createRoot(document.getElementById("root") as HTMLElement).render(
  <KeyGate>
    <a href="/graphiql">Open GraphiQL</a>
  </KeyGate>,
);
