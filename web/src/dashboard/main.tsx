import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { KeyGate } from "../shared/KeyGate";
import { App } from "./App";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/figures.css";

/** Answers are kept for as long as the key that fetched them. */
function Session() {
  const [client] = useState(
    () =>
      new QueryClient({
        // The server may be on this machine, so being offline is no reason to wait.
        defaultOptions: { queries: { retry: false, refetchOnWindowFocus: false, networkMode: "always" } },
      }),
  );
  return (
    <QueryClientProvider client={client}>
      <App />
    </QueryClientProvider>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <KeyGate>
    <Session />
  </KeyGate>,
);
