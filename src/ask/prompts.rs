//! Tagging and parsing the part of a reading that a generator is shown.

use std::{collections::HashMap, ops::Range};

use crate::{
    error::Result,
    models::{generator::Prompt, tagger::Tagger},
    text::{Reading, tags::Pos},
};

/// Makes a prompt from the window around each of `answers`, which are ranges of their readings'
/// tokens. A window that several answers share is tagged only once.
pub async fn prompts(
    tagger: &Tagger,
    answers: &[(&Reading, Range<usize>)],
    neighbours: bool,
) -> Result<Vec<Prompt>> {
    let mut windows = Distinct::default();
    let mut placed = Vec::new();
    for (reading, answer) in answers {
        let window = if neighbours {
            reading.window_with_neighbours(answer)
        } else {
            reading.window(answer)
        };
        let answer = answer.start - window.start..answer.end.min(window.end) - window.start;
        placed.push((windows.add(reading.words(window)), answer));
    }
    let tags = tagger.tag(&windows.texts).await?;
    let prompt = |(index, answer): (usize, _)| Prompt {
        words: windows.texts[index].iter().map(|word| word.to_string()).collect(),
        tags: tags[index].clone(),
        answer,
        heads: Vec::new(),
    };
    Ok(placed.into_iter().map(prompt).collect())
}

/// Gives each of a prompt's sentences a tree of its own.
pub async fn parse(tagger: &Tagger, mut prompts: Vec<&mut Prompt>) -> Result<()> {
    let mut sentences = Distinct::default();
    let parts = prompts.iter().map(|prompt| {
        let mut words = prompt.words.iter().map(String::as_str);
        let lengths = prompt.tags.split_inclusive(|tag| tag.pos == Pos::Period).map(<[_]>::len);
        Vec::from_iter(lengths.map(|length| sentences.add(words.by_ref().take(length).collect())))
    });
    let parts: Vec<_> = parts.collect();
    let parsed = tagger.parse(&sentences.texts).await?;
    for (prompt, parts) in prompts.iter_mut().zip(parts) {
        for part in parts {
            let first = prompt.heads.len();
            prompt.heads.extend(parsed[part].1.iter().map(|dependency| first + dependency.head));
        }
    }
    Ok(())
}

/// Word sequences without repeats, in the order in which they first came.
#[derive(Default)]
struct Distinct<'a> {
    texts: Vec<Vec<&'a str>>,
    places: HashMap<Vec<&'a str>, usize>,
}

impl<'a> Distinct<'a> {
    /// Adds `words` if they are new, and returns their place in `texts`.
    fn add(&mut self, words: Vec<&'a str>) -> usize {
        *self.places.entry(words).or_insert_with_key(|words| {
            self.texts.push(words.clone());
            self.texts.len() - 1
        })
    }
}
