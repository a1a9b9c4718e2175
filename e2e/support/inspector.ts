import AxeBuilder from "@axe-core/playwright";
import { type Browser, expect } from "@playwright/test";

/** Set it to a folder to keep a picture of everything that is inspected. */
const SCREENSHOTS = process.env.SCREENSHOTS;
const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };
/** Where the picture of a longer page ends. */
const TALLEST = 2000;

/** A page that collects its `faults`: script errors, breaches of the CSP, and what `inspect` finds. */
export async function openInspector(browser: Browser, state: "empty" | "full") {
  const page = await (await browser.newContext({ viewport: DESKTOP })).newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  page.on("console", (line) => {
    if (line.text().includes("Content Security Policy")) faults.push(`${page.url()}: ${line.text()}`);
  });

  async function settled() {
    await expect(page.getByRole("heading", { level: 1, includeHidden: true })).toBeAttached();
    await expect(page.locator("[aria-busy=true], figure:not(:has(svg))")).toHaveCount(0);
  }

  async function keep(name: string, look: string) {
    if (!SCREENSHOTS) return;
    await settled();
    const file = `${name} ${state} ${look}`
      .toLowerCase()
      .match(/[a-z\d]+/g)!
      .join("-");
    // A window as tall as the page keeps what is sticky or fixed in its place.
    const size = page.viewportSize()!;
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.setViewportSize({ ...size, height: Math.min(height, TALLEST) });
    await page.screenshot({
      path: `${SCREENSHOTS}/${file}.png`,
      fullPage: height < TALLEST,
      animations: "disabled",
    });
    await page.setViewportSize(size);
  }

  async function runAxe(name: string, colorScheme: "dark" | "light") {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toContainClass(colorScheme);
    // Loading axe into a page again would take as long as running it.
    const axeSource = (await page.evaluate("'axe' in window")) ? ";" : undefined;
    const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
    // Only the colours differ between the themes.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    for (const { id, impact, nodes } of (await axe.analyze()).violations) {
      if (impact === "serious" || impact === "critical") {
        faults.push(`${name} in ${colorScheme}: ${id} at ${nodes[0].html}`);
      }
    }
  }

  /** Checks what is on the screen: in dark, in light, and at a phone's width. */
  async function inspect(name: string) {
    await settled();
    await runAxe(name, "dark");
    await keep(name, "1440 dark");
    await runAxe(name, "light");
    await keep(name, "1440");
    await page.setViewportSize(PHONE);
    await expect.poll(() => page.evaluate("document.documentElement.scrollWidth"), name).toBe(PHONE.width);
    await keep(name, "390");
    await page.setViewportSize(DESKTOP);
    if (await page.locator("img[src=x]").count()) faults.push(`${name}: an agent's markup became an element`);
    if (await page.getByText("This could not be loaded").count()) faults.push(`${name}: it failed to load`);
  }

  async function inspectWithTabs(name: string) {
    await inspect(name);
    if (await page.getByRole("dialog").isVisible()) return;
    for (const tab of (await page.getByRole("main").getByRole("tab").all()).slice(1)) {
      await tab.click();
      await expect(tab).toHaveAttribute("aria-selected", "true");
      await inspect(`${name} ${(await tab.innerText()).replace(/\d+$/, "")}`);
    }
  }

  return { page, faults, settled, inspect, inspectWithTabs };
}

export type Inspector = Awaited<ReturnType<typeof openInspector>>;
