use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use pollster::block_on;

use super::{
    Task, checkpoint,
    examples::{TaggedExample, hold_out, vocabulary},
    generator::GeneratorTask,
    presets::Preset,
    recipe::{Plan, Recipe},
    tagger::TaggerTask,
    trainer::{DevResult, Report, State, Trainer},
};
use crate::{
    corpus::conllu::{self, tests::table},
    error::{Error, Result},
    models::{
        Design, Model, Scores,
        generator::Prompt,
        hybrid::{HybridConfig, PointerEncoder},
        siriqg::SiriConfig,
        testing::{design, words},
    },
    nn::{
        beam::BeamSearch,
        bert::{PIECE_TABLE, WordPieces},
        cpu::Precision,
        device::{cpu, is_cpu},
        dropout::Dropout,
        testing::{assert_close, gpu, values},
        weights::Weights,
    },
    text::tags::{EntityTag, Pos, Tag},
};

/// Returns two questions about each sentence, so that the answer must be heeded. The towns are too
/// rare to be generated.
fn corpus(towns: &str) -> Vec<TaggedExample> {
    let example = |town: &str, answer: usize, question: String| {
        let words = words(&format!("Ada founded {town} in 1604 ."));
        let tags = vec![Tag { pos: Pos::from_index(0), entity: EntityTag::Outside }; words.len()];
        TaggedExample {
            prompt: Prompt {
                words,
                tags,
                answer: answer..answer + 1,
                heads: vec![1, 1, 1, 4, 1, 1],
            },
            question: self::words(&question),
            passage: 0,
        }
    };
    let both = |town| {
        [
            example(town, 0, format!("who founded {town} ?")),
            example(town, 4, format!("when was {town} founded ?")),
        ]
    };
    towns.split(' ').flat_map(both).collect()
}

fn task<A: PointerEncoder>(design: Design<A>) -> GeneratorTask<A> {
    let towns = (0..40).map(|number| format!("town{number}")).collect::<Vec<_>>().join(" ");
    GeneratorTask::new(design, corpus(&towns), corpus("orvale belmor"), None)
}

fn trainer(
    device: &Device,
    change: impl FnOnce(&mut Plan<HybridConfig>),
) -> Trainer<GeneratorTask<HybridConfig>> {
    let mut plan = Preset::Tiny.hybrid();
    change(&mut plan);
    let vocabulary = vocabulary(&plan.model, &corpus("tarn"));
    let design = Design { config: plan.model, vocabulary: Arc::new(vocabulary) };
    let weights = design.initialise(1, device).unwrap();
    Trainer::new(task(design), State::new(plan.training, 1, weights)).unwrap()
}

fn siri_trainer(
    device: &Device,
    change: impl FnOnce(&mut Recipe),
) -> Trainer<GeneratorTask<SiriConfig>> {
    let Plan { model, mut training } = Preset::Tiny.siriqg();
    change(&mut training);
    let words = vocabulary(&model.decoder, &corpus("tarn"));
    let pieces = WordPieces::of_words(words.spellings().iter().cloned(), model.encoder.pieces);
    // Without the BiLSTM, all that the decoder knows of the sentence comes through BERT.
    let config = SiriConfig { modelling_layer: false, ..model };
    let design = Design { config, vocabulary: Arc::new(words.with_pieces(pieces)) };
    let weights = design.initialise(1, device).unwrap();
    Trainer::new(task(design), State::new(training, 1, weights)).unwrap()
}

fn step<T: Task>(trainer: &mut Trainer<T>) -> Result<Report> {
    block_on(block_on(trainer.step())?)
}

fn finish<T: Task>(trainer: &mut Trainer<T>) {
    while trainer.fraction_done() < 1.0 {
        step(trainer).unwrap();
    }
}

fn numbers(weights: &Weights) -> Vec<f32> {
    weights.values().cloned().flat_map(values).collect()
}

#[test]
fn a_tiny_hybrid_learns_a_tiny_corpus_and_copies_unseen_words() {
    let mut trainer = trainer(&cpu(), |plan| plan.training.epochs = Some(8));
    assert!(block_on(trainer.evaluate()).unwrap().scores["bleu4"] < 50.0);
    finish(&mut trainer);
    let DevResult { scores, is_best } = block_on(trainer.evaluate()).unwrap();
    assert_eq!((scores["bleu4"], is_best), (100.0, true));

    trainer.state.weights = trainer.task.design().initialise(2, &cpu()).unwrap();
    assert!(!block_on(trainer.evaluate()).unwrap().is_best);
}

#[test]
fn a_tiny_siriqg_learns_the_corpus_through_its_own_guesses_and_keeps_frozen_pieces() {
    let mut trainer = siri_trainer(&cpu(), |recipe| {
        recipe.epochs = Some(15);
        recipe.scheduled_sampling = 0.5;
        recipe.freeze_pieces = true;
    });
    let pieces = values(trainer.state.weights[PIECE_TABLE].clone());
    finish(&mut trainer);
    assert_eq!(block_on(trainer.evaluate()).unwrap().scores["bleu4"], 100.0);
    assert_eq!(values(trainer.state.weights[PIECE_TABLE].clone()), pieces);
}

#[test]
fn beating_the_greedy_question_raises_its_reward() {
    let mut trainer =
        siri_trainer(&cpu(), |recipe| (recipe.warmup_steps, recipe.decay_share) = (0, 0.0));
    let mut train = |steps: usize, reward_share: f32, learning_rate: f32| {
        trainer.state.recipe.reward_share = reward_share;
        trainer.state.recipe.learning_rate = learning_rate;
        for _ in 0..steps {
            step(&mut trainer).unwrap();
        }
        trainer.task.take_sample_scores().get("reward").copied()
    };
    assert_eq!(train(6, 0.0, 0.01), None);
    let [begun, _, finished] = [3, 150, 10].map(|steps| train(steps, 1.0, 0.003).unwrap());
    assert!(finished > begun + 20.0, "{begun} to {finished}");
}

#[test]
fn a_tiny_tagger_learns_from_sentences_with_different_labels() {
    let text = [
        "The DT 2 det _; mill NN 3 nsubj _; ground VBD 0 root _; rye NN 3 obj _",
        "Rain NN 2 nsubj _; fell VBD 0 root _; on IN 5 case _; the DT 5 det _; ground NN 2 obl _",
        "Ilsa NNP _ _ NER=B-PERSON; Varn NNP _ _ NER=I-PERSON; left VBD _ _ NER=O; in IN _ _ NER=O; 1604 CD _ _ NER=B-DATE",
    ];
    let sentences = conllu::parse("file", &text.map(table).join("\n")).unwrap();
    let plan = Preset::Tiny.tagger();
    let design = design(plan.model);
    let state = State::new(
        Recipe { epochs: Some(120), ..plan.training },
        1,
        design.initialise(1, &cpu()).unwrap(),
    );
    let mut trainer =
        Trainer::new(TaggerTask::new(design, sentences.clone(), sentences), state).unwrap();
    finish(&mut trainer);
    assert_eq!(
        block_on(trainer.evaluate()).unwrap().scores.into_values().collect::<Vec<_>>(),
        [100.0; 4]
    );
}

#[test]
fn a_resumed_run_equals_an_uninterrupted_one() {
    for optimiser in [super::recipe::Optimiser::AdamW, super::recipe::Optimiser::Adagrad] {
        // Batches large enough to be shared among cores.
        let start = || {
            trainer(&cpu(), |plan| {
                plan.training = Recipe {
                    epochs: Some(12),
                    batch_size: 32,
                    optimiser,
                    averaged_steps: 8,
                    reward_share: 0.5,
                    ..plan.training
                }
            })
        };
        let mut whole = start();
        let mut cut = start();
        finish(&mut whole);
        for _ in 0..19 {
            step(&mut cut).unwrap();
        }
        assert_eq!((cut.state.progress.epoch, cut.state.progress.batch), (6, 1));
        let saved = block_on(checkpoint::encode(cut.task.design(), &cut.state, "data")).unwrap();
        let (design, state) =
            checkpoint::decode::<HybridConfig>("file", &saved, "data", &cpu()).unwrap();
        let mut resumed = Trainer::new(task(design), state).unwrap();
        finish(&mut resumed);
        assert_eq!(resumed.state.progress, whole.state.progress);
        assert_eq!(numbers(&resumed.state.result()), numbers(&whole.state.result()));
    }
}

#[test]
fn a_loss_that_is_not_finite_is_reported_even_after_the_next_step_is_queued() {
    let mut trainer = trainer(&cpu(), |_| {});
    trainer
        .state
        .weights
        .entry("bridge.bias".into())
        .and_modify(|bias| *bias = bias.full_like(f32::NAN));
    let [first, _] = [(); 2].map(|()| block_on(trainer.step()).unwrap());
    assert!(matches!(block_on(first), Err(Error::NotFinite { step: 1 })));
}

#[test]
fn accumulated_batches_and_mixed_precision_take_the_steps_of_one_exact_batch() {
    let reports = |batch_size, accumulated_batches, precision| {
        let mut trainer = trainer(&cpu(), |plan| {
            (plan.model.encoder_dropout, plan.model.decoder_dropout) = (0.0, 0.0);
            plan.training = Recipe {
                batch_size,
                accumulated_batches,
                precision,
                warmup_steps: 0,
                ..plan.training
            };
        });
        let reports = [(); 4].map(|()| step(&mut trainer).unwrap());
        reports.map(|report| [report.loss, report.gradient_norm, report.examples as f32]).concat()
    };
    let exact = reports(40, 1, Precision::Full);
    let mixed = reports(40, 1, Precision::Mixed);
    assert_close(&reports(8, 5, Precision::Full), &exact, 1e-4);
    assert_close(&mixed, &exact, 5e-3);
}

#[test]
fn the_reward_alone_finishes_what_likelihood_began() {
    let mut trainer =
        trainer(&cpu(), |plan| (plan.training.warmup_steps, plan.training.decay_share) = (0, 0.0));
    let mut train = |steps: usize, reward_share: f32| {
        trainer.state.recipe.reward_share = reward_share;
        for _ in 0..steps {
            step(&mut trainer).unwrap();
        }
        block_on(trainer.evaluate()).unwrap().scores["bleu4"]
    };
    let begun = train(8, 0.0);
    let finished = train(100, 1.0);
    assert!(finished > begun + 30.0, "{begun} to {finished}");
}

#[test]
fn frozen_vectors_stay_as_they_start() {
    for freeze_vectors in [true, false] {
        let mut trainer = trainer(&cpu(), |plan| {
            (plan.model.written_words, plan.training.freeze_vectors) = (26, freeze_vectors)
        });
        let before = values(trainer.state.weights["words.read"].clone());
        step(&mut trainer).unwrap();
        assert_eq!(values(trainer.state.weights["words.read"].clone()) == before, freeze_vectors);
    }
}

#[test]
fn whole_groups_are_held_out() {
    let (kept, held) = hold_out((0..100).collect(), |_, item| item / 4);
    assert_eq!((kept.len(), held), (92, vec![4, 5, 6, 7, 84, 85, 86, 87]));
    assert_eq!(hold_out(vec![1, 2], |_, _| 0), (vec![1, 2], vec![1, 2]));
}

/// A `Faulty` is a task whose loss is right everywhere, and whose gradients are a tenth too large
/// on a GPU.
struct Faulty<T>(T);

impl<T: Task> Task for Faulty<T> {
    type Architecture = T::Architecture;
    const TYPICAL_WORDS: f32 = T::TYPICAL_WORDS;

    fn design(&self) -> &Design<Self::Architecture> {
        self.0.design()
    }

    fn epoch(&self, number: usize) -> Vec<usize> {
        self.0.epoch(number)
    }

    fn size(&self, example: usize) -> [usize; 2] {
        self.0.size(example)
    }

    fn loss(
        &self,
        model: &Model<Self::Architecture>,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize) {
        let (loss, words) = self.0.loss(model, examples, dropout);
        let excess = if is_cpu(&loss.device()) { 0.0 } else { 0.1 };
        (loss.clone() + (loss.clone() - loss.detach()) * excess, words)
    }

    async fn score(&self, model: &Model<Self::Architecture>) -> Result<(f64, Scores)> {
        self.0.score(model).await
    }
}

#[test]
fn a_gpu_is_trusted_only_if_its_gradients_are_the_cpus() {
    let Some(gpu) = gpu() else { return };
    block_on(siri_trainer(&gpu, |_| {}).check_device()).unwrap();
    let sound = trainer(&gpu, |plan| plan.training.precision = Precision::Mixed);
    let before = numbers(&sound.state.weights);
    block_on(sound.check_device()).unwrap();
    assert!(numbers(&sound.state.weights) == before && sound.state.progress.step == 0);

    let faulty = Trainer::new(Faulty(sound.task), sound.state).unwrap();
    let fault = block_on(faulty.check_device());
    assert!(matches!(&fault, Err(Error::Gpu(fault)) if fault.contains("gradient")), "{fault:?}");
}

#[test]
fn the_gpu_trains_and_writes_as_the_cpu_does() {
    let Some(gpu) = gpu() else { return };
    fn outcome<A: PointerEncoder>(
        mut trainer: Trainer<GeneratorTask<A>>,
    ) -> (Vec<f32>, Vec<Vec<String>>) {
        trainer.state.recipe.warmup_steps = 0;
        let reports = [(); 2]
            .map(|()| block_on(trainer.step()).unwrap())
            .map(|queued| block_on(queued).unwrap());
        let model = trainer.task.design().build(&trainer.state.weights).unwrap();
        let examples = corpus("orvale");
        let written = block_on(model.write(
            &[&examples[0].prompt, &examples[1].prompt],
            BeamSearch::default(),
            true,
        ))
        .unwrap();
        let questions = written.into_iter().map(|mut wordings| wordings.remove(0).words).collect();
        (reports.map(|report| [report.loss, report.gradient_norm]).concat(), questions)
    }
    let [on_cpu, on_gpu] = [cpu(), gpu].map(|device| {
        [
            outcome(trainer(&device, |plan| plan.model.written_words = 26)),
            outcome(siri_trainer(&device, |_| {})),
        ]
    });
    for (on_cpu, on_gpu) in on_cpu.into_iter().zip(on_gpu) {
        assert_close(&on_gpu.0, &on_cpu.0, 1e-3);
        assert_eq!(on_gpu.1, on_cpu.1);
    }
}
