//! This module holds the texts that several formats make of a question.

use quick_xml::escape::partial_escape;

use crate::quiz::{Kind, Question};

impl Question {
    /// Returns what a student reads after answering: an open question's model answer, the teacher's
    /// words, and the source.
    pub(super) fn afterword(&self) -> String {
        let model = (self.kind == Kind::Open && !self.answer.is_empty())
            .then(|| format!("Model answer: {}", self.answer));
        let lines: Vec<String> = model.into_iter().chain(self.feedback_and_source()).collect();
        lines.join("\n")
    }

    pub(super) fn feedback_and_source(&self) -> impl Iterator<Item = String> + use<> {
        let page = self.page.map(|page| format!(" (p. {page})")).unwrap_or_default();
        let source = (!self.quotation().is_empty()).then(|| format!("“{}”{page}", self.sentence));
        (!self.feedback.is_empty()).then(|| self.feedback.clone()).into_iter().chain(source)
    }

    /// Returns the place of the right option, from 0.
    pub(super) fn right_place(&self) -> Option<usize> {
        self.options(0).iter().position(|option| option.is_right)
    }

    /// Returns a name that keeps the quiz's order in a question bank.
    pub(super) fn name(&self, number: usize, count: usize) -> String {
        const WORDS: usize = 8;
        let words = self
            .question
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let opening: String =
            words.take(WORDS).collect::<Vec<_>>().join(" ").chars().take(80).collect();
        format!("{number:0width$} {opening}", width = count.to_string().len().max(2)).trim().into()
    }
}

/// Escapes asterisks. Moodle takes an asterisk in a typed answer for a wildcard.
pub fn without_wildcards(answer: &str) -> String {
    answer.replace('*', "\\*")
}

pub fn as_html(text: &str) -> String {
    partial_escape(text).replace('\n', "<br>")
}

/// Escapes `text` twice, for an XML element whose content is shown as HTML.
pub fn as_html_in_xml(text: &str) -> String {
    partial_escape(as_html(text)).into_owned()
}
