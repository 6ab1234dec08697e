//! The CPU stands in for the GPU here, since placing a model does not depend on the kind of device.

use std::{cell::Cell, path::Path, sync::Mutex};

use pollster::block_on;

use super::{self_test::Placeable, *};
use crate::{
    models::{
        Architecture, Design,
        bundle::Training,
        checker::CheckerConfig,
        index::Entry,
        siriqg::SiriConfig,
        store::InMemory,
        testing::{design, tiny_hybrid, tiny_tagger},
    },
    nn::{bert::BertConfig, device::cpu},
};

impl ModelSet {
    /// Loads a tagger and one generator from memory.
    pub fn of_bundles(tagger: &Bundle, generator: Bundle) -> Result<Self> {
        load(tagger, vec![generator]).map(|(models, _)| models)
    }
}

fn load(tagger: &Bundle, generators: Vec<Bundle>) -> Result<(ModelSet, Arc<InMemory>)> {
    let entries = generators.iter().map(|bundle| Entry::new(Role::Generator, &bundle.folder));
    let index = Index::new(entries.chain([Entry::new(Role::Tagger, &tagger.folder)]));
    let store = Arc::new(InMemory(Mutex::new([generators, vec![tagger.clone()]].concat())));
    Ok((block_on(ModelSet::load(&index, store.clone()))?, store))
}

fn pack<A: Architecture>(design: Design<A>, seed: u64) -> Bundle {
    let weights = design.initialise(seed, &cpu()).unwrap();
    block_on(Bundle::pack(&design, &weights, Training::default())).unwrap()
}

fn two_hybrids() -> (ModelSet, Arc<InMemory>) {
    let mut second = tiny_hybrid(2);
    second.folder = "second".into();
    load(&tiny_tagger(), vec![tiny_hybrid(1), second]).unwrap()
}

#[test]
fn a_device_is_trusted_only_if_it_reproduces_the_known_answer() {
    let (mut models, store) = two_hybrids();
    let sound = std::mem::replace(&mut store.0.lock().unwrap()[0], tiny_hybrid(3));
    assert!(matches!(block_on(models.move_to(&cpu())), Err(Error::Gpu(_))));
    assert!(models.gpu.is_none());
    store.0.lock().unwrap()[0] = sound;
    block_on(models.move_to(&cpu())).unwrap();
    assert!(models.gpu.is_some());
}

#[test]
fn a_fault_of_one_model_sends_all_back_to_the_cpu_and_is_reported_once() {
    let (mut models, store) = two_hybrids();
    block_on(models.move_to(&cpu())).unwrap();
    assert_eq!(models.take_gpu_fault(), None);
    let calls = Cell::new(0);
    let fails_once = async |_: &AnyGenerator| match calls.replace(calls.get() + 1) {
        0 => Err(Error::Weights("stale buffer".into())),
        earlier_calls => Ok(earlier_calls),
    };
    assert_eq!(block_on(models.generators[0].run(fails_once)).unwrap(), 1);
    assert!(models.take_gpu_fault().unwrap().contains("stale buffer"));
    assert_eq!(models.take_gpu_fault(), None);

    // The first is loaded on the CPU by now. The second kept no bytes, and must go to the store.
    store.0.lock().unwrap().clear();
    assert!(block_on(models.generators[0].run(async |_| Ok(()))).is_ok());
    let error = block_on(models.generators[1].run(async |_| Ok(()))).unwrap_err();
    assert!(error.to_string().contains("second: there is no such bundle"), "{error}");
}

#[test]
fn a_late_checker_has_a_self_test_that_tells_other_weights_apart() {
    let (mut models, store) = two_hybrids();
    let [own, other] = [1, 2].map(|seed| {
        pack(design(CheckerConfig { encoder: BertConfig::TINY, span_heads: true }), seed)
    });
    store.0.lock().unwrap().push(own.clone());
    models.add_checker(block_on(Placed::open(store, Path::new(&own.folder))).unwrap());
    let known = block_on(models.known_sample()).unwrap();
    let expected = block_on(models.checker().unwrap().self_test(&known)).unwrap();
    let agrees = |bundle| {
        let checker = Checker::load(bundle, &cpu()).unwrap();
        block_on(checker.self_test(&known)).unwrap().agrees_with(&expected)
    };
    assert!(agrees(&own));
    assert!(!agrees(&other));
}

#[test]
fn each_generator_writes_under_its_own_name_from_the_context_that_the_leader_needs() {
    let siriqg = pack(design(SiriConfig { neighbours: true, ..SiriConfig::TINY }), 1);
    let (models, _) = load(&tiny_tagger(), vec![siriqg, tiny_hybrid(1)]).unwrap();
    let reading = Reading::new("Ada rowed. Ilsa founded the guild. It grew.".into());
    let speller = models.speller(&reading);
    let answer = 3..4;
    let prompt = block_on(prompts(&models.tagger, &[(&reading, answer.clone())], false)).unwrap();
    let mut requests = [true, false].map(|is_whole_sentence| Request {
        is_whole_sentence,
        ..Request::of_window(prompt[0].clone(), &answer, &speller)
    });
    let outputs = block_on(models.generate(&mut requests, true)).unwrap();

    assert_eq!(requests.each_ref().map(|it| it.prompt.words.len()), [11, 5]);
    assert_eq!(requests.each_ref().map(|it| it.prompt.heads.len()), [11, 5]);
    assert_eq!(requests.each_ref().map(Request::answer), [3..4, 3..4]);
    assert!(outputs.iter().map(|output| output.origin).eq([Origin::Siriqg, Origin::Hybrid]));
    for Output { questions, .. } in outputs {
        assert_eq!(questions.len(), requests.len());
        assert!(questions.iter().all(|all| all[0].text.ends_with('?')));
    }
}
