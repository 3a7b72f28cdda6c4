import { ApolloClient, HttpLink, InMemoryCache } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { ApolloProvider } from "@apollo/client/react";
import { createRoot } from "react-dom/client";
import { CheckIn } from "./CheckIn";

const tokenLifetimeMs = 10 * 60 * 1000; // less than the backend gives it
let token = { value: "", until: 0 };

const authorize = new SetContextLink(async () => {
  if (Date.now() >= token.until) {
    const response = await fetch("/api/token", { method: "POST" });
    token = { value: (await response.json()).token, until: Date.now() + tokenLifetimeMs };
  }
  return { headers: { Authorization: `Bearer ${token.value}` } };
});

const client = new ApolloClient({
  link: authorize.concat(new HttpLink({ uri: "/graphql" })),
  cache: new InMemoryCache(),
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <ApolloProvider client={client}>
    <CheckIn />
  </ApolloProvider>,
);
