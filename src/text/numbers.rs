//! The English words for numbers.

/// Each cardinal stands at the index of its value.
#[rustfmt::skip]
pub const CARDINALS: [&str; 21] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty",
];

/// Each ordinal stands at the index of its value.
#[cfg(feature = "engine")]
#[rustfmt::skip]
pub const ORDINALS: [&str; 21] = [
    "zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
    "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth",
    "seventeenth", "eighteenth", "nineteenth", "twentieth",
];

#[cfg(feature = "engine")]
pub const TENS: [&str; 9] =
    ["ten", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// Writes one of the [`CARDINALS`] in digits: "12" for "twelve".
pub fn as_digits(folded: &str) -> Option<String> {
    CARDINALS.iter().position(|word| *word == folded).map(|value| value.to_string())
}

/// Tells whether a word names a value that can be bounded, as in "over half" or "before noon".
#[cfg(feature = "engine")]
pub fn is_number_word(folded: &str) -> bool {
    const SCALES: [&str; 6] = ["dozen", "hundred", "thousand", "million", "billion", "trillion"];
    const OTHERS: [&str; 7] =
        ["half", "quarter", "thirds", "quarters", "twice", "noon", "midnight"];
    // "First" is mostly an adverb or a role, and "second" a unit.
    let ordinals = &ORDINALS[3..];
    [&CARDINALS[..], &TENS, ordinals, &SCALES, &OTHERS].iter().any(|words| words.contains(&folded))
}

#[cfg(all(test, feature = "engine"))]
mod tests {
    use super::*;

    #[test]
    fn a_number_word_names_a_value() {
        assert_eq!(["twelve", "loam"].map(as_digits), [Some("12".into()), None]);
        assert_eq!(["zero", "ninety", "third", "million", "half"].map(is_number_word), [true; 5]);
        assert_eq!(["first", "second", "many"].map(is_number_word), [false; 3]);
    }
}
