//! Every parser of ours, given seeded cuts and alterations of a sound file, reads it or names it.
//! None panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::ValueEnum;
use fastrand::Rng;

use crate::{
    ask::ModelSet,
    cli::bundles::BuiltIn,
    corpus::{conllu, examples, pairs, predictions, rows, vectors, verdicts},
    error::Result,
    export::Format,
    models::{
        bundle::{Bundle, Manifest},
        generator::Request,
        hybrid::HybridConfig,
        index::Index,
        storage,
    },
    nn::device::cpu,
    quiz::Quiz,
    teaching::adapter::Adapter,
    text::Reading,
    train::checkpoint,
};

const FILE: &str = "the-file";
const CASES: u64 = 300;
const ODD_NUMBERS: [&str; 8] =
    ["0", "1", "7", "-1", "4096", "4294967296", "18446744073709551615", "1e39"];
const ODD_TEXT: [&str; 8] = ["\"", "\n", "\t", ",", "é", "🌱", "null", "[]"];

fn mangle(sound: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    let at = random.usize(..sound.len());
    let end = sound.len().min(at + random.usize(1..40));
    let mut put = |range, text: &[u8]| drop(bytes.splice(range, text.to_vec()));
    match random.u8(..8) {
        0 => put(at..sound.len(), b""),
        1 => put(at..end, b""),
        2 => put(at..at, &sound[at..end]),
        3 => put(at..at + 1, &[random.u8(..)]),
        4 => put(at..at, random.choice(ODD_TEXT).unwrap().as_bytes()),
        // A changed number leaves the syntax whole, and so reaches furthest.
        _ => {
            let is_digit = |at: &usize| sound[*at].is_ascii_digit();
            let starts =
                (1..sound.len()).filter(|at| is_digit(at) && b" \t:,[".contains(&sound[at - 1]));
            let start = random.choice(Vec::from_iter(starts)).unwrap_or(at);
            let length = (start..sound.len()).take_while(is_digit).count();
            put(start..start + length, random.choice(ODD_NUMBERS).unwrap().as_bytes());
        }
    }
    bytes
}

#[track_caller]
fn survives<T>(sound: impl AsRef<[u8]>, read: impl Fn(&[u8]) -> Result<T>) {
    read(sound.as_ref()).map(drop).unwrap();
    for seed in 0..CASES {
        let bytes = mangle(sound.as_ref(), &mut Rng::with_seed(seed));
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&bytes).map(drop)));
        if let Err(error) = outcome.unwrap_or_else(|_| panic!("seed {seed} panics")) {
            assert!(error.to_string().contains(FILE), "seed {seed}: {error}");
        }
    }
}

#[track_caller]
fn text_survives<T>(sound: impl AsRef<[u8]>, read: impl Fn(&str, &str) -> Result<T>) {
    survives(sound, |bytes| read(FILE, &String::from_utf8_lossy(bytes)));
}

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/stored/1/{name}")).unwrap()
}

fn stored_bundle(folder: &str) -> Bundle {
    BuiltIn::NONE.open(format!("tests/stored/1/{folder}").as_ref()).unwrap()
}

/// Whatever loads must also write, or say why it cannot.
fn exercise(models: ModelSet) {
    let reading = Reading::new("Ilsa Varn founded the guild in 1604.".into());
    let prompt = pollster::block_on(models.prompts(&[(&reading, 6..7)])).unwrap().remove(0);
    let speller = models.speller(&reading);
    pollster::block_on(models.generate(&mut [Request::of_window(prompt, &(6..7), &speller)], true))
        .ok();
}

#[test]
fn a_quiz_file() {
    let formats =
        Vec::from_iter(Format::value_variants().iter().filter(|format| !format.is_binary()));
    text_survives(stored("quiz.json"), |file, json| {
        let quiz = Quiz::parse(file, json)?;
        formats.iter().for_each(|format| drop(format.write(&quiz, Default::default())));
        Ok(())
    });
}

#[test]
fn a_bundle() {
    let tagger = stored_bundle("run/tagger");
    let sound = stored_bundle("run");
    survives(stored("run/manifest.json"), |bytes| {
        let manifest = Manifest::parse(FILE, bytes)?;
        let contents = manifest
            .files()
            .zip(sound.files())
            .map(|(entry, (_, bytes))| entry.verify(FILE, bytes.to_vec().into()));
        let contents = contents.collect::<Result<_>>()?;
        ModelSet::of_bundles(&tagger, Bundle::new(FILE, manifest, contents)).map(exercise)
    });
    survives(sound.files().last().unwrap().1, |bytes| storage::decode(FILE, bytes, &cpu()));
    survives(include_str!("../www/models/index.json"), |bytes| Index::parse(FILE, bytes));
}

#[test]
fn an_adapter() {
    let tagger = stored_bundle("run/tagger");
    let base = stored_bundle("run");
    text_survives(stored("mine.adapter"), |file, json| {
        let adapter = Adapter::parse(file, json)?;
        let mut models = ModelSet::of_bundles(&tagger, base.clone())?;
        if pollster::block_on(models.adapt(Some(adapter))).is_ok() {
            exercise(models);
        }
        Ok(())
    });
}

#[test]
fn a_checkpoint() {
    let sound = stored("run/checkpoint.safetensors");
    let metadata =
        safetensors::SafeTensors::read_metadata(&sound).unwrap().1.metadata().clone().unwrap();
    let header: serde_json::Value = serde_json::from_str(&metadata["askwright"]).unwrap();
    let data = header["data"].as_str().unwrap();
    survives(sound, |bytes| checkpoint::decode::<HybridConfig>(FILE, bytes, data, &cpu()));
}

#[test]
fn questions_in_any_format() {
    let lines = r#"{"context": "Zoë rowed in 1604.", "question": "When?", "answer": "1604", "answer_start": 13}
{"context": "Ada rowed.", "question": "Who?", "answer": "Ada", "answer_start": 0}"#;
    let marco = r#"{"query_id": 7, "query": "who rowed", "answers": ["Ada"], "passages": [{"is_selected": 1, "passage_text": "Ada rowed."}]}"#;
    let sheet = include_str!("../www/samples/examples.csv");
    for sound in [include_str!("../tests/fixtures/founders.json"), lines, marco, sheet] {
        survives(sound, |bytes| rows::read(FILE, bytes, drop));
    }
    survives(sheet, |bytes| examples::read(FILE, bytes));
    survives(include_bytes!("../tests/fixtures/examples.xlsx"), |bytes| {
        examples::read(FILE, bytes)
    });
}

#[test]
fn the_other_corpora() {
    text_survives(include_str!("../tests/fixtures/founders.conllu"), |file, text| {
        conllu::parse(file, text)
            .map(|sentences| Vec::from_iter(sentences.iter().map(conllu::retokenize)))
    });
    text_survives(
        "question1\tquestion2\tis_duplicate\nWho?\tWhich one?\t1\nWho?\tWhen?\t0\n",
        pairs::parse,
    );
    text_survives(
        "{\"id\": 1, \"question\": \"Who?\"}\n{\"id\": \"b\", \"question\": \"\"}\n",
        predictions::parse,
    );
    let judged =
        r#"{"verdict": "usable", "question": "Who rowed?", "answer": "Ada", "answer_start": 0}"#;
    text_survives(format!("{{\"text\": \"Ada rowed.\"}}\n{judged}"), verdicts::parse);
    let vocabulary = crate::models::testing::design(()).vocabulary;
    survives("2 3\nguild 1 0 0.5\nfounded 0 1 -2\n", |bytes| {
        vectors::parse(FILE, bytes, &vocabulary)
    });
}
