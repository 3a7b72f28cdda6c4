import type { Page } from "@playwright/test";
import { expect, open, panel, test } from "./fixtures";
import { adminKey } from "./servers";

/** The editor draws only the lines in view, so its text is read from the editor itself. */
const textOf = (page: Page, editor: string) =>
  page
    .locator(`${editor} .CodeMirror`)
    .first()
    .evaluate((element) => element.CodeMirror.getValue());

async function run(page: Page) {
  await page.getByRole("button", { name: /Execute query/ }).click();
  await expect.poll(() => textOf(page, ".result-window")).not.toBe("");
  return JSON.parse(await textOf(page, ".result-window"));
}

test("GraphiQL opens on examples that run, with its schema and dialogs", async ({ page, demo }) => {
  await page.goto(`${demo.url}/graphiql#key=${adminKey}`);
  const tabs = page.locator(".graphiql-tab-button");
  await expect(tabs).toHaveText([
    "SignIn",
    "Screen",
    "Calendar",
    "Friends",
    "Leaders",
    "Cohorts",
    "Active",
    "Retention",
    "Lifecycle",
    "Stickiness",
    "Breakdown",
  ]);
  expect(page.url()).toBe(`${demo.url}/graphiql`);

  await page.getByRole("button", { name: "Cohorts", exact: true }).click();
  const { cohort } = await demo.ask("{ cohort(where: {everyDay: {preset: THIS_WEEK}}) { count } }");
  expect((await run(page)).data.everyDay.count).toBe(cohort.count);

  await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
  await expect(page.getByRole("link", { name: "CohortFilter" })).toBeVisible();
  await page.getByRole("button", { name: "Open settings dialog" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("a tab runs the moment that it is opened", async ({ page, demo }) => {
  await page.goto(`${demo.url}/graphiql#key=${adminKey}`);
  await page.getByRole("button", { name: "Leaders", exact: true }).click();
  await run(page);
  await page.getByRole("button", { name: "Cohorts", exact: true }).evaluate(async (tab) => {
    tab.click();
    await new Promise((drawn) => requestAnimationFrame(drawn));
    document.querySelector(".graphiql-execute-button").click();
  });
  await expect.poll(() => textOf(page, ".result-window")).toContain('"everyDay"');
});

test("a dashboard panel opens its own query, with no key in the link", async ({ page, demo }) => {
  await open(page, demo, { view: "stickiness", breakdown: "plan", range: "7" });
  const { cohort } = await demo.ask(
    '{ cohort { breakdown(trait: "plan") { value cohort { stickiness(range: {lastDays: 7}) { usersByDays averageDays } } } } }',
  );
  await panel(page, "Power user curve").getByRole("link", { name: "Query" }).click();
  await expect(page.locator(".graphiql-tab-active .graphiql-tab-button")).toHaveText("Stickiness");
  expect(page.url()).not.toContain("key");
  expect((await run(page)).data).toEqual({ cohort });

  // Now that GraphiQL has tabs to restore, the link must still win.
  await page.waitForFunction(() => sessionStorage.getItem("graphiql:tabState"));
  await open(page, demo, { view: "leaderboards" });
  await panel(page, "Points earned").getByRole("link", { name: "Query" }).click();
  await expect(page.locator(".graphiql-tab-active .graphiql-tab-button")).toHaveText("Leaderboard");
  expect((await run(page)).data).toEqual(await demo.ask("{ leaderboard(by: POINTS_EARNED) { rank userId score } }"));
});

test("GraphiQL asks again when its key is wrong", async ({ page, demo }) => {
  await page.goto(`${demo.url}/graphiql#key=wrong`);
  await expect(page.getByRole("alert")).toHaveText("The server did not accept that key.");
});
