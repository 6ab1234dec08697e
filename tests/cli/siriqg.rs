use std::fs;

use crate::scratch::{Quiz, Scratch, TRAIN_TINY};

const TINY: &str = "train siriqg --train founders.json --dev founders.json --preset tiny --cache cache --device cpu";

fn with_bert() -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("bert")).unwrap();
    for file in fs::read_dir("tests/fixtures/bert").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), scratch.path("bert").join(file.file_name())).unwrap();
    }
    scratch.write("reading.txt", "Rain fell. Oren Pike founded the school in 1604. It grew.");
    scratch
}

/// Two questions ask the same if both begin with the same word.
fn pairs() -> String {
    let mut sheet = String::from("question1\tquestion2\tis_duplicate\n");
    for town in 0..40 {
        let asked = [format!("Who founded town{town}?"), format!("When was town{town} founded?")];
        for (one, other) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            sheet += &format!("{}\t{}\t{}\n", asked[one], asked[other], u8::from(one == other));
        }
    }
    sheet
}

#[test]
fn it_starts_from_a_bert_and_a_hybrid_resumes_and_explains_its_questions() {
    let scratch = with_bert();
    scratch.write("wide.toml", "[model]\nneighbours = true\n[model.writer]\nbeams = 3\n");
    scratch.run(&format!("{TRAIN_TINY} --epochs 10 --out old")).succeeded();
    let began = scratch
        .run(&format!("{TINY} --encoder bert --from old --config wide.toml --epochs 2 --out run"))
        .succeeded();
    assert!(began.stderr.contains("matrices start from the hybrid's"), "{}", began.stderr);
    fs::remove_dir_all(scratch.path("bert")).unwrap();
    scratch.run(&format!("{TINY} --epochs 20 --out run --resume")).succeeded();

    let generate = "generate reading.txt --model run --answer 1604 --device cpu";
    let made = scratch.run(&format!("{generate} --format json --explain")).succeeded().stdout;
    let Quiz { questions, .. } = serde_json::from_str(&made).unwrap();
    assert!(questions[0].question.starts_with("When"), "{questions:?}");
    let explained =
        &serde_json::from_str::<serde_json::Value>(&made).unwrap()["questions"][0]["explanation"];
    assert_eq!(explained["steps"][0]["modes"].as_object().unwrap().len(), 2);

    scratch
        .run("predict --data founders.json --model run --device cpu --output asked.jsonl")
        .succeeded();
    scratch.run("evaluate --data founders.json --predictions asked.jsonl --model run").succeeded();
    scratch
        .run("finetune --model run --examples founders.json --output mine --device cpu")
        .failed(1, &["siriqg", "hybrid"]);
    scratch.run("data prepare founders.json --output prepared --cache cache").succeeded();
    scratch
        .run("train siriqg --train prepared --from run --device cpu --out again")
        .failed(1, &["`neighbours`"]);
}

#[test]
fn the_second_stage_learns_from_a_classifier_and_logs_its_reward() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", pairs() + "Who?\n");
    let judge = "train paraphrase --train pairs.tsv --dev pairs.tsv --preset tiny --epochs 30 --device cpu --out judge";
    assert!(scratch.run(judge).succeeded().stderr.contains("The first is line 162"));
    let accuracies = scratch
        .json_lines("judge/metrics.jsonl")
        .into_iter()
        .filter_map(|line| line["dev"]["accuracy"].as_f64());
    assert!(accuracies.fold(0.0, f64::max) > 90.0);

    scratch.run(&format!("{TINY} --epochs 2 --out first")).succeeded();
    scratch.run(&format!("{TINY} --from first --reward judge --out second")).succeeded();
    let log = scratch.json_lines("second/metrics.jsonl");
    assert!(
        ["reward", "sentence_bleu", "length_percent"].iter().all(|name| log[0][name].is_f64()),
        "{log:?}"
    );
    assert!(log.last().unwrap()["dev"]["reward"].is_f64());
    scratch.run(&format!("{TINY} --out second --resume")).failed(1, &["other data"]);
    scratch
        .run(&format!("{TINY} --from first --reward first --out third"))
        .failed(1, &["a paraphrase model is needed"]);
}

#[test]
fn an_encoder_or_a_flag_that_does_not_fit_is_refused() {
    let scratch = with_bert();
    scratch
        .run(&format!("{TINY} --encoder ./missing --out run"))
        .failed(1, &["neither a folder nor a name"]);
    scratch.write("bert/vocab.txt", "the\n");
    scratch.run(&format!("{TINY} --encoder bert --out run")).failed(1, &["vocab.txt", "[CLS]"]);
    scratch.run(&format!("{TRAIN_TINY} --encoder bert --out run")).failed(2, &["--encoder"]);
    scratch.run(&format!("{TINY} --variant hybrid --out run")).failed(2, &["--variant"]);
    scratch.write("same.csv", "question1,question2,is_duplicate\nWho?,Who?,1\n");
    scratch
        .run("train paraphrase --train same.csv --preset tiny --device cpu --out run")
        .failed(1, &["both labels"]);
}

#[test]
#[ignore = "downloads 440 MB"]
fn bert_base_loads_by_its_name_and_takes_a_step() {
    let scratch = Scratch::new();
    let flags =
        "--encoder google-bert/bert-base-uncased --preset paper --epochs 1 --device cpu --out run";
    scratch
        .run(&format!("train siriqg --train founders.json --dev founders.json {flags}"))
        .succeeded();
    assert!(scratch.json_lines("run/metrics.jsonl")[0]["gradient_norm"].as_f64().unwrap() > 0.0);
    let manifest: serde_json::Value =
        serde_json::from_slice(&scratch.read("run/manifest.json")).unwrap();
    assert_eq!(manifest["config"]["encoder"]["width"], 768);
}
