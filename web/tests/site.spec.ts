import AxeBuilder from "@axe-core/playwright";
import { expect, open, ready, test } from "./workbench";

test("a first visit offers the examples, in a page that passes accessibility checks", async ({
  page,
}) => {
  await page.goto("./");
  await expect(page.getByRole("dialog", { name: /Welcome/ })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByText("Powers of two").click();
  await expect(page.getByRole("tab", { name: "bdos.lib" })).toBeVisible();
  await ready(page);
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.getByRole("button", { name: "Files and settings" }).click();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("the site works on a host that knows only HTML, CSS and JavaScript", async ({ page }) => {
  await page.context().route(/\.(wasm|mjs|json|zip)$/, async (route) => {
    await route.fulfill({ response: await route.fetch(), contentType: "text/plain" });
  });
  await open(page, "marie", { "stop.mas": "Halt" });
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("No errors");
});
