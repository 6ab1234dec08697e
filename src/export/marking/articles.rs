//! This module tells the article of "A catalyst" from the letter of "A major".

/// After a capital "A", these name a note, a blood group or a class, unless other words follow.
const LETTERED: [&str; 25] = [
    "major", "minor", "flat", "sharp", "natural", "scale", "chord", "key", "string", "positive",
    "negative", "plus", "minus", "blood", "type", "group", "antigen", "antigens", "allele", "band",
    "site", "horizon", "level", "levels", "grade",
];
/// No article stands before these.
const CONNECTIVES: [&str; 7] = ["and", "or", "to", "is", "of", "in", "only"];

/// Returns the rest of `answer`, if it starts with an article. `sentence` is the one that it is
/// from, or empty.
pub fn without_article<'a>(answer: &'a str, sentence: &str) -> Option<&'a str> {
    let (first, rest) = answer.split_once(' ')?;
    let is_article = match first {
        "a" => can_follow_article(rest),
        "A" => can_follow_article(rest) && !is_letter(rest, sentence),
        _ => first.eq_ignore_ascii_case("the") || first.eq_ignore_ascii_case("an"),
    };
    is_article.then_some(rest.trim_start())
}

fn can_follow_article(rest: &str) -> bool {
    let next = rest.split(' ').next().unwrap_or_default();
    let is_word = next.chars().take_while(|letter| letter.is_alphanumeric()).count() > 1;
    (is_word || next.starts_with(|first: char| first.is_ascii_digit()))
        && !CONNECTIVES.contains(&next)
}

/// Returns whether the capital "A" before `rest` is a letter.
fn is_letter(rest: &str, sentence: &str) -> bool {
    // Inside a sentence, an article has a capital only where it starts a title.
    let before = sentence.split_once(&format!(" A {rest}")).map(|(before, _)| before);
    let is_inside = before
        .is_some_and(|before| before.ends_with(|last: char| last.is_alphanumeric() || last == ','));
    if is_inside && rest.starts_with(char::is_lowercase) {
        return true;
    }
    let mut words =
        rest.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_lettered = words.all(|word| LETTERED.contains(&word.to_lowercase().as_str()));
    is_lettered && !sentence.contains(&format!(" a {rest}"))
}
