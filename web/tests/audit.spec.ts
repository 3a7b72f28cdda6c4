import { auditServer } from "graphql-http";
import { expect, test } from "./fixtures";
import { adminKey } from "./servers";

test("the server passes the GraphQL-over-HTTP audit", async ({ demo }) => {
  const results = await auditServer({
    url: `${demo.url}/graphql`,
    fetchFn: (url: string, init: RequestInit = {}) =>
      fetch(url, { ...init, headers: { ...init.headers, Authorization: `Bearer ${adminKey}` } }),
  });
  expect(results.length).toBeGreaterThan(50);
  expect(results.flatMap((result) => (result.status === "ok" ? [] : `${result.name}: ${result.reason}`))).toEqual([]);
});
