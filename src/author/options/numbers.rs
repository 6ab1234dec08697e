//! Numbers near an answer's own.

use crate::{quiz::versions::hash, text::words::fold};

const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen twenty";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const TENS: &str = "ten twenty thirty forty fifty sixty seventy eighty ninety";
const MONTHS: &str = "January February March April May June July August September October November December";
const DAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";

/// "12" for "twelve".
pub fn as_digits(folded: &str) -> Option<String> {
    NUMBER_WORDS.split(' ').position(|word| word == folded).map(|number| number.to_string())
}

/// `answer` with its one small number in digits, or in words.
pub fn other_spelling(answer: &str) -> Option<String> {
    let (first, rest) = answer.split_at(answer.find(' ').unwrap_or(answer.len()));
    let in_words = || NUMBER_WORDS.split(' ').nth(first.parse().ok()?).map(String::from);
    as_digits(&fold(first)).or_else(in_words).map(|other| other + rest)
}

pub fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse::<u16>().is_ok_and(|year| (1000..2200).contains(&year))
}

/// `answer` with other values for its year or first number. Where the true one stands among them is a toss.
pub fn near(answer: &str) -> Vec<String> {
    let words = Vec::from_iter(answer.split(|letter: char| !letter.is_alphanumeric() && !".,".contains(letter)));
    let mut words = Vec::from_iter(words.into_iter().map(|word| word.trim_matches([',', '.'])));
    words.sort_by_key(|word| !is_year(word));
    let below = hash(answer.bytes()) as i64 & 3;
    let steps = || (-below..=3 - below).chain([4 - below, -below - 1, 5 - below, 6 - below]).filter(|step| *step != 0);
    let changed = |word: &str| {
        let at = word.as_ptr() as usize - answer.as_ptr() as usize;
        let others = steps().filter_map(|step| moved(word, step, answer));
        Some(Vec::from_iter(others.map(|other| format!("{}{other}{}", &answer[..at], &answer[at + word.len()..]))))
    };
    words.into_iter().filter_map(changed).find(|others| !others.is_empty()).unwrap_or_default()
}

fn moved(word: &str, steps: i64, answer: &str) -> Option<String> {
    let along = |series: &str, least: i64| {
        let place = series.split(' ').position(|other| other.eq_ignore_ascii_case(word))? as i64 + steps;
        series.split(' ').nth(usize::try_from(place).ok().filter(|_| place >= least)?).map(String::from)
    };
    if !word.starts_with(|first: char| first.is_ascii_digit()) {
        return [(NUMBER_WORDS, 2), (TENS, 0), (ORDINALS, 1), (MONTHS, 0), (DAYS, 0)]
            .into_iter()
            .find_map(|(series, least)| along(series, least));
    }
    if let Some(decade) = word.strip_suffix('s').filter(|decade| is_year(decade)) {
        return Some(format!(
            "{}s",
            decade.parse::<i64>().ok()? + steps * if decade.ends_with("00") { 100 } else { 10 }
        ));
    }
    let digits: i64 = word.replace([',', '.'], "").parse().ok().filter(|_| word.len() < 15)?;
    if is_year(word) {
        // Into the past, a recent year stays plausible.
        return Some(
            (digits + if digits > 2000 { -2 * steps.abs() - i64::from(steps > 0) } else { steps * 4 }).to_string(),
        );
    }
    let round = std::iter::successors(Some(1), |unit| Some(unit * 10))
        .take_while(|unit| *unit <= digits && digits % unit == 0)
        .last()?;
    let other = digits + steps * round * (digits / round / 6).max(1);
    let decimals = word.rsplit_once('.').map_or(0, |(_, decimals)| decimals.len());
    let is_share = answer.contains('%') || answer.contains("percent");
    let whole = 10i64.pow(decimals as u32);
    if other < 2 || is_share && digits <= 100 * whole && other >= 100 * whole {
        return None;
    }
    let mut text = (other / whole).to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3).filter(|_| word.contains(',')) {
        text.insert(at, ',');
    }
    Some(if decimals == 0 { text } else { format!("{text}.{:0decimals$}", other % whole) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_numbers_are_written_like_the_answer_and_differ_from_it() {
        let shape = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "9");
        for answer in ["1604", "May 4, 1822", "the 1850s", "$4,250.50", "62 metres", "5.5 kg", "500,000"] {
            let near = near(answer);
            assert!(near[..3].iter().all(|other| shape(other) == shape(answer) && other != answer), "{near:?}");
        }
        assert!(near("twelve seats").iter().all(|other| as_digits(other.strip_suffix(" seats").unwrap()).is_some()));
        assert!(near("95%").iter().all(|other| other.len() == 3));
        assert!(near("loam").is_empty() && near("0").is_empty());
    }

    #[test]
    fn a_small_number_has_two_spellings() {
        assert_eq!(
            ["Twelve seats", "7", "62"].map(other_spelling),
            [Some("12 seats".into()), Some("seven".into()), None]
        );
    }
}
