// Both ways of installing. They share the target folder, so Burn is not built again.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../browser/app.js";

const options = { skip: !process.env.ASKWRIGHT_SLOW };
const run = (program, args, more) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...more });

/** Installs with `source`'s flags, and asks in an empty folder once `cleanUp` has removed the source. */
function installsAndAsks(source, cleanUp = () => {}) {
  const root = scratchFolder();
  run("cargo", ["install", "--locked", "--root", root, ...source]);
  cleanUp();
  assert.deepEqual(readdirSync(join(root, "bin")), ["askwright"]);
  const input = readFileSync("www/samples/history.txt");
  const quiz = run(join(root, "bin/askwright"), ["generate", "--count", "3", "--format", "json", "--device", "cpu"], { input, cwd: scratchFolder(), env: {} });
  assert.deepEqual(JSON.parse(quiz).questions.map(({ unchecked }) => Boolean(unchecked)), [false, false, false]);
}

test("from a `cargo package` archive", options, () => {
  const folder = scratchFolder();
  run("cargo", ["package", "--locked", "--no-verify", "--allow-dirty", "--target-dir", folder]);
  const archive = readdirSync(join(folder, "package")).find((name) => name.endsWith(".crate"));
  run("tar", ["-xzf", join("package", archive)], { cwd: folder });
  const source = join(folder, archive.replace(/\.crate$/, ""));
  installsAndAsks(["--path", source], () => rmSync(source, { recursive: true }));
});

test("by `cargo install --git`", options, () => installsAndAsks(["--git", pathToFileURL(resolve(".")).href]));
