import { expect, open, test } from "./workbench";

test("Python starts from a sub-path", async ({ page }) => {
  await open(page, "lc3", { "main.asm": "" });
  await expect(page).toHaveTitle(/smalpy/);
});
