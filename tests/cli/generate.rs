use std::{fs::File, io::Write, process::Stdio};

use serde_json::{Value, json};

use crate::scratch::{FOUNDERS, Outcome, Scratch, quiz};

const SENTENCE: &str = "Ilsa Varn founded the guild in 1604.";

#[test]
fn writes_the_quiz_file_from_standard_input() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", SENTENCE);
    let mut command =
        scratch.command("generate - --answer 1604 --kinds short-answer --format json --seed 3");
    let outcome =
        Outcome::of(command.stdin(File::open(scratch.path("reading.txt")).unwrap())).succeeded();
    let mut quiz: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let written = quiz["questions"][0].take();
    assert!(written["question"].as_str().unwrap().contains("guild"), "{written}");
    let source = json!({"answer": {"start": 31, "end": 35}, "sentence": {"start": 0, "end": 36}});
    let expected = json!({"kind": "short-answer", "answer": "1604", "distractors": [], "sentence": SENTENCE, "source": source, "doubtful": false, "points": 1.0});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&written[key], value, "{key}");
    }
    assert_eq!(
        quiz,
        json!({"version": 1, "questions": [null], "notices": [], "reading": SENTENCE})
    );
}

#[test]
fn every_kind_is_made_from_the_readings_own_words_near_numbers_or_kindred_terms() {
    let scratch = Scratch::new();
    let text = include_str!("../../www/samples/history.txt");
    scratch.write("reading.txt", text);
    let kinds = ["short-answer", "multiple-choice", "fill-in", "true-false"];
    scratch
        .run(&format!(
            "generate reading.txt --count 8 --kinds {} --format json --output quiz.json --device cpu",
            kinds.join(",")
        ))
        .succeeded();
    let questions = scratch.json_lines("quiz.json")[0]["questions"].as_array().unwrap().clone();
    assert!(
        kinds.iter().all(|kind| questions.iter().any(|asked| asked["kind"] == *kind)),
        "{questions:?}"
    );
    let families = include_str!("../../src/author/options/terms.txt").to_lowercase();
    for asked in &questions {
        let [kind, question, answer, sentence] =
            ["kind", "question", "answer", "sentence"].map(|key| asked[key].as_str().unwrap());
        let options: Vec<_> = asked["distractors"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap().to_lowercase())
            .collect();
        assert_eq!(options.len(), if kind == "multiple-choice" { 3 } else { 0 }, "{asked}");
        let is_near_number = |option: &String| {
            option.contains(char::is_numeric) && answer.contains(char::is_numeric)
        };
        let is_kindred = |option: &String| {
            families
                .split(['\n', '|', '/'])
                .any(|member| member.trim() == option.trim_start_matches("the "))
        };
        let has_source = |option: &String| {
            text.to_lowercase().contains(option) || is_near_number(option) || is_kindred(option)
        };
        assert!(
            options.iter().all(|option| has_source(option) && *option != answer.to_lowercase()),
            "{asked}"
        );
        match kind {
            "fill-in" => assert_eq!(
                question.replace("_____", answer).to_lowercase(),
                sentence.to_lowercase()
            ),
            "true-false" => assert_eq!(answer, if question == sentence { "True" } else { "False" }),
            _ => assert!(question.ends_with('?') && sentence.contains(answer), "{asked}"),
        }
    }
}

#[test]
fn a_reading_without_wrong_options_gets_short_answers_and_says_so() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", SENTENCE);
    let outcome = scratch
        .run("generate reading.txt --answer Varn --kinds multiple-choice --device cpu")
        .succeeded();
    assert!(
        outcome.stdout.starts_with("1. Who ")
            && outcome.stdout.ends_with("Answer: Varn\n   Also accepted: Ilsa Varn\n")
            && outcome.stderr.contains("wrong options"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn questions_are_spread_over_a_long_text_and_none_leaks_or_repeats() {
    let text = ["science", "history", "story"]
        .map(|name| std::fs::read_to_string(format!("www/samples/{name}.txt")).unwrap())
        .join("\n");
    let questions = quiz(&text, &[], Some(12)).questions;
    assert_eq!(questions.len(), 12);
    let mut per_third = [0; 3];
    for (index, asked) in questions.iter().enumerate() {
        per_third[3 * asked.source["answer"]["start"].as_u64().unwrap() as usize / text.len()] += 1;
        assert!(
            asked.question.ends_with('?') && asked.sentence.contains(&asked.answer),
            "{asked:?}"
        );
        assert!(!asked.question.to_lowercase().contains(&asked.answer.to_lowercase()), "{asked:?}");
        assert!(
            questions[..index]
                .iter()
                .all(|other| other.question != asked.question && other.answer != asked.answer)
        );
    }
    assert!(per_third.iter().all(|&count| count >= 3), "{per_third:?}");
}

#[test]
fn says_why_there_are_fewer_than_asked() {
    let quiz = quiz("Lake Imber is 62 metres deep. It freezes in January.", &[], Some(15));
    assert!((1..=4).contains(&quiz.questions.len()));
    assert!(quiz.notices[0].starts_with(&format!("Made {} of the 15", quiz.questions.len())));
}

#[test]
fn a_reading_as_windows_saves_it_gives_the_same_questions() {
    let scratch = Scratch::new();
    let text = "The Guild\n\nIlsa Varn founded\nthe guild in 1604.\n";
    let utf16: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    scratch.write("clean.txt", text);
    scratch.write("windows.txt", utf16);
    let clean = scratch.run("generate clean.txt --device cpu").succeeded().stdout;
    assert!(clean.starts_with("1. "));
    scratch.run("generate windows.txt --device cpu --output quiz.txt").succeeded();
    assert_eq!(scratch.read("quiz.txt"), clean.as_bytes());
}

#[test]
fn refuses_what_it_cannot_use_and_loses_nothing() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", SENTENCE);
    scratch.write("long.txt", "word ".repeat(200_001));
    scratch.write("binary.txt", [0x50, 0x4b, 0xff, 0x00]);
    scratch.run("generate missing.txt").failed(1, &["missing.txt"]);
    scratch.run("generate long.txt").failed(1, &["too long", "1000000"]);
    scratch.run("generate binary.txt").failed(1, &["binary.txt", "UTF-8"]);
    scratch
        .run("generate reading.txt --answer tractor")
        .failed(1, &["tractor", "not in the reading"]);
    scratch.run("generate reading.txt --output reading.txt").failed(1, &["also the input"]);
    scratch.run("generate reading.txt --output nowhere/quiz.txt").failed(1, &["nowhere", "folder"]);
    scratch.run("generate reading.txt --count 0").failed(2, &["--count"]);
    scratch.run("generate reading.txt --kinds riddle").failed(2, &["short-answer"]);
    assert_eq!(scratch.read("reading.txt"), SENTENCE.as_bytes());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = Scratch::new()
        .command("generate --device cpu")
        .current_dir(".")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(SENTENCE.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn predict_writes_a_line_for_every_row_of_a_gzipped_file() {
    let scratch = Scratch::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed
        .write_all(FOUNDERS.replacen(r#""text": "1604""#, r#""text": "never""#, 1).as_bytes())
        .unwrap();
    scratch.write("data.json.gz", packed.finish().unwrap());
    let outcome =
        scratch.run("predict --data data.json.gz --output lines.jsonl --device cpu").succeeded();
    assert!(outcome.stderr.contains("\"0-1\""), "{}", outcome.stderr);
    let lines = scratch.json_lines("lines.jsonl");
    assert_eq!((lines.len(), &lines[1]), (36, &json!({"id": "0-1", "question": ""})));
    for (index, line) in lines.iter().enumerate().step_by(3) {
        assert_eq!(line["id"], format!("{}-0", index / 3));
        assert!(line["question"].as_str().unwrap().starts_with("Who "), "{line}");
    }
}

#[test]
#[ignore = "slow on a software GPU; scripts/test --slow runs it"]
fn the_shipped_model_writes_the_same_on_the_gpu() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", SENTENCE);
    let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|device| {
        scratch.run(&format!("generate reading.txt --count 2 --device {device}")).succeeded()
    });
    assert!(
        on_gpu.stderr.contains("Running on the GPU") && !on_gpu.stderr.contains("CPU"),
        "{}",
        on_gpu.stderr
    );
    assert_eq!(on_gpu.stdout, on_cpu.stdout);
}

#[test]
fn an_explanation_names_each_words_mode_and_has_both_attentions() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", "It rained. Ilsa Varn founded the guild in 1604.");
    let generate = "generate reading.txt --answer 1604 --device cpu";
    let table = scratch.run(&format!("{generate} --explain")).succeeded().stdout;
    let row = |word| table.lines().find(|line| line.trim_start().starts_with(word)).unwrap();
    assert!(
        row("word").ends_with("position-aware attention") && row("guild").contains("  copy "),
        "{table}"
    );

    scratch.run(&format!("{generate} --format json --output plain.json")).succeeded();
    assert!(scratch.json_lines("plain.json")[0]["questions"][0].get("explanation").is_none());
    scratch.run(&format!("{generate} --format json --explain --output quiz.json")).succeeded();
    let explanation = &scratch.json_lines("quiz.json")[0]["questions"][0]["explanation"];
    assert_eq!(
        explanation["sentence"][explanation["answer"]["start"].as_u64().unwrap() as usize],
        "1604"
    );
    let steps = explanation["steps"].as_array().unwrap();
    assert!(steps.len() >= 3, "{explanation}");
    for step in steps {
        let attentions = ["plain_attention", "position_attention"]
            .map(|name| step[name].as_array().unwrap().clone());
        assert!(attentions[0] != attentions[1] && attentions[0].len() == 8);
        for shares in attentions.into_iter().chain([step["modes"]
            .as_object()
            .unwrap()
            .values()
            .cloned()
            .collect()])
        {
            assert!(
                (shares.iter().map(|share| share.as_f64().unwrap()).sum::<f64>() - 1.0).abs()
                    < 1e-3,
                "{step}"
            );
        }
    }
}
