//! Measurements for `scripts/bench` that the command line cannot give. Each prints one JSON value.

mod author;
mod encoder;

use std::{
    hint::black_box,
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

use burn::tensor::Tensor;
use clap::{Parser, Subcommand};
use pollster::block_on;
use serde_json::{Value, json};

use crate::{
    ask::ModelSet,
    author::write_quiz,
    cli::{bundles::BuiltIn, files, outputs, prepared},
    error::Result,
    job::{DeviceChoice, Order},
    models::{
        bundle::Bundle,
        checker::Checker,
        hybrid::{Hybrid, HybridConfig},
        index::{Entry, Index, Role},
        storage::{self, Encoding},
    },
    nn::{
        cpu::sgemm_rate,
        device::{cpu, open},
        dropout::Dropout,
        tensors::read,
        weights::Weights,
    },
    quiz::Kind,
    train::examples::{TaggedExample, sample},
};

#[derive(Parser)]
struct Arguments {
    /// The folder that holds `hybrid` and `tagger`
    #[arg(long, default_value = "www/models")]
    models: PathBuf,
    #[command(subcommand)]
    probe: Probe,
}

#[derive(Subcommand)]
enum Probe {
    /// GFLOPS of a large product of floats on every core
    Sgemm,
    /// Rows of a data file, as words and as the ids that the network takes
    Rows { data: PathBuf, most: usize },
    /// The log-probabilities of the rows' questions. Their sum's gradients go to a safetensors file
    Gradients { data: PathBuf, most: usize, output: PathBuf },
    /// The rows' best questions, and the seconds that beam search takes
    Search {
        data: PathBuf,
        most: usize,
        #[arg(long)]
        gpu: bool,
    },
    /// The seconds that a quiz takes once the models are loaded
    Quiz { reading: PathBuf, count: usize },
    /// The facts of a JSON list of {"text", "facts"}, and the wordings and options of those it names
    Candidates {
        readings: PathBuf,
        /// The checker that reads them [default: none]
        #[arg(long)]
        checker: Option<String>,
    },
    /// What a checker finds of a JSON list of {"text", "answer", "questions"}
    Findings { checker: PathBuf, groups: PathBuf },
    /// A pretrained BERT's pieces and states for the rows, and the seconds of its forward and
    /// backward pass
    Encoder { name: PathBuf, data: PathBuf, most: usize },
}

pub fn run_probe() -> ExitCode {
    let printed =
        probe(Arguments::parse()).and_then(|value| outputs::write_result(None, value.to_string()));
    printed.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn probe(Arguments { models, probe }: Arguments) -> Result<Value> {
    let open = |name| BuiltIn::NONE.open(&models.join(name));
    let hybrid = open("hybrid")?;
    let tagger = open("tagger")?;
    let examples =
        |data: &Path, most| Ok(sample(prepared::load(data, &tagger, false, None)?.examples, most));
    let load = |others: &[Entry]| {
        let usual = [Entry::new(Role::Tagger, "tagger"), Entry::new(Role::Generator, "hybrid")];
        let index = Index::new([&usual, others].concat()).within(&models);
        block_on(ModelSet::load(&index, Arc::new(BuiltIn::NONE)))
    };
    match probe {
        Probe::Sgemm => Ok(json!(rayon::broadcast(|_| sgemm_rate()).iter().sum::<f64>() / 1e9)),
        Probe::Rows { data, most } => rows(&hybrid, &examples(&data, most)?),
        Probe::Gradients { data, most, output } => {
            gradients(&hybrid, &examples(&data, most)?, &output)
        }
        Probe::Search { data, most, gpu } => search(&hybrid, &examples(&data, most)?, gpu),
        Probe::Encoder { name, data, most } => encoder::measure(&name, &examples(&data, most)?),
        Probe::Candidates { readings, checker } => {
            let checker = checker.map(|folder| Entry::new(Role::Checker, &folder));
            author::candidates(load(checker.as_slice())?, &readings)
        }
        Probe::Findings { checker, groups } => {
            author::findings(&Checker::load(&BuiltIn::NONE.open(&checker)?, &cpu())?, &groups)
        }
        Probe::Quiz { reading, count } => quiz(
            load(&[Entry::new(Role::Checker, "checker")])?,
            &files::read_data(&reading)?,
            count,
        ),
    }
}

fn rows(bundle: &Bundle, examples: &[TaggedExample]) -> Result<Value> {
    let (design, _) = bundle.unpack::<HybridConfig>(&cpu())?;
    let row = |TaggedExample { prompt, question, .. }: &TaggedExample| {
        let source = design.source(prompt);
        let target = design.target(prompt, question);
        json!({
            "sentence": prompt.words, "span": [prompt.answer.start, prompt.answer.end],
            "ids": {
                "words": source.words, "copies": source.copies, "answer": source.answer_tags(), "pos": source.pos,
                "entity": source.entities, "case": source.capitals, "distances": source.distances(),
                "previous": target.previous, "next": target.next,
            },
        })
    };
    Ok(examples.iter().map(row).collect())
}

fn gradients(bundle: &Bundle, examples: &[TaggedExample], output: &Path) -> Result<Value> {
    let (design, weights) = bundle.unpack::<HybridConfig>(&cpu())?;
    let leaves: Weights = weights
        .into_iter()
        .map(|(name, weight)| (name, weight.autodiff().require_grad()))
        .collect();
    let sources: Vec<_> = examples.iter().map(|example| design.source(&example.prompt)).collect();
    let targets: Vec<_> =
        examples.iter().map(|example| design.target(&example.prompt, &example.question)).collect();
    let sources = Vec::from_iter(&sources);
    let targets = Vec::from_iter(&targets);
    let log_likelihood =
        design.build(&leaves)?.losses(&sources, &targets, 0.0, &mut Dropout::off()).log_likelihood;
    let all = log_likelihood.clone().sum().backward();
    let gradient = |(name, leaf): (String, Tensor<2>)| Some((name, leaf.grad(&all)?));
    let stored = block_on(storage::store(
        &leaves.into_iter().filter_map(gradient).collect(),
        Encoding::F32,
    ))?;
    outputs::write_atomically(output, &storage::encode(&stored, None))?;
    Ok(json!(block_on(read(log_likelihood))?))
}

fn search(bundle: &Bundle, examples: &[TaggedExample], on_gpu: bool) -> Result<Value> {
    let (device, _) = block_on(open(if on_gpu { DeviceChoice::Gpu } else { DeviceChoice::Cpu }))?;
    let model = Hybrid::load(bundle, &device)?;
    let prompts = Vec::from_iter(examples.iter().map(|example| &example.prompt));
    // Shaders are compiled before the clock starts.
    block_on(model.write(&prompts[..1], model.search(), false))?;
    let began = Instant::now();
    let written = block_on(model.write(&prompts, model.search(), false))?;
    let seconds = began.elapsed().as_secs_f64();
    let best = written.iter().zip(prompts).map(|(wordings, prompt)| {
        let mut ids = model
            .design
            .target(prompt, wordings.first().map_or(&[], |wording| &wording.words))
            .next;
        ids.pop();
        ids
    });
    Ok(json!({"seconds": seconds, "questions": best.collect::<Vec<_>>()}))
}

fn quiz(mut models: ModelSet, text: &str, count: usize) -> Result<Value> {
    let order = Order::for_review(count, Kind::MADE.into());
    let began = Instant::now();
    block_on(write_quiz(&mut models, text, &order, async |event| {
        black_box(event);
        ControlFlow::Continue(())
    }))?;
    Ok(json!(began.elapsed().as_secs_f64()))
}
