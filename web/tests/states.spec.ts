import { downloaded, expect, open, panel, settled, test } from "./fixtures";
import { analystKey, startServer } from "./servers";

test("the printed links open signed in, and the key leaves the address and stays out of the log", async ({ page }) => {
  const server = await startServer([], {});
  try {
    await expect.poll(server.output).toMatch(/\/graphiql#key=\S+\s/);
    const [link, key] = /http\S+\/#key=(\S+)/.exec(server.output()) ?? [];
    const printed = server.output().length;
    await page.goto(link);
    await expect(page.getByRole("heading", { name: "No sign-ins yet" })).toBeVisible();
    expect(page.url()).toBe(`${server.url}/`);
    await page.getByRole("link", { name: "GraphiQL" }).first().click();
    await expect(page.getByRole("tab", { name: "SignIn" })).toBeVisible();
    expect(server.output().slice(printed)).not.toContain(key);
    expect(await page.evaluate(() => JSON.stringify(localStorage) + document.cookie)).not.toContain(key);
  } finally {
    await server.stop();
  }
});

test("a wrong key is named, and the right one leads on to the view asked for", async ({ page, demo }) => {
  await page.goto(`${demo.url}/?view=lifecycle#key=wrong`);
  await expect(page.getByRole("alert")).toHaveText("The server did not accept that key.");
  await page.getByLabel("API key").fill(analystKey);
  await page.keyboard.press("Enter");
  await expect(panel(page, "Lifecycle").locator("canvas")).toBeVisible();
  expect(page.url()).toBe(`${demo.url}/?view=lifecycle`);

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.reload();
  await expect(page.getByLabel("API key")).toBeVisible();
});

test("an empty store says how to begin; an old import then shows monthly retention at once", async ({
  page,
  fresh,
}) => {
  await open(page, fresh, { view: "retention" });
  await expect(page.getByText("punchcard import")).toBeVisible();
  fresh.import(
    "user_id,date\na,2009-08-05\nb,2009-08-31\na,2009-09-01\nc,2010-01-10\nc,2010-02-28\nd,2010-02-01\nd,2010-03-08\n",
  );
  await page.getByRole("button", { name: "Refresh" }).click();

  await expect(page.getByText("The last sign-in was on Mar 8, 2010")).toBeVisible();
  const retention = panel(page, "Retention");
  // The record ends in March: that month is unfinished, and later ones are not counted as zeros.
  await expect(retention.locator("tbody tr").nth(0).locator("td")).toHaveText([
    "",
    "100.0%",
    "66.7%",
    ...Array(5).fill("0.0%"),
    "–",
  ]);
  await expect(retention.getByRole("row", { name: "Aug 2009" }).locator("td")).toHaveText([
    "2",
    "100.0%",
    "50.0%",
    ...Array(5).fill("0.0%"),
    "0.0%*",
  ]);
  await expect(retention.getByRole("row", { name: "Feb 2010" }).locator("td")).toHaveText([
    "1",
    "100.0%",
    "100.0%*",
    ...Array(6).fill(""),
  ]);

  await page.getByRole("link", { name: "Overview" }).click();
  await expect(panel(page, "Activity").locator(".figure")).toHaveText(["0", "1", "1", "2"]);
});

test("loading, a refusal, a lost server and a bad link each say so", async ({ page, demo }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/graphql", (route) => held.then(() => route.continue()), { times: 1 });
  await open(page, demo, { view: "lifecycle", event: "no-such-event" });
  await expect(page.getByText("Loading…")).toBeVisible();
  release();
  await expect(panel(page, "Lifecycle").getByRole("alert")).toContainText("no-such-event");

  await page.route("**/graphql", (route) => route.abort());
  await page.getByLabel("Event").selectOption("sign-in");
  await expect(panel(page, "Lifecycle").getByRole("alert")).toContainText("The server cannot be reached.");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await settled(page);

  for (const [name, value] of [
    ["cohort", '[{"kind":"x"}]'],
    ["cohort", "{"],
    ["from", "2020-13-01"],
    ["view", "constructor"],
  ]) {
    await open(page, demo, { [name]: value });
    await expect(page.getByRole("alert")).toContainText(`This link has a bad “${name}”`);
  }
});

test("ids and traits stay text, on the page and in a spreadsheet", async ({ page, fresh }) => {
  const markup = '<img src=x onerror="alert(1)">';
  const ids = [markup, "=1+1", 'a,"b"&view=x#key=y', "__proto__", "名前".repeat(20)];
  for (const userId of ids) {
    await fresh.ask(
      `mutation ($userId: ID!, $value: String) {
        signIn(input: {userId: $userId}) { date }
        updateUser(input: {userId: $userId, traits: [{key: "note", value: $value}]}) { user { id } } }`,
      { userId, value: userId },
    );
  }
  await open(page, fresh, { view: "members", breakdown: "note" });
  await settled(page);
  expect((await page.locator(".user-id").allTextContents()).sort()).toEqual(ids.toSorted());
  expect((await panel(page, "Users by note").getByRole("rowheader").allTextContents()).sort()).toEqual(ids.toSorted());
  const [, ...rows] = await downloaded(panel(page, "Members"));
  const safe = ids.map((id) => (id === "=1+1" ? "'=1+1" : id)).sort();
  expect(rows.map((row) => row[0]).sort()).toEqual(safe);
  expect(rows.map((row) => row.at(-1)).sort()).toEqual(safe);

  await page.setViewportSize({ width: 360, height: 740 });
  for (const id of ids) {
    await page.getByRole("link", { name: id, exact: true }).click();
    await expect(panel(page, "Profile").getByRole("heading", { level: 3 })).toHaveText(id);
    await expect(panel(page, "Profile").locator(".figure").first()).toHaveText("1");
    await expect(page.locator("main img")).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.goBack();
  }
});

test("a breakdown into many values charts the largest, and says so", async ({ page, fresh }) => {
  const users = Array.from({ length: 12 }, (_, index) => [`u${index}`, `team-${Math.min(index, 9)}`]);
  for (const [id, team] of users) {
    await fresh.ask(`mutation { signIn(input: {userId: "${id}"}) { date }
      updateUser(input: {userId: "${id}", traits: [{key: "team", value: "${team}"}]}) { user { id } } }`);
  }
  fresh.import(`user_id,date\n${["w", "x"].map((id) => `${id},${new Date().toISOString()}\n`).join("")}`);
  await open(page, fresh, { breakdown: "team" });
  const activity = panel(page, "Activity");
  await expect(activity).toContainText("The 8 largest parts; 3 others left out.");
  await expect(activity.locator("tbody tr")).toHaveCount(8);
  await expect(activity.locator("tbody tr").first().locator("td")).toHaveText(["team-9", "3", "0", "3", "3"]);
  await expect(activity.locator("tbody tr").nth(1).locator("td")).toHaveText(["(not set)", "2", "0", "2", "2"]);
});

test("the keyboard alone reaches a view, a condition and a user", async ({ page, demo }) => {
  async function tabTo(name: string) {
    const focused = page.locator(":focus");
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      if ((await focused.allTextContents())[0]?.startsWith(name))
        return expect(focused).toHaveCSS("outline-style", "solid");
    }
    throw new Error(`Tab never reached ${name}`);
  }
  await open(page, demo);
  await settled(page);
  await tabTo("Members");
  await page.keyboard.press("Enter");
  await tabTo("Add condition");
  await page.keyboard.press("Enter");
  await tabTo("active on any day");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(page).toHaveURL(/firstDay/);
  await settled(page);
  await tabTo((await page.locator(".user-id").first().textContent()) ?? "");
  await page.keyboard.press("Enter");
  await expect(panel(page, "Calendar")).toContainText("signed in");
});

test("every view fits a phone, in the dark", async ({ page, demo }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, demo, { view: "user", id: "ada", cohort: '[{"kind":"dayCount"}]', breakdown: "plan" });
  for (const view of [null, "Overview", "Retention", "Lifecycle", "Stickiness", "Members", "Leaderboards"]) {
    if (view) await page.getByRole("link", { name: view }).click();
    await settled(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view ?? "User").toBe(360);
  }
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(17, 19, 25)");
});
