import AxeBuilder from "@axe-core/playwright";
import { expect, ready, test } from "./workbench";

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
