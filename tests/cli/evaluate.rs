use serde_json::{Value, json};

use crate::scratch::Scratch;

const SHEET: &str = "id,text,answer,question
a,Ada left Tarn. Oren came.,Ada,Who left Tarn?
b,Ada left Tarn. Oren came.,Tarn,What didn't Ada like?
c,Ada left Tarn. Oren came.,Oren,Who came?
";

fn predictions(questions: &[(&str, &str)]) -> String {
    questions
        .iter()
        .map(|(id, question)| format!("{}\n", json!({"id": id, "question": question})))
        .collect()
}

fn report(scratch: &Scratch, arguments: &str) -> Value {
    serde_json::from_str(&scratch.run(&format!("evaluate {arguments} --json")).succeeded().stdout)
        .unwrap()
}

#[test]
fn scores_a_data_file_under_both_protocols() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", SHEET);
    scratch.write(
        "same.jsonl",
        predictions(&[
            ("c", "WHO came ?"),
            ("b", "What didn’t Ada like?"),
            ("a", "Who left Tarn?"),
        ]),
    );
    let same = report(&scratch, "--data rows.csv --predictions same.jsonl");
    for name in ["bleu1", "bleu4", "rouge_l", "meteor_exact_stem", "sqwr"] {
        assert_eq!(same[name], 100.0, "{name}");
    }
    assert_eq!((&same["rows"], &same["intervals"]["sqwr"]), (&json!(3), &json!([100.0, 100.0])));

    // Row a has the question of b, which is about the same sentence.
    scratch.write(
        "swapped.jsonl",
        predictions(&[("a", "What didn't Ada like?"), ("c", "Who came?"), ("z", "Why?")]),
    );
    let swapped = "--data rows.csv --predictions swapped.jsonl";
    let grouped = report(&scratch, &format!("{swapped} --protocol grouped"));
    assert_eq!((&grouped["rows"], &grouped["bleu4"]), (&json!(2), &json!(100.0)));
    assert!(grouped["signature"].as_str().unwrap().starts_with("protocol:grouped|refs:"));
    let compared = report(&scratch, &format!("{swapped} --compare same.jsonl"));
    assert_eq!(
        (&compared["sqwr"], &compared["comparison"]["sqwr"]["difference"]),
        (&json!(33.33), &json!(-66.67))
    );

    let table = scratch.run(&format!("evaluate {swapped}")).succeeded();
    assert!(
        table.stdout.lines().any(|line| line.starts_with("SQWR") && line.contains("33.33")),
        "{}",
        table.stdout
    );
    assert!(
        table.stderr.contains("scored as empty: 1. The first is b")
            && table.stderr.contains("left out: 1")
    );
}

#[test]
fn scores_tokenised_lines_as_they_are() {
    let scratch = Scratch::new();
    scratch.write("wanted.txt", "who left ?\r\nwho came ?\r\nwhy ?\r\n\r\n");
    scratch.write("written.txt", "who came ?\nwho came?\n\n");
    scratch.write("sources.txt", "one\none \ntwo");
    let lines = "--references wanted.txt --predictions written.txt";
    // Three of five words match, and eight are wanted.
    assert_eq!(report(&scratch, lines)["bleu1"], (6000.0 * (-0.6_f64).exp()).round() / 100.0);
    assert_eq!(
        report(&scratch, &format!("{lines} --sources sources.txt --protocol grouped"))["rouge_l"],
        50.0
    );

    scratch.run(&format!("evaluate {lines} --protocol grouped")).failed(2, &["--sources"]);
    scratch.write("written.txt", "who came ?\n");
    scratch.run(&format!("evaluate {lines}")).failed(1, &["written.txt", "1 lines", "has 3"]);
}

#[test]
fn numbers_match_as_ids_however_they_are_written() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", SHEET.replacen("id", "note", 1));
    let lines = [json!(1), json!(2.0), json!("3")].map(|id| json!({"id": id, "question": "Who?"}));
    scratch.write("lines.json", json!(lines).to_string());
    assert_eq!(
        scratch.run("evaluate --data rows.csv --predictions lines.json").succeeded().stderr,
        ""
    );
}

#[test]
fn predictions_that_do_not_fit_are_refused() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", SHEET);
    for (contents, fault) in [
        (predictions(&[("z", "Why?")]), "no prediction has the id of a row"),
        (predictions(&[("a", "Why?"), ("a", "Who?")]), "two different questions"),
        (predictions(&[("a", "Why?")]) + "{\"id\": \"b\"}", "missing field `question` at line 2"),
        ("Who left Tarn?".into(), "not valid JSON lines"),
    ] {
        scratch.write("bad.jsonl", contents);
        scratch
            .run("evaluate --data rows.csv --predictions bad.jsonl")
            .failed(1, &["bad.jsonl", fault]);
    }
}
