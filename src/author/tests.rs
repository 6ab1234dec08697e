//! The shipped checker, tables and scores together, on model-labelled readings that neither the
//! checker nor the tables were trained on. Each bar is well below what they reach, so that only a
//! clear loss fails.

use std::{path::Path, sync::Arc};

use pollster::block_on;

use super::{
    drafting::{Chooser, Drafter},
    *,
};
use crate::{
    cli::bundles::BuiltIn,
    corpus::verdicts::{self, JudgedText, OptionVerdict, Verdict, Worth},
    metrics::ranking::area_under_curve,
    models::index::{Entry, Index, Role},
};

/// Each probability, with whether its label is the good one.
#[derive(Default)]
struct Ranked {
    sentences: Vec<(f32, bool)>,
    claims: Vec<(f32, bool)>,
    wordings: Vec<(f32, bool)>,
    options: Vec<(f32, bool)>,
}

async fn rank(models: &mut ModelSet, judged: &JudgedText, ranked: &mut Ranked) {
    let reading = Reading::new(judged.text.clone());
    let start = |draft: &Draft| judged.text[..draft.span.start].chars().count();
    let (mut drafter, _) = Drafter::new(models, &reading, &Order::default());
    let statements = drafter.facts.statements.clone();
    let drafts = drafter.propose(&statements).await.unwrap();
    for sentence in &judged.sentences {
        let own =
            drafts.iter().filter(|it| (sentence.span[0]..sentence.span[1]).contains(&start(it)));
        let wanted = |draft: &Draft| draft.wanted(Kind::FillIn);
        if let Some(best) = own.max_by(|left, right| wanted(left).total_cmp(&wanted(right))) {
            ranked.sentences.push((wanted(best), sentence.worth == Worth::Wanted));
            ranked
                .claims
                .extend(sentence.stands_alone.map(|it| (best.usable(Kind::TrueFalse), it)));
        }
    }
    for mut draft in drafts {
        let is_own = |it: &&verdicts::Judged| {
            it.answer_start == start(&draft) && it.answer == draft.span.of(&judged.text)
        };
        let questions = Vec::from_iter(judged.questions.iter().filter(is_own));
        if questions.is_empty() {
            continue;
        }
        let kinds = [Kind::MultipleChoice];
        drafter.develop(slice::from_mut(&mut draft), &kinds, Chooser::Teacher).await.unwrap();
        for question in questions {
            let mut wordings = draft.wordings.iter().flatten().filter(|it| it.is_checked);
            let is_usable = question.verdict == Some(Verdict::Usable);
            let wording = wordings.find(|wording| wording.text == question.question);
            ranked.wordings.extend(wording.map(|wording| (wording.usable, is_usable)));
            ranked.options.extend(draft.options.iter().flatten().filter_map(|option| {
                Some((
                    option.usable,
                    *question.options.get(&option.text)? == OptionVerdict::Plausible,
                ))
            }));
        }
    }
}

#[test]
fn main_points_usable_wordings_and_plausible_options_rank_first() {
    let entries =
        [(Role::Tagger, "tagger"), (Role::Generator, "hybrid"), (Role::Checker, "checker")];
    let index = Index::new(entries.map(|(role, folder)| Entry::new(role, folder)));
    let index = index.within(Path::new("www/models"));
    let mut models = block_on(ModelSet::load(&index, Arc::new(BuiltIn::NONE))).unwrap();
    let mut ranked = Ranked::default();
    let lines = include_str!("../../tests/fixtures/ranking.jsonl");
    for judged in verdicts::parse("ranking.jsonl", lines).unwrap() {
        block_on(rank(&mut models, &judged, &mut ranked));
    }
    let Ranked { sentences, claims, wordings, options } = ranked;
    for (name, items, bar) in [
        ("sentences", sentences, 0.68),
        ("claims", claims, 0.82),
        ("wordings", wordings, 0.83),
        ("options", options, 0.7),
    ] {
        let area = area_under_curve(items.iter().copied()).unwrap();
        println!("{name}: {area:.2} of {}", items.len());
        assert!(items.len() >= 60 && area >= bar, "{name}: {area:.2} of {}", items.len());
    }
}
