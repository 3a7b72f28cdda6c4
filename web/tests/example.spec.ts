import { expect, test } from "./fixtures";
import { adminKey, jwtSecret, startExample } from "./servers";

// The user starts in the server's zone; a browser in another would move the day on signing in.
test.use({ timezoneId: "UTC" });

test("the check-in example signs in, makes up a day and pages, with a user's token alone", async ({ page, fresh }) => {
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
  for (const days of [3, 2])
    await fresh.ask(`mutation { signIn(input: {userId: "grace", at: "${daysAgo(days)}"}) { date } }`);
  const grace = async () =>
    (await fresh.ask('{ user(id: "grace") { today streak { current } rewards { points makeUpsLeft ladderStep } } }'))
      .user;

  const example = await startExample(fresh, "grace");
  try {
    const seen: Promise<string>[] = [];
    page.on("requestfinished", (request) => {
      seen.push(
        request.response().then(async (response) => JSON.stringify(request.headers()) + (await response?.text())),
      );
    });
    await page.goto(example.url);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("0-day streak");
    await expect(page.getByRole("region", { name: "This week" }).getByRole("listitem")).toHaveCount(7);

    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("button", { name: "Come back tomorrow" })).toBeDisabled();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("1-day streak");
    const { today, rewards } = await grace();
    await expect(page.getByRole("heading", { name: `${rewards.points} points` })).toBeVisible();
    await expect(page.locator(".ladder [aria-current]")).toContainText(`Day ${rewards.ladderStep + 1}`);
    const calendar = page.getByRole("region", { name: "Calendar" });
    const day = (date: string) => calendar.locator(`[data-date="${date.slice(0, 10)}"]`);
    await expect(day(today)).toHaveAttribute("data-status", "SIGNED_IN");

    await page.getByRole("button", { name: "Previous month" }).click();
    await expect(day(daysAgo(Number(today.slice(8))))).toBeVisible();
    if (!today.endsWith("-01")) await page.getByRole("button", { name: "Next month" }).click();
    await day(daysAgo(1))
      .getByRole("button", { name: /Make up/ })
      .click();
    await expect(day(daysAgo(1))).toHaveAttribute("data-status", "MADE_UP");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("4-day streak");
    expect(await grace()).toMatchObject({ streak: { current: 4 }, rewards: { makeUpsLeft: rewards.makeUpsLeft - 1 } });

    const traffic = (await Promise.all(seen)).join();
    expect(traffic).toContain("Bearer ey");
    expect([adminKey, jwtSecret].filter((secret) => traffic.includes(secret))).toEqual([]);
  } finally {
    await example.stop();
  }
});
