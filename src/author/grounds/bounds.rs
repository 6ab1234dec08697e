//! Numbers with their bounds.
//!
//! "More than 5,000" does not say that the value is 5,000, nor that it is not 6,000. So a key or a
//! question must keep the qualifier, and no other number can be called wrong.

use std::ops::Range;

use super::cues::Cues;
use crate::text::{numbers::is_number_word, words::is_function_word};

/// These symbols stand before a number, and are part of it.
static SIGNS: Cues = Cues::new("$ | £ | € | ¥ | ₹ | − | ±");
/// These symbols follow a number, and are part of it.
static SYMBOLS: Cues = Cues::new("% | ° | ° c | ° f");
static MULTIPLIERS: Cues = Cues::new("× | x | · | * | ^ | ^ - | ^ − | ⁄ | /");
/// These cues may stand between a qualifier and its number, as in "before the late 1800s".
static FILLERS: Cues = Cues::new(
    "the | a | an | early | late | mid | year | age | age of | ad | a.d. | end of | start of
    | middle of | minus | - | january | february | march | april | may | june | july | august
    | september | october | november | december",
);
static ROUGH: Cues = Cues::new(
    "about | around | approximately | approx. | approx . | roughly | nearly | almost | some
    | circa | c. | c . | ca. | ~ | ≈ | estimated | an estimated | close to | near | perhaps
    | on the order of",
);
static ONE_SIDED: Cues = Cues::new(
    "over | well over | just over | above | beyond | past | at least | upwards of | upward of
    | in excess of | a minimum of | under | well under | just under | below | up to | at most
    | within | a maximum of | as many as | as much as | as few as | as little as | as high as
    | as low as | as long as | as large as | as far as | as early as | as late as | as old as
    | before | prior to | after | since | until | till | not until | > | < | ≥ | ≤",
);
/// These cues bound a number, but belong in the question and not in the key.
static BOUNDING_VERBS: Cues = Cues::new(
    "exceed | exceeds | exceeded | exceeding | surpass | surpasses | surpassed | topped | tops
    | passed",
);
static OPEN_ENDS: Cues = Cues::new(
    "or more | or less | or fewer | or older | or younger | or higher | or lower | or greater
    | or longer | or later | or earlier | or above | or below | or over | or under | and over
    | and above | and older | and under | and up | onward | onwards | plus | + | at most
    | at least",
);
static RANGE_LINKS: Cues = Cues::new("to | or | through | - | – | —");
/// A unit has at most this many tokens, as "° C" does.
const MAX_UNIT_TOKENS: usize = 2;

/// A bound is what a sentence says of a value, given its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Exact,
    /// The value is near the number, as in "about 5,000".
    Approximate,
    /// The value is on one side of the number, as in "more than 5,000" and "before 1940".
    OneSided,
    /// The value is between two numbers, as in "from 1939 to 1945".
    Range,
}

/// A quantity is a number in a sentence, with its bound. Its ranges count the sentence's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub bound: Bound,
    /// These tokens are the number, or both ends of a range.
    pub number: Range<usize>,
    /// These tokens bound the number. There are none for an exact number or a bare range.
    pub qualifier: Range<usize>,
    /// A key must have all these tokens if it has any of the number.
    pub whole: Range<usize>,
}

impl Quantity {
    /// Tells whether the sentence leaves the value open, so that other numbers may be as true.
    pub fn is_open(&self) -> bool {
        matches!(self.bound, Bound::OneSided | Bound::Range)
    }

    pub fn touches(&self, places: &Range<usize>) -> bool {
        self.number.start < places.end && places.start < self.number.end
    }
}

pub fn is_number(folded: &str) -> bool {
    folded.trim_start_matches("mid-").starts_with(char::is_numeric)
        || folded.split('-').next().is_some_and(is_number_word)
}

/// Finds the numbers of a sentence's folded `words`, in order.
pub fn quantities(words: &[impl AsRef<str>]) -> Vec<Quantity> {
    let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
    let mut found: Vec<Quantity> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        match numeral(&words, at) {
            Some(number) => {
                let quantity = qualified(&words, number);
                at = quantity.whole.end;
                found.push(quantity);
            }
            None => at += 1,
        }
    }
    found
}

/// Grows `places` so that they cut no number and drop no qualifier.
pub fn widened(words: &[impl AsRef<str>], places: Range<usize>) -> Range<usize> {
    let touched = quantities(words).into_iter().filter(|quantity| quantity.touches(&places));
    touched.fold(places.clone(), |all, quantity| {
        all.start.min(quantity.whole.start)..all.end.max(quantity.whole.end)
    })
}

/// Reads the number that starts at `start`, with its sign, its powers and its "million".
fn numeral(words: &[&str], start: usize) -> Option<Range<usize>> {
    let is_number_at = |at: usize| words.get(at).is_some_and(|word| is_number(word));
    let mut end = SIGNS.at(words, start).map_or(start, |sign| sign.end);
    // A hyphen is a minus in "falls to -40", but not in "Tarn - 40".
    if matches!(words.get(start), Some(&("-" | "–")))
        && (start == 0 || is_function_word(words[start - 1]))
    {
        end += 1;
    }
    if !is_number_at(end) {
        return None;
    }
    while is_number_at(end) {
        end += 1;
        end = MULTIPLIERS
            .at(words, end)
            .map(|link| link.end)
            .filter(|&next| is_number_at(next))
            .unwrap_or(end);
    }
    Some(start..SYMBOLS.at(words, end).map_or(end, |symbol| symbol.end))
}

/// Finds the bound of `number` in the words around it. A range wins over a one-sided bound, and
/// that over an approximation.
fn qualified(words: &[&str], number: Range<usize>) -> Quantity {
    let mut edge = number.start;
    let mut rough = None;
    loop {
        if let Some(cue) = ROUGH.ending_at(words, edge) {
            edge = cue.start;
            rough = Some(cue);
        } else if let Some(filler) = FILLERS.ending_at(words, edge) {
            edge = filler.start;
        } else {
            break;
        }
    }
    let before = edge.checked_sub(1).map_or("", |at| words[at]);
    let with = |bound, qualifier: Range<usize>, number: Range<usize>| Quantity {
        bound,
        whole: qualifier.start.min(number.start)..qualifier.end.max(number.end),
        number,
        qualifier,
    };
    if let Some(end) = range_end(words, &number, before) {
        let opens = matches!(before, "between" | "from");
        let qualifier =
            if opens { edge - 1..edge } else { rough.unwrap_or(number.start..number.start) };
        return with(Bound::Range, qualifier, number.start..end);
    }
    let is_deadline = before == "by" && is_date(words, &number);
    let one_sided = comparison(words, edge)
        .or(ONE_SIDED.ending_at(words, edge))
        .or(is_deadline.then(|| edge - 1..edge));
    if let Some(qualifier) = one_sided.or_else(|| after_unit(words, number.end, &OPEN_ENDS)) {
        return with(Bound::OneSided, qualifier, number);
    }
    if let Some(qualifier) = BOUNDING_VERBS.ending_at(words, edge) {
        return Quantity { bound: Bound::OneSided, whole: number.clone(), number, qualifier };
    }
    if words[number.end - 1].ends_with("-plus") {
        return with(Bound::OneSided, number.clone(), number);
    }
    static OR_SO: Cues = Cues::new("or so");
    match rough.or_else(|| after_unit(words, number.end, &OR_SO)) {
        Some(qualifier) => with(Bound::Approximate, qualifier, number),
        None => with(Bound::Exact, number.start..number.start, number),
    }
}

/// Finds a "more than", "no fewer than" or "taller than" just before `end`.
fn comparison(words: &[&str], end: usize) -> Option<Range<usize>> {
    let start = end.checked_sub(2).filter(|_| words[end - 1] == "than")?;
    let is_comparative = matches!(words[start], "more" | "less") || words[start].ends_with("er");
    let is_denied = start > 0 && matches!(words[start - 1], "no" | "not");
    (is_comparative && !matches!(words[start], "rather" | "other"))
        .then(|| start - usize::from(is_denied)..end)
}

fn is_date(words: &[&str], number: &Range<usize>) -> bool {
    let digits = words[number.clone()]
        .iter()
        .map(|word| word.trim_start_matches("mid-").trim_end_matches('s'));
    let era = words.get(number.end).copied().unwrap_or("").replace('.', "");
    digits.into_iter().any(|word| word.len() == 4 && word.parse::<u16>().is_ok())
        || matches!(era.as_str(), "bc" | "bce" | "ad" | "ce" | "century")
}

/// Finds one of `cues` straight after a number that ends at `end`, or after its unit.
fn after_unit(words: &[&str], end: usize, cues: &Cues) -> Option<Range<usize>> {
    let is_unit = |at: usize| {
        at == end || !matches!(words[at - 1], "," | "." | ";" | "(" | ")" | "and" | "or")
    };
    let starts = (end..words.len().min(end + MAX_UNIT_TOKENS + 1)).take_while(|&at| is_unit(at));
    // In "2 + 3" and "5 plus 3", the sign adds.
    let is_sum = |cue: &Range<usize>| {
        cue.len() == 1 && (cue.start > end || numeral(words, cue.end).is_some())
    };
    starts.filter_map(|start| cues.at(words, start)).find(|cue| !is_sum(cue))
}

/// Finds where a range ends, if `number` is its first value. `before` is the word that leads up to
/// it.
fn range_end(words: &[&str], number: &Range<usize>, before: &str) -> Option<usize> {
    static AND: Cues = Cues::new("and");
    static TO: Cues = Cues::new("to | until | through | – | -");
    let is_hyphenated =
        |word: &&str| word.split_once('-').is_some_and(|(_, to)| to.starts_with(char::is_numeric));
    if words[number.clone()]
        .iter()
        .any(|word| word.starts_with(char::is_numeric) && is_hyphenated(word))
    {
        return Some(number.end);
    }
    let link = match before {
        "between" => after_link(words, number.end, &AND),
        "from" => after_link(words, number.end, &TO),
        _ => RANGE_LINKS.at(words, number.end).map(|link| link.end),
    }?;
    let mut start = link;
    while let Some(filler) =
        FILLERS.at(words, start).or(ROUGH.at(words, start)).or(ONE_SIDED.at(words, start))
    {
        start = filler.end;
    }
    Some(numeral(words, start)?.end)
}

fn after_link(words: &[&str], end: usize, links: &Cues) -> Option<usize> {
    (end..=end + MAX_UNIT_TOKENS + 1).find_map(|start| links.at(words, start)).map(|link| link.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words::folded_words;

    fn first(text: &str) -> (Bound, String) {
        let words = folded_words(text);
        let quantity = quantities(&words).remove(0);
        (quantity.bound, words[quantity.whole].join(" "))
    }

    #[test]
    fn each_number_has_its_bound_and_all_of_its_words() {
        use Bound::*;
        let cases = [
            ("It is 62 metres deep", Exact, "62"),
            ("It rose by 20% in May", Exact, "20 %"),
            ("It falls to -40 at night", Exact, "- 40"),
            ("It cost $3.5 million then", Exact, "$ 3.5 million"),
            ("Light covers 3 × 10⁸ metres", Exact, "3 × 108"),
            ("It is about 10⁻⁷ metres wide", Approximate, "about 10−7"),
            ("It takes ten days or so", Approximate, "ten days or so"),
            ("It is more than 5,000 metres high", OneSided, "more than 5,000"),
            ("No fewer than forty came", OneSided, "no fewer than forty"),
            ("It is taller than 9 metres", OneSided, "taller than 9"),
            ("It was built before about 2000 BC", OneSided, "before about 2000"),
            ("It has grown since the late 1800s", OneSided, "since the late 1800s"),
            ("By 1900 it was gone", OneSided, "by 1900"),
            ("Voters are 18 years or older", OneSided, "18 years or older"),
            ("It holds up to $500", OneSided, "up to $ 500"),
            ("It has 90-plus rooms", OneSided, "90-plus"),
            ("The toll exceeded 300", OneSided, "300"),
            ("It lasts 19-22 days", Range, "19-22"),
            ("It ran from 1939 to 1945", Range, "from 1939 to 1945"),
            ("It lies between 200 km and 300 km away", Range, "between 200 km and 300"),
            ("They lay three or four eggs", Range, "three or four"),
        ];
        for (text, bound, whole) in cases {
            assert_eq!(first(text), (bound, whole.into()), "{text}");
        }
    }

    #[test]
    fn a_key_grows_to_its_qualifier_and_no_further() {
        let words = folded_words("In 1604 it ended after 1940 in Tarn");
        assert_eq!([5..6, 1..2, 7..8].map(|places| widened(&words, places)), [4..6, 1..2, 7..8]);
    }
}
