import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../browser/app.js";

const FOUNDERS = "tests/fixtures/founders.json";
const SCORE = String.raw`\d+\.\d\d`;
const INTERVAL = String.raw`\[[+−]${SCORE}, [+−]${SCORE}\]`;
const reproduce = (...flags) => spawnSync("scripts/reproduce", [...flags, "--device", "cpu"], { encoding: "utf8" });

function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

test("Sun's variants get their tables, go on from where they stopped, and keep their budget", () => {
  const out = scratchFolder();
  const flags = ["sun", "--squad", FOUNDERS, FOUNDERS, "--preset", "tiny", "--rows", "30", "--out", out];
  const tables = succeeded(reproduce(...flags, "--epochs", "3"));
  assert.match(tables, /3 epochs on 30 rows/);
  assert.match(tables, new RegExp(String.raw`\| .hybrid. \| ${SCORE} \(43\.02\).* ${INTERVAL} \(\+1\.30\)`));
  assert.equal(readFileSync(join(out, "squad.md"), "utf8").trim(), tables.trim());

  for (const file of ["hybrid.done", "hybrid.jsonl"]) rmSync(join(out, "squad", file));
  const again = reproduce(...flags, "--epochs", "3");
  assert.equal(succeeded(again), tables);
  assert.equal(again.stderr.match(/== Training/g).length, 1);
  assert.match(reproduce(...flags, "--epochs", "4").stderr, /begun with 3 for `epochs`/);
});

test("each of Liu's ablations removes what its name says", () => {
  const out = scratchFolder();
  const [pairs, squad] = [join(out, "pairs.tsv"), join(out, "articles.json")];
  const rows = Array.from({ length: 40 }, (_, town) => `Who built town${town}?\t${town % 2 ? "Who built" : "When was"} town${town}?\t${town % 2}\n`);
  writeFileSync(pairs, `question1\tquestion2\tis_duplicate\n${rows.join("")}`);
  const { paragraphs } = JSON.parse(readFileSync(FOUNDERS, "utf8")).data[0];
  writeFileSync(squad, JSON.stringify({ data: paragraphs.map((paragraph, at) => ({ title: `${at}`, paragraphs: [paragraph] })) }));
  const table = succeeded(reproduce("liu", "--squad", squad, FOUNDERS, "--quora", pairs, "--only", "split-2", "--preset", "tiny", "--second-rows", "16", "--out", out));
  for (const [removed, mask, share] of [["syntax attention", false, 0.7], ["the reward", true, 0], ["cross-entropy in stage 2", true, 1]]) {
    assert.match(table, new RegExp(String.raw`\| Without ${removed} \|.* ${INTERVAL}`));
    const settings = readFileSync(join(out, "split-2", `without-${removed.replaceAll(" ", "-")}`, "settings.toml"), "utf8");
    assert.match(settings, new RegExp(`syntax_mask = ${mask}`));
    assert.ok(Math.abs(/reward_share = (.*)/.exec(settings)[1] - share) < 1e-6);
  }
});

test("a blind sheet's labels are traced back to who wrote each question", () => {
  const out = scratchFolder();
  const rows = join(out, "rows.json");
  const qas = [{ id: "a", question: "Name that year.", answers: [{ text: "1604", answer_start: 31 }] }];
  writeFileSync(rows, JSON.stringify({ data: [{ paragraphs: [{ context: "Ilsa Varn founded the guild in 1604.", qas }] }] }));
  assert.match(succeeded(reproduce("ratings", rows, "--out", out)), /rated, and run this again/);
  const items = [...readFileSync(join(out, "questions.sheet"), "utf8").split("PASSAGE")[1].matchAll(/^(\d+)\. (.*)/gm)];
  const labels = items.map(([, number, question]) => (question === qas[0].question ? `${number}. 12345 W` : `${number}\t55555`));

  writeFileSync(join(out, "one.labels"), labels.slice(1).join("\n"));
  assert.match(reproduce("ratings", rows, "--out", out).stderr, /one\.labels: question 1 needs five digits/);
  writeFileSync(join(out, "one.labels"), labels.join("\r\n\r\n"));
  const table = succeeded(reproduce("ratings", rows, "--out", out));
  assert.match(table, /\| Difficulty \| 2\.00 \| 5\.00 \| 5\.00 \|/);
  assert.match(table, /\| Wrong question word, % \| 100\.00 \| 0\.00 \| 0\.00 \|/);
});
