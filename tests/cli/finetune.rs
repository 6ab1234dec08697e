use serde_json::Value;

use crate::scratch::{Quiz, Scratch, TRAIN_TINY};

const SAMPLE: &str = include_str!("../../www/samples/examples.csv");
const LEAD_IN: &str = "According to the text, ";

#[test]
fn thirty_examples_bring_a_house_style_to_a_new_reading() {
    let scratch = Scratch::new();
    scratch.write("mine.csv", format!("{SAMPLE}Rain fell.,snow,What fell?\n"));
    scratch.write("reading.txt", include_str!("../../www/samples/history.txt"));
    let trained =
        scratch.run("finetune --examples mine.csv --output mine.adapter --device cpu").succeeded();
    assert!(
        trained.stderr.contains("Row 32 has an answer that is not in the text"),
        "{}",
        trained.stderr
    );
    assert!(trained.stdout.contains(&format!("After:  {LEAD_IN}")), "{}", trained.stdout);

    let in_style = |flags: &str| {
        let made = scratch
            .run(&format!("generate reading.txt --device cpu --format json {flags}"))
            .succeeded();
        let Quiz { questions, .. } = serde_json::from_str(&made.stdout).unwrap();
        assert_eq!(questions.len(), 10);
        questions.iter().filter(|it| it.question.starts_with(LEAD_IN)).count()
    };
    assert_eq!(in_style("--count 10"), 0);
    assert!(in_style("--adapter mine.adapter") >= 8);
    assert!(in_style("--adapter mine.adapter --kinds multiple-choice,fill-in,true-false") >= 8);
}

#[test]
fn a_teacher_who_quotes_whole_sentences_gets_questions_that_do() {
    let scratch = Scratch::new();
    let mut sheet = String::from("text\tanswer\tquestion\n");
    for sentence in
        include_str!("../../www/samples/history.txt").split_inclusive('.').map(str::trim)
    {
        if let Some((start, last)) =
            sentence.strip_suffix('.').and_then(|words| words.rsplit_once(' '))
        {
            sheet += &format!("{sentence}\t{last}\t{start} what?\n");
        }
    }
    scratch.write("mine.tsv", sheet);
    scratch.write("reading.txt", include_str!("../../www/samples/science.txt"));
    scratch.run("finetune --examples mine.tsv --output mine --device cpu").succeeded();
    let adapter: Value = serde_json::from_slice(&scratch.read("mine")).unwrap();
    assert!(adapter["habits"]["quoting_bonus"].as_f64().unwrap() > 0.0);
    let in_style = |flags: &str| {
        let made = scratch
            .run(&format!("generate reading.txt --device cpu --format json {flags}"))
            .succeeded();
        let Quiz { questions, .. } = serde_json::from_str(&made.stdout).unwrap();
        assert!(questions.len() >= 8, "{questions:?}");
        questions.iter().filter(|it| it.question.ends_with(" what?")).count()
    };
    assert!(in_style("--count 10") < 5 && in_style("--adapter mine") >= 8);
}

#[test]
fn an_adapter_fits_only_its_base_but_can_teach_another() {
    let scratch = Scratch::new();
    scratch.write("reading.txt", "Oren Pike founded the school in 1604.");
    for seed in [1, 2] {
        scratch.run(&format!("{TRAIN_TINY} --epochs 1 --seed {seed} --out base{seed}")).succeeded();
    }
    let finetune = |flags: &str| scratch.run(&format!("finetune --device cpu {flags}"));
    let generate = |flags: &str| scratch.run(&format!("generate reading.txt --device cpu {flags}"));
    finetune("--model base1 --examples founders.json --output one").succeeded();
    generate("--model base1 --adapter one").succeeded();
    generate("--model base2 --adapter one")
        .failed(1, &["one", "another base model", "Train it again"]);
    let piped = finetune("--model base2 --examples one --name two --output -").succeeded();
    assert!(piped.stderr.contains("held-out examples"), "{}", piped.stderr);
    scratch.write("two", piped.stdout);
    generate("--model base2 --adapter two").succeeded();

    finetune("--model base1 --examples one --adapter one --output same")
        .failed(1, &["did not improve"]);
    assert!(!scratch.path("same").exists());

    let sound: Value = serde_json::from_slice(&scratch.read("one")).unwrap();
    for (key, value, cause) in
        [("/version", 9.into(), "version 9"), ("/changes/matrices", "AAAA".into(), "damaged")]
    {
        let mut changed = sound.clone();
        *changed.pointer_mut(key).unwrap() = value;
        scratch.write("changed", changed.to_string());
        generate("--model base1 --adapter changed").failed(1, &["changed", cause]);
    }
    scratch.write("cut", &scratch.read("one")[..500]);
    generate("--model base1 --adapter cut").failed(1, &["cut", "damaged"]);
    generate("--model base1 --adapter founders.json")
        .failed(1, &["founders.json", "not an adapter"]);
}

#[test]
fn too_few_examples_are_refused_with_the_number_that_is_needed() {
    let scratch = Scratch::new();
    scratch.write("few.csv", SAMPLE.lines().take(5).collect::<Vec<_>>().join("\n"));
    scratch
        .run("finetune --examples few.csv --output mine")
        .failed(1, &["at least 10", "Add 6 more"]);
    scratch.run("finetune --examples few.csv --output few.csv").failed(1, &["few.csv"]);
    assert!(scratch.read("few.csv").starts_with(b"text,"));
}
