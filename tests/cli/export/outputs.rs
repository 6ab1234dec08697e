//! No command empties a file, writes over what it reads, or gives a file contents that its name
//! denies.

use std::fs;

use crate::scratch::{Outcome, Scratch, TRAIN_TINY};

const QUIZ: &str = include_str!("../../stored/1/quiz.json");
const SPANISH: &str = "El molino de Arvela se construyó en 1740 junto al río. Los vecinos llevaban allí el trigo cada otoño.";

#[test]
fn no_question_is_a_failure_that_leaves_the_output_alone() {
    let scratch = Scratch::new();
    scratch.write("spanish.txt", SPANISH);
    scratch.write("empty.json", r#"{"questions": []}"#);
    let generate = "generate spanish.txt --device cpu --checker none";
    for format in ["text", "json", "html", "gift"] {
        scratch.write("old", "last week's quiz");
        scratch
            .run(&format!("{generate} --format {format} --output old"))
            .failed(1, &["English only", "No question"]);
        scratch
            .run(&format!("export empty.json --format {format} --output old"))
            .failed(1, &["no question"]);
        assert_eq!(scratch.read("old"), b"last week's quiz");
    }
    scratch.run(&format!("{generate} --output new.json")).failed(1, &["No question"]);
    assert!(!scratch.path("new.json").exists());
    scratch.run(generate).failed(1, &["No question"]);

    let piped = scratch.run(&format!("{generate} --format json"));
    assert!(piped.code == Some(1) && piped.stdout.contains("English only"), "{}", piped.stdout);
}

#[test]
fn an_empty_result_replaces_no_file() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", "Salt keeps fish.");
    scratch.write("old.txt", "kept");
    scratch
        .run("read reading.txt --contents --output old.txt")
        .failed(1, &["old.txt", "nothing to write"]);
    assert_eq!(scratch.read("old.txt"), b"kept");
}

#[test]
fn no_command_writes_over_an_adapter_a_model_or_its_settings() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", "Oren Pike founded the school in 1604.");
    scratch.write("mine", "an adapter");
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out run")).succeeded();
    let manifest = &scratch.json_lines("run/manifest.json")[0].to_string();
    let names = fs::read_dir(scratch.path("run"))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let weights = names
        .filter(|name| name.starts_with("weights"))
        .find(|name| manifest.contains(name))
        .unwrap();
    let weights = format!("run/{weights}");
    fs::create_dir(scratch.path("next")).unwrap();
    scratch.write("next/settings.toml", "# Mine\n");
    scratch.write("next/metrics.jsonl", "my data");

    for (command, file) in [
        ("predict --data founders.json --adapter mine", "mine"),
        ("predict --data founders.json --adapter mine", "./run/../mine"),
        ("generate reading.txt --adapter mine", "mine"),
        ("finetune --examples founders.json --adapter mine", "mine"),
        ("finetune --examples founders.json --examples mine", "mine"),
        ("predict --data founders.json --model run", "run/manifest.json"),
        ("predict --data founders.json --model run", "run/tagger/manifest.json"),
        ("finetune --examples founders.json --model run", &weights),
        ("generate reading.txt --rival run", &weights),
        ("generate reading.txt --checker run", "run/manifest.json"),
        ("generate reading.txt --tagger run/tagger", "run/tagger/manifest.json"),
        ("data prepare founders.json --tagger run/tagger", "run/tagger/manifest.json"),
    ] {
        let before = scratch.read(file);
        scratch.run(&format!("{command} --output {file}")).failed(1, &[file, "also the input"]);
        assert!(scratch.read(file) == before, "{command}");
    }
    for (flag, file) in [("--config", "next/settings.toml"), ("--train", "next/metrics.jsonl")] {
        let before = scratch.read(file);
        scratch
            .run(&format!("{TRAIN_TINY} {flag} {file} --out next"))
            .failed(1, &[file, "also the input"]);
        assert_eq!(scratch.read(file), before);
    }
    scratch.write("run/asked.jsonl", "the last predictions");
    scratch
        .run("predict --data founders.json --model run --device cpu --output run/asked.jsonl")
        .succeeded();
}

#[cfg(unix)]
#[test]
fn an_input_is_known_under_any_name_and_a_link_stays_a_link() {
    let scratch = Scratch::new();
    scratch.write("quiz.json", QUIZ);
    std::os::unix::fs::symlink("quiz.json", scratch.path("soft")).unwrap();
    fs::hard_link(scratch.path("quiz.json"), scratch.path("hard")).unwrap();
    for link in ["soft", "hard"] {
        scratch.run(&format!("export quiz.json --output {link}")).failed(1, &["also the input"]);
    }
    let redirected = fs::File::open(scratch.path("quiz.json")).unwrap();
    Outcome::of(scratch.command("export - --format text --output quiz.json").stdin(redirected))
        .failed(1, &["also the input"]);
    assert_eq!(scratch.read("quiz.json"), QUIZ.as_bytes());

    scratch.write("other.json", QUIZ);
    scratch.run("export other.json --output soft").succeeded();
    assert!(scratch.path("soft").is_symlink());
    assert_eq!(
        scratch.read("quiz.json"),
        scratch.run("export other.json").succeeded().stdout.as_bytes()
    );
}

#[test]
fn the_format_follows_the_outputs_name_unless_it_is_given() {
    let scratch = Scratch::new();
    scratch.write("quiz.json", QUIZ);
    for (name, flags, start) in [
        ("a.docx", " --versions 2", "PK"),
        ("a.zip", "", "PK"),
        ("a.JSON", "", "{"),
        ("a.html", "", "<!doctype"),
        ("a.xml", "", "<?xml"),
        ("a.txt", " --format gift", "::"),
        ("a.xlsx", " --format wayground", "PK"),
    ] {
        scratch.run(&format!("export quiz.json --output {name}{flags}")).succeeded();
        assert!(scratch.read(name).starts_with(start.as_bytes()), "{name}");
    }
    scratch.write("reading.txt", "Oren Pike founded the school in 1604.");
    scratch
        .run("generate reading.txt --answer 1604 --checker none --device cpu --output b.docx")
        .succeeded();
    assert!(scratch.read("b.docx").starts_with(b"PK"));

    let workbook = scratch.read("a.xlsx");
    scratch.run("export quiz.json --output a.xlsx").failed(2, &["kahoot", "wayground"]);
    scratch.run("predict --data founders.json --output a.xlsx").failed(2, &[".xlsx"]);
    assert!(scratch.read("a.xlsx") == workbook);
    scratch.run("generate reading.txt --output c.pdf").failed(2, &["c.pdf", "docx"]);
    scratch.run("read reading.txt --output c.docx").failed(2, &["c.docx"]);
    assert!(!scratch.path("c.pdf").exists() && !scratch.path("c.docx").exists());
}
