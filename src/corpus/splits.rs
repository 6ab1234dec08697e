//! This module deals rows into training, dev and test sets.

use std::collections::{HashMap, HashSet};

use super::passage::{Passage, Row, id_text};

/// A `Unit` is what stays together in one part.
#[derive(Clone, Copy)]
pub enum Unit {
    Row,
    Passage,
    /// A passage that is in no article stands for one.
    Article,
}

/// Deals units at random, in the proportions of `shares`. Each part keeps the file's order.
pub fn deal<const N: usize>(
    passages: Vec<Passage>,
    unit: Unit,
    shares: [usize; N],
    seed: u64,
) -> [Vec<Passage>; N] {
    let units = number_units(&passages, unit);
    let count = units.iter().max().map_or(0, |last| last + 1);
    let mut part_of = Vec::new();
    let mut dealt = 0;
    for (part, share) in shares.iter().enumerate() {
        dealt += share;
        let end = (count * dealt) as f64 / shares.iter().sum::<usize>() as f64;
        part_of.resize(end.round() as usize, part);
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut part_of);

    let mut parts = [const { Vec::new() }; N];
    let mut units = units.into_iter();
    for mut passage in passages {
        let mut rows_by_part = [const { Vec::new() }; N];
        for (row, unit) in std::mem::take(&mut passage.rows).into_iter().zip(&mut units) {
            rows_by_part[part_of[unit]].push(row);
        }
        for (part, rows) in parts.iter_mut().zip(rows_by_part).filter(|(_, rows)| !rows.is_empty())
        {
            part.push(Passage { rows, ..passage.clone() });
        }
    }
    parts
}

/// Returns the number of each row's unit, counting from 0.
fn number_units(passages: &[Passage], unit: Unit) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let rows = passages.iter().flat_map(|passage| std::iter::repeat_n(passage, passage.rows.len()));
    let mut units = Vec::new();
    for passage in rows {
        let next = numbers.len();
        units.push(match (unit, &passage.article) {
            (Unit::Row, _) => units.len(),
            (Unit::Article, Some(title)) => *numbers.entry(title).or_insert(next),
            _ => *numbers.entry(&passage.text).or_insert(next),
        });
    }
    units
}

/// Makes a row of each distinct answer of a question. Their ids end in `-1`, `-2` and so on.
pub fn spread_answers(Passage { text, rows, .. }: &mut Passage) {
    for row in std::mem::take(rows) {
        let mut seen = HashSet::new();
        let distinct =
            row.answer.iter().chain(&row.other_answers).filter(|span| seen.insert(span.of(text)));
        rows.extend((1..).zip(distinct).map(|(number, &span)| Row {
            id: format!("{}-{number}", id_text(&row.id)).into(),
            question: row.question.clone(),
            answer: Ok(span),
            other_answers: Vec::new(),
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Span;

    /// Returns ten articles of two passages, each with three rows that have the answers "a", "a"
    /// and "b".
    fn passages() -> Vec<Passage> {
        let row = |id: usize| Row {
            id: id.into(),
            question: "?".into(),
            answer: Ok(Span::new(0, 1)),
            other_answers: vec![Span::new(2, 3), Span::new(4, 5)],
        };
        let passage = |number: usize| Passage {
            article: Some((number / 2).to_string()),
            text: format!("a a b {number}"),
            rows: (3 * number..3 * number + 3).map(row).collect(),
        };
        (0..20).map(passage).collect()
    }

    fn ids(part: &[Passage]) -> Vec<u64> {
        part.iter().flat_map(|passage| &passage.rows).map(|row| row.id.as_u64().unwrap()).collect()
    }

    #[test]
    fn every_row_is_dealt_once_and_units_stay_whole() {
        for (unit, size) in [(Unit::Row, 1), (Unit::Passage, 3), (Unit::Article, 6)] {
            let [kept, held] = deal(passages(), unit, [9, 1], 0).map(|part| ids(&part));
            assert_eq!((kept.len(), held.len()), (54, 6));
            assert!(held.iter().all(|held| kept.iter().all(|kept| kept / size != held / size)));
        }
    }

    #[test]
    fn the_seed_decides() {
        let half = |seed| ids(&deal(passages(), Unit::Row, [1, 1], seed)[0]);
        assert_eq!(half(1), half(1));
        assert_ne!(half(1), half(2));
    }

    #[test]
    fn distinct_answers_become_rows() {
        let mut passage = passages().remove(0);
        spread_answers(&mut passage);
        let rows: Vec<_> =
            passage.rows.iter().map(|row| (id_text(&row.id), row.answer.unwrap().start)).collect();
        assert_eq!((rows.len(), &rows[..2]), (6, &[("0-1".into(), 0), ("0-2".into(), 4)][..]));
    }
}
