/** From `release.js`, which `scripts/build` writes: each file's SHA-256, by its path. */
declare const RELEASE: { version: 1; files: Record<string, string> };
