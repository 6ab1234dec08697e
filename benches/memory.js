// A renderer's memory, its workers' included. Only Linux tells.

import { readFile } from "node:fs/promises";

/** @param {import("playwright-core").Page} page */
export const peakMegabytes = (page) => megabytes(page, /VmHWM:\s*(\d+)/);

/** What is held once the garbage is gone. @param {import("playwright-core").Page} page */
export const heldMegabytes = (page) => page.requestGC().then(() => megabytes(page, /VmRSS:\s*(\d+)/));

/**
 * @param {import("playwright-core").Page} page
 * @param {RegExp} kibibytes
 * @returns {Promise<number | null>}
 */
async function megabytes(page, kibibytes) {
  const browser = page.context().browser();
  if (process.platform !== "linux" || !browser) return null;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const statuses = await Promise.all(renderers.map(({ id }) => readFile(`/proc/${id}/status`, "utf8")));
  return Math.max(...statuses.map((status) => (Number(kibibytes.exec(status)?.[1]) * 1024) / 1e6));
}
