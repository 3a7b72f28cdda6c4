import { readFile } from "node:fs/promises";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import Papa from "papaparse";
import { adminKey, analystKey, type Server, startServer } from "./servers";

export { expect };

export const test = base.extend<{ fresh: Server }, { demo: Server }>({
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startServer(["--demo"]);
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: as above
  fresh: async ({}, use) => {
    const server = await startServer();
    await use(server);
    await server.stop();
  },

  // Every test fails on a script error, a breach of the content security policy, a request that
  // leaves the page's own server, or a key in a request's address.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`script error: ${error.stack}`));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => {
      const url = new URL(request.url());
      const isOwn = request.isNavigationRequest()
        ? url.hostname === "127.0.0.1"
        : url.origin === new URL(page.url()).origin;
      if (!isOwn) faults.push(`outside request: ${url}`);
      if ([adminKey, analystKey].some((key) => (url.pathname + url.search).includes(key))) faults.push(`key in ${url}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Opens a view as a reader with the analyst key would. */
export const open = (page: Page, server: Server, parameters: Record<string, string> = {}) =>
  page.goto(`${server.url}/?${new URLSearchParams(parameters)}#key=${analystKey}`);

export const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export async function settled(page: Page) {
  await expect(page.locator(".panel").first()).toBeVisible();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
}

/** Waits until the tables within hold just these rows. */
export const expectRows = (within: Locator, rows: unknown[][]) =>
  expect
    .poll(() =>
      within
        .locator("tbody tr")
        .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent))),
    )
    .toEqual(rows);

export async function downloaded(within: Locator, button = "CSV"): Promise<string[][]> {
  const [file] = await Promise.all([
    within.page().waitForEvent("download"),
    within.getByRole("button", { name: button }).click(),
  ]);
  return Papa.parse<string[]>(await readFile(await file.path(), "utf8"), { skipEmptyLines: true, delimiter: "," }).data;
}

export const number = (value: number | null) => value?.toLocaleString("en-US", { maximumFractionDigits: 2 }) ?? "–";
export const percent = (value: number | null) =>
  value?.toLocaleString("en-US", { style: "percent", minimumFractionDigits: 1 }) ?? "–";
