//! This module tests formats other than SQuAD's, and splits.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::scratch::{FOUNDERS, Scratch, TRAIN_TINY};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Returns each row's id, text, answer and question.
fn rows(squad: &[u8]) -> Vec<[String; 4]> {
    let squad: Value = serde_json::from_slice(squad).unwrap();
    let mut rows = Vec::new();
    for paragraph in list(&squad["data"]).iter().flat_map(|article| list(&article["paragraphs"])) {
        for row in list(&paragraph["qas"]) {
            let cells =
                [&row["id"], &paragraph["context"], &row["answers"][0]["text"], &row["question"]];
            rows.push(cells.map(|cell| cell.as_str().unwrap().into()));
        }
    }
    rows
}

/// Returns the founders as MS MARCO v1.1, and one query that has no answer.
fn marco() -> String {
    let line = |[id, text, answer, question]: [String; 4]| {
        let passages = json!([{"is_selected": 0, "passage_text": answer}, {"is_selected": 1, "passage_text": text}]);
        format!(
            "{}\n",
            json!({"query_id": id, "query": question, "answers": [answer], "passages": passages})
        )
    };
    let unanswered = ["x", "Salt.", "No Answer Present.", "Why?"].map(String::from);
    rows(FOUNDERS.as_bytes()).into_iter().chain([unanswered]).map(line).collect()
}

#[test]
fn every_command_takes_the_same_rows_in_any_format() {
    let scratch = Scratch::new();
    let sheet: String =
        rows(FOUNDERS.as_bytes()).iter().map(|row| row.join(";") + "\r\n").collect();
    scratch.write(
        "rows.csv",
        format!("\u{feff}Founders;;;\r\n\r\nID;Text;Answer;Question\r\n{sheet}x;Salt.;;Why?"),
    );
    scratch.write("marco.jsonl", marco());
    scratch.write("windows.json", format!("\u{feff}{}", FOUNDERS.replace('\n', "\r\n")));
    let results = |file: &str| {
        scratch
            .run(&format!("data prepare {file} --output {file}.examples --cache cache"))
            .succeeded();
        let train = format!(
            "train hybrid --train {file} --preset tiny --epochs 2 --cache cache --device cpu"
        );
        let notices = scratch.run(&format!("{train} --out {file}.run")).succeeded().stderr;
        assert!(notices.contains("3 of the 36 examples are held out"), "{notices}");
        let has_flaw =
            notices.contains("1 of 37 rows are skipped:\n  1 with no answer (first: row \"x\")");
        assert_eq!(has_flaw, !file.ends_with(".json"), "{notices}");
        scratch
            .run(&format!("predict --data {file} --device cpu --output lines.jsonl"))
            .succeeded();
        let scores = scratch
            .run(&format!("evaluate --data {file} --predictions lines.jsonl"))
            .succeeded()
            .stdout;
        (scratch.json_lines(&format!("{file}.run/manifest.json"))[0]["weights"].clone(), scores)
    };
    let expected = results("founders.json");
    for file in ["windows.json", "rows.csv", "marco.jsonl"] {
        assert_eq!(results(file), expected, "{file}");
    }
    scratch.run("predict --data rows.csv.examples").failed(1, &["only for training"]);
}

#[test]
fn a_checkpoint_knows_its_data_by_the_hashes_of_its_tagger_and_texts() {
    let scratch = Scratch::new();
    scratch.write("founders.json", format!("\u{feff}{FOUNDERS}"));
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out run")).succeeded();
    let hash = |text: &str| hex::encode(Sha256::digest(text));
    let tagger = scratch.json_lines("run/manifest.json")[0]["training"]["tagger"]
        .as_str()
        .unwrap()
        .to_string();
    let fingerprint = hash(&format!("{tagger}{0}/{0}/", hash(FOUNDERS)));
    assert!(
        String::from_utf8_lossy(&scratch.read("run/checkpoint.safetensors")).contains(&fingerprint)
    );
}

#[test]
fn each_split_deals_every_row_once() {
    let scratch = Scratch::new();
    let mut squad: Value = serde_json::from_str(FOUNDERS).unwrap();
    let answers = &mut squad["data"][0]["paragraphs"][0]["qas"][0]["answers"];
    *answers =
        json!([{"text": "Ilsa Varn"}, {"text": "Varn"}, {"text": "Ilsa Varn"}, {"text": "Ilsa"}]);
    let articles = list(&squad["data"][0]["paragraphs"])
        .iter()
        .map(|paragraph| json!({"paragraphs": [paragraph]}));
    scratch.write("articles.json", json!({"data": articles.collect::<Vec<_>>()}).to_string());
    scratch.write("marco.jsonl", marco());
    for (name, files, sizes, distinct) in [
        ("zhou", "--dev articles.json", [0, 19, 19], 38),
        ("liu-1", "--train founders.json --dev articles.json", [36, 18, 18], 36),
        ("liu-2", "--train articles.json", [33, 3, 0], 36),
        ("marco-sun", "--dev marco.jsonl", [0, 18, 18], 36),
        ("marco-liu", "--train marco.jsonl", [30, 3, 3], 36),
    ] {
        let split = format!("data split {name} {files} --out {name}");
        assert!(scratch.run(&split).succeeded().stderr.contains("not its rows"));
        let parts = ["train", "dev", "test"].map(|part| {
            std::fs::read(scratch.path(&format!("{name}/{part}.json")))
                .map_or(Vec::new(), |bytes| rows(&bytes))
        });
        assert_eq!(parts.each_ref().map(Vec::len), sizes, "{name}");
        assert_eq!(
            parts.iter().flatten().map(|[id, ..]| id).collect::<BTreeSet<_>>().len(),
            distinct,
            "{name}"
        );
        scratch.run(&split).failed(1, &["there already"]);
    }
    scratch
        .run("data split liu-2 --train founders.json --out none")
        .failed(1, &["dev.json", "too little data"]);
    scratch.run("data split zhou --train founders.json --out none").failed(2, &["--dev"]);
    assert!(!scratch.path("none").exists());
}
