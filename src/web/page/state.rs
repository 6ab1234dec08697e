//! What the page shows, apart from how it is shown.

use leptos::prelude::*;

use crate::{
    quiz::Question,
    text::{Span, editing::Edit},
    web::protocol::Models,
};

#[derive(Clone, PartialEq)]
pub struct Card {
    pub id: usize,
    pub question: Question,
    /// Where the answer stands now. Editing the reading moves it, or loses it.
    pub answer: Option<Span>,
    /// Such a question outlives "Make questions".
    pub is_requested: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Workbench {
    pub text: RwSignal<String>,
    /// In the order of the reading.
    pub cards: RwSignal<Vec<Card>>,
    /// The card whose answer stands out in the reading.
    pub pointed_at: RwSignal<Option<usize>>,
    /// The last card that was removed, so that it can come back.
    pub removed: RwSignal<Option<Card>>,
    /// Questions made and wanted, while some are being written.
    pub progress: RwSignal<Option<(usize, usize)>>,
    pub notices: RwSignal<Vec<String>>,
    pub error: RwSignal<Option<String>>,
    pub models: RwSignal<Models>,
    /// Why the GPU is not used, if it was tried.
    pub gpu_fault: RwSignal<Option<String>>,
    last_id: StoredValue<usize>,
}

impl Workbench {
    pub fn is_busy(self) -> bool {
        self.progress.read().is_some()
    }

    pub fn set_text(self, text: String) {
        let edit = Edit::between(&self.text.read_untracked(), &text);
        let follow = |card: &mut Card| card.answer = card.answer.and_then(|span| edit.follow(span));
        self.cards.update(|cards| cards.iter_mut().for_each(follow));
        self.removed.update(|removed| removed.iter_mut().for_each(follow));
        self.text.set(text);
    }

    /// Returns the new card's id.
    pub fn add(self, question: Question, is_requested: bool) -> usize {
        *self.last_id.write_value() += 1;
        let id = self.last_id.get_value();
        self.insert(Card { id, answer: Some(question.source.answer), question, is_requested });
        id
    }

    /// An answer has one card: a requested one replaces any other, and is replaced by none that was not.
    fn insert(self, card: Card) {
        let mut cards = self.cards.write();
        let has_same_answer = |other: &Card| card.answer.is_some() && other.answer == card.answer;
        cards.retain(|other| !(card.is_requested && has_same_answer(other)));
        if !cards.iter().any(has_same_answer) {
            let place = cards.iter().position(|other| other.answer > card.answer).unwrap_or(cards.len());
            cards.insert(place, card);
        }
    }

    /// Clears the way for a new set of questions. Requested ones stay while their answers are in the reading.
    pub fn drop_chosen_cards(self) {
        self.cards.write().retain(|card| card.is_requested && card.answer.is_some());
    }

    pub fn remove(self, id: usize) {
        let card = self.cards.write().extract_if(.., |card| card.id == id).next();
        self.removed.set(card);
    }

    pub fn bring_back(self) {
        let card = self.removed.write().take();
        card.into_iter().for_each(|card| self.insert(card));
    }
}
