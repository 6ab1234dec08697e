//! What the teacher is told about a quiz: what was passed over, and why it has fewer questions than
//! were wanted.

use super::{draft::Draft, grounds::Status};
use crate::{job::Order, quiz::Kind, text::Span};

/// A notice quotes at most this many words of a sentence.
const QUOTED_WORDS: usize = 10;

/// These sentences were not asked about, though the teacher did not skip them.
pub struct PassedOver {
    pub foreign: Vec<Span>,
    pub is_all_foreign: bool,
    /// The reading does not assert these sentences.
    pub untrue: Vec<(Status, Span)>,
}

impl PassedOver {
    fn notices(&self, text: &str) -> Vec<String> {
        if self.is_all_foreign {
            return vec![
                "Askwright writes questions in English only, and this reading seems to be in \
                 another language."
                    .into(),
            ];
        }
        let with = |status| {
            Vec::from_iter(
                self.untrue.iter().filter(|(it, _)| *it == status).map(|(_, span)| *span),
            )
        };
        let groups = [
            (
                self.foreign.clone(),
                ["it does not seem to be English", "they do not seem to be English"],
            ),
            (with(Status::Exercise), ["it is an exercise", "they are exercises"]),
            (
                with(Status::Refuted),
                ["the reading calls it false or a myth", "the reading calls them false or myths"],
            ),
            (with(Status::Instruction), ["it is an instruction", "they are instructions"]),
        ];
        let notice = |(spans, [one, many]): (Vec<Span>, [&str; 2])| {
            let first = quoted(spans.first()?.of(text));
            Some(match spans.len() {
                1 => format!("One sentence was skipped, because {one}: “{first}”"),
                count => format!(
                    "{count} sentences were skipped, because {many}. The first is “{first}”"
                ),
            })
        };
        groups.into_iter().filter_map(notice).collect()
    }
}

fn quoted(sentence: &str) -> String {
    const MAX_LETTERS: usize = 100;
    let words = Vec::from_iter(sentence.split_whitespace().take(QUOTED_WORDS + 1));
    let opening: String =
        words[..words.len().min(QUOTED_WORDS)].join(" ").chars().take(MAX_LETTERS).collect();
    if words.len() > QUOTED_WORDS || opening.chars().count() == MAX_LETTERS {
        opening + "…"
    } else {
        opening
    }
}

/// Writes every notice for a quiz whose questions are `chosen`.
pub fn after_choosing(
    text: &str,
    order: &Order,
    chosen: &[Draft],
    passed_over: &PassedOver,
) -> Vec<String> {
    let mut notices = if order.count > 0 { passed_over.notices(text) } else { Vec::new() };
    if chosen.len() < order.count && !passed_over.is_all_foreign {
        notices.push(shortfall(chosen.len(), order));
    }
    let unstated = chosen.iter().filter(|draft| !draft.is_stated).map(|draft| draft.span.of(text));
    notices.extend(unstated.map(|answer| {
        format!(
            "The reading does not state the sentence with “{answer}” as a fact, so check its \
            question."
        )
    }));
    let changed = |kind: Kind| match chosen.iter().filter(|draft| draft.kind == kind).count() {
        _ if order.kinds.contains(&kind) => None,
        0 => None,
        1 => Some("One question is".to_string()),
        count => Some(format!("{count} questions are")),
    };
    notices.extend(changed(Kind::ShortAnswer).map(|which| {
        format!(
            "{which} short answer, because the reading has too few phrases that could be \
            wrong options."
        )
    }));
    notices.extend(changed(Kind::FillIn).map(|which| {
        format!(
            "{which} fill-in, because every wording gave the answer away or changed the \
            sentence's meaning."
        )
    }));
    notices
}

/// Names the key terms that were tried and that no chosen question asks for.
pub fn of_failed_terms(text: &str, terms: &[Span], chosen: &[Draft]) -> Option<String> {
    let failed =
        terms.iter().filter(|term| !chosen.iter().any(|draft| draft.span.overlaps(**term)));
    let names = Vec::from_iter(failed.map(|term| format!("“{}”", quoted(term.of(text)))));
    let which = if names.len() == 1 { "term" } else { "terms" };
    (!names.is_empty()).then(|| {
        format!("No good question could be made for the key {which} {}.", names.join(", "))
    })
}

/// Explains why only `made` of the ordered questions were made.
fn shortfall(made: usize, order: &Order) -> String {
    match made {
        0 if !order.taken.is_empty() => "No more questions could be made from the rest of the \
            reading."
            .into(),
        0 if !order.skipped.is_empty() => {
            "No questions could be made from what is left when exercises and other skipped \
             passages are set aside."
                .into()
        }
        0 => "No questions could be made. Askwright needs whole English sentences that state \
            facts."
            .into(),
        _ => format!(
            "Made {made} of the {} questions. The others would have repeated these or been \
             unclear; a longer reading gives more.",
            order.count
        ),
    }
}
