mod outputs;

use serde_json::Value;

use crate::scratch::{Outcome, Scratch};

const AWKWARD: &str = include_str!("../fixtures/awkward-quiz.json");

fn with_quiz() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("quiz.json", AWKWARD);
    scratch
}

#[test]
fn every_text_and_the_key_survive_as_text() {
    let text = with_quiz().run("export quiz.json").succeeded().stdout;
    let typed: Value = serde_json::from_str(AWKWARD).unwrap();
    let choice = &typed["questions"][0];
    let fill_in = &typed["questions"][1];
    let texts = [
        &typed["title"],
        &choice["question"],
        &choice["feedback"],
        &fill_in["question"],
        &fill_in["answer"],
    ];
    for expected in texts.into_iter().chain(choice["distractors"].as_array().unwrap()) {
        assert!(text.contains(expected.as_str().unwrap()), "{expected} not in {text}");
    }
    let key = text.lines().find_map(|line| line.strip_prefix("   Answer: ")).unwrap();
    assert!(key.ends_with(". salt, \"dry\"") && text.contains(&format!("\n   {key}\n")), "{text}");
}

#[test]
fn a_quiz_file_is_the_same_however_it_was_saved_and_however_often_it_is_exported() {
    let scratch = with_quiz();
    let utf16 = format!("\u{feff}{}", AWKWARD.replace('\n', "\r\n"));
    scratch
        .write("windows.json", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch.run("export quiz.json --format json --output once.json").succeeded();
    for file in ["once.json", "windows.json"] {
        assert_eq!(
            scratch.run(&format!("export {file} --format JSON")).succeeded().stdout.as_bytes(),
            scratch.read("once.json")
        );
    }
}

#[test]
fn the_students_page_comes_with_a_warning_and_without_markup_from_the_quiz() {
    let outcome = with_quiz().run("export quiz.json --format html").succeeded();
    assert!(outcome.stderr.contains("holds the key"));
    assert!(
        outcome.stdout.contains("Aqualift™")
            && !outcome.stdout.contains("<img")
            && !outcome.stdout.contains("<!--")
    );
}

#[test]
fn a_generated_key_is_accepted_as_a_keyboard_spells_it() {
    let scratch = Scratch::new();
    scratch.write(
        "reading.txt",
        "Plants take in CO₂ through their leaves. The Nile flows for 6,650 km to the sea.",
    );
    let mut command =
        scratch.command("generate reading.txt --format gift --checker none --device cpu");
    let gift =
        Outcome::of(command.args(["--answer", "CO₂", "--answer", "6,650 km"])).succeeded().stdout;
    let accepted = Vec::from_iter(gift.lines().filter_map(|line| line.strip_prefix("=[plain]")));
    assert!(["CO₂", "CO2", "6,650 km", "6650 km"].iter().all(|it| accepted.contains(it)), "{gift}");
}

#[test]
fn a_file_that_is_no_quiz_is_refused_by_name() {
    let scratch = with_quiz();
    scratch.write("cut.json", &AWKWARD[..40]);
    scratch.write("newer.json", r#"{"version": 2, "items": []}"#);
    scratch.run("export cut.json").failed(1, &["cut.json", "line 2"]);
    scratch.run("export newer.json").failed(1, &["newer.json", "version 2"]);
    scratch.run("export founders.json").failed(1, &["founders.json"]);
    scratch.run("export quiz.json --output quiz.json").failed(1, &["also the input"]);
    assert_eq!(scratch.read("quiz.json"), AWKWARD.as_bytes());
}
