import { readFile } from "node:fs/promises";

/**
 * The most memory that a renderer has held, its workers' included. Only Linux tells.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<number | null>}
 */
export async function peakMegabytes(page) {
  const browser = page.context().browser();
  if (process.platform !== "linux" || !browser) return null;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const statuses = await Promise.all(renderers.map(({ id }) => readFile(`/proc/${id}/status`, "utf8")));
  return Math.max(...statuses.map((status) => (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6));
}
