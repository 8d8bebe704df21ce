// What every test needs: a page that is watched for faults, and a way to open a project in it.

import { test as base, expect, type Page } from "@playwright/test";
import type { Project } from "../generated/protocol";
import { EMPTY_PROJECT } from "../src/project/current";
import { fragmentOf } from "../src/project/link";

export { expect };

/** A test fails if its page throws, or asks for anything from outside the site. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.context().on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(`${baseURL}`)) faults.push(`asked for ${url}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Open some files as a link would, and wait for Python. The first file is the program.
 * Python starts only once in a page, so a later call is quick. */
export async function open(
  page: Page,
  target: string,
  texts: Record<string, string>,
  more: Partial<Project> = {},
): Promise<void> {
  const sources = Object.keys(texts).slice(0, 1);
  const project = { ...EMPTY_PROJECT, target, texts, sources, ...more };
  await page.goto(`./${fragmentOf({ name: "Test", project })}`);
  await ready(page);
}

export async function ready(page: Page): Promise<void> {
  await expect(page.locator(".app")).toHaveAttribute("data-engine", "ready");
}

export async function openExample(page: Page, title: string): Promise<void> {
  await page.getByRole("button", { name: "Projects" }).click();
  await page.getByRole("dialog").getByRole("region", { name: "Examples" }).getByText(title).click();
}

export async function showPanel(page: Page, name: string): Promise<void> {
  await page.getByRole("tablist", { name: "Panels" }).getByRole("tab", { name }).click();
}
