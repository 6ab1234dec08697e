//! This module tests what the shipped models must be able to do. `docs/results.md` quotes these
//! figures.

use std::collections::BTreeMap;

use crate::scratch::{Scratch, quiz};

const MODELS: [&str; 2] = ["hybrid", "siriqg"];
const SENTENCES_PER_SET: usize = 80;

fn fitting_phrases(kind: &str) -> &[&str] {
    match kind {
        "person" => &["who", "whom"],
        "date" => &[
            "when",
            "what year",
            "which year",
            "what date",
            "what day",
            "what month",
            "what century",
            "which century",
        ],
        "place" => &["where", "what city", "which city", "what country", "which country"],
        "count" => &["how many"],
        "price" => &[
            "how much",
            "what was the cost",
            "what is the cost",
            "what was the price",
            "what is the price",
        ],
        "duration" => &[
            "how long",
            "how many years",
            "how many months",
            "how many weeks",
            "how many days",
            "how many hours",
            "how many minutes",
        ],
        "share" => &[
            "what percent",
            "what percentage",
            "what fraction",
            "what proportion",
            "what portion",
            "how much",
        ],
        "cause" => &["why", "what caused", "what reason", "the reason", "the cause"],
        _ => panic!("{kind}"),
    }
}

#[test]
fn nine_in_ten_plain_sentences_get_the_fitting_question_word() {
    for model in MODELS {
        let fitting = count_fitting(model, include_str!("../fixtures/question-words-dev.txt"));
        assert!(10 * fitting >= 9 * SENTENCES_PER_SET, "{model}: {fitting}");
    }
}

/// The test set is only for reporting. A bar on its score would let it choose among recipes.
#[test]
fn every_sentence_of_the_test_set_gets_a_question() {
    for model in MODELS {
        count_fitting(model, include_str!("../fixtures/question-words-test.txt"));
    }
}

/// Prints each question, checks that none is missing, and returns how many have a fitting question
/// word. Each line of `sentences` is a kind of answer, and a sentence with its answer in square
/// brackets.
fn count_fitting(model: &str, sentences: &str) -> usize {
    let mut right_and_all: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    let lines: Vec<_> = sentences.lines().map(|line| line.split_once(": ").unwrap()).collect();
    let row = |(id, (_, marked)): (usize, &(&str, &str))| {
        let [before, answer, after] = marked.split(['[', ']']).collect::<Vec<_>>()[..] else {
            panic!("{marked}")
        };
        let answers = [serde_json::json!({"text": answer, "answer_start": before.chars().count()})];
        serde_json::json!({"context": format!("{before}{answer}{after}"), "qas": [{"id": id, "answers": answers}]})
    };
    let scratch = Scratch::new();
    scratch.write(
        "rows.json",
        serde_json::json!({"data": [{"paragraphs": lines.iter().enumerate().map(row).collect::<Vec<_>>()}]})
            .to_string(),
    );
    scratch
        .run(&format!(
            "predict --data rows.json --model {model} --output questions.jsonl --device cpu"
        ))
        .succeeded();

    let predicted = scratch.json_lines("questions.jsonl");
    assert_eq!([lines.len(), predicted.len()], [SENTENCES_PER_SET; 2]);
    for ((kind, marked), line) in lines.iter().zip(predicted) {
        assert_ne!(line["question"], "", "{marked}");
        let question =
            format!(" {} ", line["question"].as_str().unwrap().to_lowercase().replace('?', ""));
        let fits =
            fitting_phrases(kind).iter().any(|phrase| question.contains(&format!(" {phrase} ")));
        println!("{} {marked} {}", if fits { "  " } else { "NO" }, line["question"]);
        let [right, all] = right_and_all.entry(kind).or_default();
        *right += usize::from(fits);
        *all += 1;
    }
    println!("{model}: {right_and_all:?}");
    right_and_all.values().map(|[right, _]| right).sum()
}

#[test]
fn the_answer_decides_what_is_asked() {
    let questions =
        quiz("Ilsa Varn founded the guild in 1604.", &["Ilsa Varn", "1604"], None).questions;
    assert!(questions[0].question.starts_with("Who founded the guild"), "{questions:?}");
    assert!(
        ["When ", "In what year "].iter().any(|start| questions[1].question.starts_with(start)),
        "{questions:?}"
    );
}

#[test]
fn the_standard_bundles_fit_in_22_megabytes_the_checker_in_25_and_the_larger_one_in_35() {
    let bytes = |model: &str| {
        let files = std::fs::read_dir(format!("www/models/{model}")).unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>()
    };
    assert!(bytes("tagger") + bytes("hybrid") <= 22_000_000 && bytes("siriqg") <= 35_000_000);
    assert!(bytes("checker") <= 25_000_000);
}
