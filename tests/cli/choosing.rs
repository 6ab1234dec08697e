//! This module tests what is asked about, and what never is.

use serde_json::Value;

use crate::scratch::{Scratch, quiz};

fn made(text: &str, flags: &str) -> Value {
    let scratch = Scratch::new();
    scratch.write("reading.txt", text);
    let outcome = scratch
        .run(&format!("generate reading.txt --device cpu --format json {flags}"))
        .succeeded();
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array()
        .expect("a list")
        .iter()
        .map(|text| text.as_str().unwrap().to_lowercase())
        .collect()
}

#[test]
fn questions_come_from_every_part_of_three_hundred_sentences() {
    let names = ["Ada", "Bram", "Cora", "Dunn", "Edda", "Finn"];
    let things = ["mill", "school", "bank", "guild", "kiln"];
    let towns = [
        "Tarn", "Belmor", "Orvale", "Merrow", "Redholt", "Dunmere", "Imber", "Arvel", "Keld",
        "Sorrel",
    ];
    let fact = |at: usize| {
        format!(
            "{} Varn founded the {} of {} in {}. ",
            names[at % 6],
            things[at / 6 % 5],
            towns[at / 30],
            1500 + at
        )
    };
    let text: String = (0..300).map(fact).collect();
    let questions = quiz(&text, &[], Some(5)).questions;
    let fifths = questions
        .iter()
        .map(|it| 5 * it.source["answer"]["start"].as_u64().unwrap() as usize / text.len());
    assert_eq!(Vec::from_iter(fifths), [0, 1, 2, 3, 4], "{questions:?}");
}

#[test]
fn a_fact_that_is_stated_twice_is_asked_once() {
    let quiz = quiz(
        "Ilsa Varn founded the guild in 1604. In 1604, Ilsa Varn founded the guild.",
        &[],
        Some(5),
    );
    assert_eq!(quiz.questions.len(), 1, "{:?}", quiz.questions);
}

#[test]
fn no_wording_holds_its_own_answer() {
    let quiz = made("Ferrite is a ceramic, and ferrite is magnetic.", "--answer Ferrite");
    let asked = &quiz["questions"][0];
    for wording in asked["other_wordings"].as_array().unwrap().iter().chain([asked]) {
        let is_leaked = wording["question"].as_str().unwrap().to_lowercase().contains("ferrite");
        assert_eq!(is_leaked, wording["kind"] == "true-false", "{wording}");
    }
}

#[test]
fn another_name_for_the_answer_is_accepted_and_is_never_a_wrong_option() {
    let text = "The Harbour Council (HC) has twelve seats. All 12 are elected. The harbour council meets in May.";
    let quiz = made(text, "--answer twelve --kinds multiple-choice");
    let options = texts(&quiz["questions"][0]["distractors"]);
    assert!(
        options.len() == 3
            && !options.contains(&"12".into())
            && !options.contains(&"twelve".into()),
        "{options:?}"
    );
    assert_eq!(texts(&quiz["questions"][0]["accepted"]), ["12"]);

    let scratch = Scratch::new();
    scratch.write(
        "reading.txt",
        format!("{text} The Weavers Guild owns the mill. The Tarn Company sells salt."),
    );
    let mut command =
        scratch.command("generate reading.txt --device cpu --format json --kinds multiple-choice");
    let output = command.args(["--answer", "Harbour Council"]).output().unwrap();
    let asked = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["questions"][0];
    assert_eq!(
        (asked["kind"].as_str(), texts(&asked["accepted"])),
        (Some("short-answer"), vec!["hc".into()])
    );
    let spares = texts(&asked["other_distractors"]);
    assert!(
        !spares.is_empty() && spares.iter().all(|it| it != "hc" && !it.contains("council")),
        "{asked}"
    );
}

#[test]
fn another_language_gets_a_notice_and_a_foreign_name_does_not() {
    let spanish = "El molino de Arvela se construyó en 1740 junto al río. Los vecinos llevaban allí el trigo cada otoño. \
                   Hoy es un museo que abre todos los domingos.";
    for text in [spanish, "这座桥建于1890年。"] {
        let quiz = quiz(text, &[], None);
        assert!(
            quiz.questions.is_empty()
                && quiz.notices.len() == 1
                && quiz.notices[0].contains("English only"),
            "{text}"
        );
    }
    let quiz = quiz("The café in São Brás opened in 1911.", &[], Some(1));
    assert!(quiz.questions.len() == 1 && quiz.notices.is_empty());
}

#[test]
fn only_the_prose_of_a_textbook_page_is_asked_about() {
    let text = "4.2 Soils\nKey terms\n• loam\n• silt\nLoam holds water well.[12]\nFigure 3\nPage 71\n1. Why does clay crack?";
    let questions = quiz(text, &[], None).questions;
    assert!(
        !questions.is_empty() && questions.iter().all(|it| it.sentence == "Loam holds water well."),
        "{questions:?}"
    );
}

#[test]
fn a_pronoun_is_replaced_by_its_name() {
    let question = quiz("Oren Pike built a kiln. He sold the kiln in 1790.", &["1790"], None)
        .questions
        .remove(0)
        .question;
    assert!(question.contains("Oren Pike"), "{question}");
    let questions = quiz("Oren Pike built a kiln. He sold it in 1790.", &[], None).questions;
    assert!(!questions.is_empty());
    for asked in questions {
        assert!(
            !asked
                .question
                .to_lowercase()
                .split([' ', '?'])
                .any(|word| word == "he" || word == "it"),
            "{asked:?}"
        );
    }
}

#[test]
fn a_key_term_comes_first_and_a_missing_one_is_named() {
    let text =
        "Ilsa Varn founded the guild in 1604. The weavers of Tarn extract a red dye from madder.";
    let quiz = made(text, "--count 1 --key-term madder --key-term woad");
    assert_eq!(quiz["questions"][0]["answer"], "madder");
    assert!(texts(&quiz["notices"])[0].contains("woad"));
}

#[test]
fn the_same_reading_gives_the_same_quiz_and_only_one_without_the_checker_is_marked() {
    let text = include_str!("../../www/samples/science.txt");
    let flags = "--count 3 --kinds short-answer,multiple-choice,true-false";
    let quiz = made(text, flags);
    assert_eq!(quiz, made(text, flags));
    assert!(quiz["questions"][0]["unchecked"].is_null());
    assert_eq!(made(text, "--count 1 --checker none")["questions"][0]["unchecked"], true);
}

#[test]
fn a_small_checker_learns_from_questions_and_verdicts_and_then_checks() {
    let scratch = Scratch::new();
    scratch.write("founders.json", crate::scratch::FOUNDERS);
    let judged = |verdict, question| {
        format!(
            r#"{{"verdict": "{verdict}", "question": "{question}", "answer": "Ada", "answer_start": 0}}"#
        )
    };
    let lines = [
        r#"{"text": "Ada founded the mill."}"#.into(),
        judged("usable", "Who founded the mill?"),
        judged("flawed", "Who the?"),
    ];
    scratch.write("verdicts.jsonl", lines.join("\n"));
    let train =
        "train checker --train founders.json --dev founders.json --preset tiny --device cpu";
    scratch.run(&format!("{train} --out answering")).succeeded();
    scratch
        .run(&format!("{train} --from answering --verdicts verdicts.jsonl --out judging"))
        .succeeded();
    let score = |run: &str, name: &str| {
        let manifest: Value =
            serde_json::from_slice(&scratch.read(&format!("{run}/manifest.json"))).unwrap();
        manifest["training"]["dev"][name].as_f64().unwrap()
    };
    assert!(score("answering", "f1") > 70.0 && score("judging", "usable_auc") == 100.0);

    scratch.write("reading.txt", "Ilsa Varn founded the guild in 1604.");
    scratch.run("generate reading.txt --answer 1604 --checker judging --device cpu").succeeded();
    scratch.run("generate reading.txt --checker tagger").failed(1, &["a checker model is needed"]);
    scratch
        .run(&format!("{train} --verdicts founders.json --out other"))
        .failed(1, &["founders.json", "line 1"]);
}

#[test]
fn a_key_term_that_gets_no_question_is_named() {
    // Every wording would hold its own answer.
    let text = "Loam is loam. Ilsa Varn founded the guild in 1604.";
    let quiz = made(text, "--count 1 --key-term loam --kinds short-answer");
    assert_eq!(quiz["questions"][0]["sentence"], "Ilsa Varn founded the guild in 1604.");
    assert_eq!(
        texts(&quiz["notices"]),
        ["no good question could be made for the key term “loam”."]
    );
}

#[test]
fn a_checker_learns_its_span_heads_from_rated_sentences_and_options() {
    let scratch = Scratch::new();
    scratch.write("founders.json", crate::scratch::FOUNDERS);
    scratch.write(
        "rated.jsonl",
        r#"{"text": "Ada founded the mill. It rained.", "sentences": [{"span": [0, 21], "worth": 2, "keys": [[0, 3]]}, {"span": [22, 32], "worth": 0}]}
           {"question": "Who founded the mill?", "answer": "Ada", "answer_start": 0, "options": {"Bram": "plausible", "rain": "implausible"}}"#,
    );
    let train =
        "train checker --train founders.json --dev founders.json --preset tiny --device cpu";
    scratch.run(&format!("{train} --epochs 1 --out plain")).succeeded();
    scratch.run(&format!("{train} --from plain --verdicts rated.jsonl --out rating")).succeeded();
    let manifest = |run: &str| -> Value {
        serde_json::from_slice(&scratch.read(&format!("{run}/manifest.json"))).unwrap()
    };
    assert!(manifest("plain")["config"]["span_heads"].is_null());
    assert_eq!(manifest("rating")["config"]["span_heads"], true);
    for score in ["wanted_sentence_auc", "plausible_auc", "key_f1"] {
        assert_eq!(manifest("rating")["training"]["dev"][score], 100.0, "{score}");
    }
    scratch.write("reading.txt", "Ilsa Varn founded the guild in 1604.");
    scratch.run("generate reading.txt --checker rating --device cpu").succeeded();
}
