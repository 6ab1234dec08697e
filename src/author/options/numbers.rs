//! Wrong values for an answer's number.
//!
//! A wrong number must look as if it came from the same reading, so it keeps the answer's form: its
//! roundness, its commas and decimals, its digits or words. Students learn that the middle option
//! is the right one, so a hash of the answer decides how many lie below it.

use crate::{
    author::grounds::bounds::Bound,
    quiz::versions::hash,
    text::{
        numbers::{CARDINALS, ORDINALS, TENS, as_digits},
        words::fold,
    },
};

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
];
const DAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Respells the small number that opens `answer`, in digits or in words.
pub fn other_spelling(answer: &str) -> Option<String> {
    let (first, rest) = answer.split_at(answer.find(' ').unwrap_or(answer.len()));
    let in_words = || CARDINALS.get(first.parse::<usize>().ok()?).map(|word| word.to_string());
    as_digits(&fold(first)).or_else(in_words).map(|other| other + rest)
}

pub fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse::<u16>().is_ok_and(|year| (1000..2200).contains(&year))
}

/// Writes `answer` with near values for its year or first number.
pub fn near(answer: &str) -> Vec<String> {
    varied(answer, |word| steps(answer).filter_map(|step| moved(word, step, answer)).collect())
}

/// Writes `answer` with far values, for a rough number that any near one would fit as well.
pub fn far(answer: &str) -> Vec<String> {
    varied(answer, |word| steps(answer).filter_map(|step| scaled(word, step, answer)).collect())
}

/// Lists values that make a statement of `answer` false. A smaller count would not: whoever has
/// three also has two.
pub fn contradicting(answer: &str, bound: Bound) -> Vec<String> {
    let is_dated = words(answer).any(is_year);
    match bound {
        Bound::Exact if is_dated => near(answer),
        Bound::Exact => {
            varied(answer, |word| (1..=2).filter_map(|step| moved(word, step, answer)).collect())
        }
        Bound::Approximate => far(answer),
        Bound::OneSided | Bound::Range => Vec::new(),
    }
}

/// Yields steps away from the true value. The first three leave it in any of the four positions.
fn steps(answer: &str) -> impl Iterator<Item = i64> {
    let below = hash(answer.bytes()) as i64 & 3;
    (-below..=3 - below)
        .chain([4 - below, -below - 1, 5 - below, 6 - below])
        .filter(|step| *step != 0)
}

fn words(answer: &str) -> impl Iterator<Item = &str> {
    let words = answer.split(|letter: char| !letter.is_alphanumeric() && !".,⁻".contains(letter));
    words.map(|word| word.trim_matches([',', '.']))
}

/// Writes `answer` with each of the `others` of its year, or of its first word that has any.
fn varied(answer: &str, others: impl Fn(&str) -> Vec<String>) -> Vec<String> {
    let mut words = Vec::from_iter(words(answer));
    words.sort_by_key(|word| !is_year(word));
    let changed = |word: &str| {
        let at = word.as_ptr() as usize - answer.as_ptr() as usize;
        let placed =
            |other: &String| format!("{}{other}{}", &answer[..at], &answer[at + word.len()..]);
        Vec::from_iter(others(word).iter().map(placed))
    };
    words.into_iter().map(changed).find(|others| !others.is_empty()).unwrap_or_default()
}

/// Adds `steps` to the size of the exponent in a power such as 10⁻⁷.
fn power(word: &str, steps: i64) -> Option<String> {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let base = word.trim_end_matches(RAISED);
    let digit =
        |letter: char| RAISED.iter().position(|raised| *raised == letter).map(|at| at as i64);
    let exponent =
        word[base.len()..].chars().filter_map(digit).take(4).reduce(|all, next| 10 * all + next)?
            + steps;
    let raised = exponent
        .to_string()
        .bytes()
        .filter(u8::is_ascii_digit)
        .map(|it| RAISED[usize::from(it - b'0')])
        .collect::<String>();
    (exponent >= 2 && base.starts_with(|first: char| first.is_ascii_digit()))
        .then(|| format!("{base}{raised}"))
}

/// Makes a number at least twice as large or as small, or moves a year by some centuries.
fn scaled(word: &str, steps: i64, answer: &str) -> Option<String> {
    const FACTORS: [i64; 6] = [2, 3, 5, 10, 20, 50];
    const LAST_YEAR: i64 = 2020;
    let factor = FACTORS[steps.unsigned_abs() as usize - 1];
    let scale = |value: i64| if steps > 0 { value * factor } else { value / factor };
    if let Some(place) = CARDINALS.iter().position(|other| other.eq_ignore_ascii_case(word)) {
        let other = scale(place as i64) as usize;
        return CARDINALS.get(other).filter(|_| other >= 2).map(|word| word.to_string());
    }
    let year = word.strip_suffix('s').unwrap_or(word);
    let after = answer.split_once(word).map_or("", |(_, after)| after);
    if is_year(year) && !after.contains(char::is_lowercase) {
        let other = year.parse::<i64>().ok()? + 100 * steps;
        return (other <= LAST_YEAR).then(|| format!("{other}{}", &word[year.len()..]));
    }
    power(word, steps).or_else(|| {
        let other = scale(digits(word)?);
        // A rough number stays as round as it was.
        let figures =
            word.trim_matches(['0', ',', '.']).matches(char::is_numeric).count().max(2) as u32;
        let unit = 10i64.pow((other.max(1).ilog10() + 1).saturating_sub(figures));
        written_like(word, (other + unit / 2) / unit * unit, answer)
    })
}

/// Reads a number's digits as an integer, without its point.
fn digits(word: &str) -> Option<i64> {
    word.replace([',', '.'], "").parse().ok().filter(|_| word.len() < 15)
}

/// Moves a number, a month or a weekday by `steps` of a size that suits it.
fn moved(word: &str, steps: i64, answer: &str) -> Option<String> {
    let along = |series: &[&str], least: usize| {
        let place = series.iter().position(|other| other.eq_ignore_ascii_case(word))?;
        let place = place.checked_add_signed(steps as isize).filter(|&place| place >= least)?;
        series.get(place).map(|other| other.to_string())
    };
    if !word.starts_with(|first: char| first.is_ascii_digit()) {
        // "Zero" and "one" would not agree with a plural noun.
        return along(&CARDINALS, 2)
            .or_else(|| along(&TENS, 0))
            .or_else(|| along(&ORDINALS, 1))
            .or_else(|| along(&MONTHS, 0))
            .or_else(|| along(&DAYS, 0));
    }
    if let Some(decade) = word.strip_suffix('s').filter(|decade| is_year(decade)) {
        return Some(format!(
            "{}s",
            decade.parse::<i64>().ok()? + steps * if decade.ends_with("00") { 100 } else { 10 }
        ));
    }
    let Some(digits) = digits(word) else { return power(word, steps) };
    if is_year(word) {
        // Into the past, a recent year stays plausible.
        let years = if digits > 2000 { -2 * steps.abs() - i64::from(steps > 0) } else { steps * 4 };
        return Some((digits + years).to_string());
    }
    let round = std::iter::successors(Some(1), |unit| Some(unit * 10))
        .take_while(|unit| *unit <= digits && digits % unit == 0)
        .last()?;
    written_like(word, digits + steps * round * (digits / round / 6).max(1), answer)
}

/// Writes the [`digits`] `other` with the commas and the point of `word`. A share stays below the
/// whole.
fn written_like(word: &str, other: i64, answer: &str) -> Option<String> {
    let decimals = word.rsplit_once('.').map_or(0, |(_, decimals)| decimals.len());
    let is_share = answer.contains('%') || answer.contains("percent");
    let whole = 10i64.pow(decimals as u32);
    let reaches_whole = is_share && digits(word)? <= 100 * whole && other >= 100 * whole;
    if other < 2 || reaches_whole {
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
        for answer in
            ["1604", "May 4, 1822", "the 1850s", "$4,250.50", "62 metres", "5.5 kg", "500,000"]
        {
            let near = near(answer);
            assert!(
                near[..3].iter().all(|other| shape(other) == shape(answer) && other != answer),
                "{near:?}"
            );
        }
        let [seats, shares] = ["twelve seats", "95%"].map(near);
        assert!(seats.len() >= 3 && shares.len() >= 3);
        assert!(seats.iter().all(|it| as_digits(it.strip_suffix(" seats").unwrap()).is_some()));
        assert!(shares.iter().all(|other| other.len() == 3));
        assert!(near("loam").is_empty() && near("0").is_empty());
    }

    #[test]
    fn a_rough_number_is_contradicted_only_from_afar_and_a_bounded_one_never() {
        let value = |text: &String| {
            text.replace(|letter: char| !letter.is_ascii_digit(), "").parse::<i64>().unwrap()
        };
        for (answer, own) in
            [("about 6,400 km", 6400), ("roughly 30%", 30), ("some 1500 people", 1500)]
        {
            let others = contradicting(answer, Bound::Approximate);
            let is_far = |other: &String| value(other) * 10 >= own * 19 || value(other) * 2 <= own;
            assert!(others.len() >= 2 && others.iter().all(is_far), "{others:?}");
        }
        let years = far("around 1604");
        assert!(years.len() >= 3 && years.iter().all(|year| value(year) % 100 == 4), "{years:?}");
        assert_eq!(contradicting("three moons", Bound::Exact), ["four moons", "five moons"]);
        assert_eq!(contradicting("10⁻⁷ metres", Bound::Exact), ["10⁻⁸ metres", "10⁻⁹ metres"]);
        assert!(contradicting("more than 5,000", Bound::OneSided).is_empty());
    }

    #[test]
    fn a_small_number_has_two_spellings() {
        assert_eq!(
            ["Twelve seats", "7", "62"].map(other_spelling),
            [Some("12 seats".into()), Some("seven".into()), None]
        );
    }
}
