//! How words are compared, and the closed classes of English.

use unicode_normalization::UnicodeNormalization;

use super::tokens::tokenize;

pub const WH_WORDS: [&str; 9] =
    ["what", "who", "whom", "whose", "when", "where", "which", "why", "how"];

pub const AUXILIARIES: [&str; 21] = [
    "is", "was", "did", "are", "does", "were", "do", "has", "can", "have", "had", "would", "will",
    "could", "should", "may", "might", "must", "be", "been", "being",
];

pub const PRONOUNS: [&str; 20] = [
    "he", "she", "it", "they", "him", "her", "them", "his", "its", "their", "this", "these",
    "those", "we", "us", "our", "i", "you", "your", "my",
];

const LINKING_WORDS: [&str; 63] = [
    "a", "an", "the", "that", "there", "and", "or", "but", "nor", "so", "as", "if", "than", "then",
    "not", "n't", "'s", "of", "in", "on", "at", "to", "by", "for", "from", "with", "without",
    "into", "onto", "over", "under", "about", "after", "before", "during", "between", "through",
    "since", "until", "while", "because", "although", "however", "also", "many", "much", "most",
    "some", "each", "every", "all", "both", "other", "such", "no", "up", "out", "off", "among",
    "against", "within", "only", "very",
];

/// Folds a word to the form in which words are looked up and compared: lower case, plain quotes, no
/// ligatures.
pub fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    straightened(word).chars().flat_map(char::to_lowercase).collect()
}

/// Folds a word as [`fold`] does, but keeps its capitals.
pub fn straightened(word: &str) -> String {
    let plain = |letter| match letter {
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '\u{2010}' => Some('-'),
        '\u{ad}' => None,
        other => Some(other),
    };
    // A lone accent decomposes into a space and a mark, and no word may hold a space.
    word.nfkc().filter_map(plain).filter(|letter| !letter.is_whitespace()).collect()
}

pub fn is_function_word(folded: &str) -> bool {
    [&WH_WORDS[..], &AUXILIARIES, &PRONOUNS, &LINKING_WORDS]
        .iter()
        .any(|class| class.contains(&folded))
}

/// Tells a word or a number from punctuation.
pub fn is_word(token: &str) -> bool {
    token.chars().any(char::is_alphanumeric)
}

pub fn is_content_word(folded: &str) -> bool {
    is_word(folded) && !is_function_word(folded)
}

pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

pub fn folded_words(text: &str) -> Vec<String> {
    tokenize(text).into_iter().map(|token| fold(token.of(text))).collect()
}

/// Returns the Snowball stem of a word. It joins derived words as well as inflected ones, so
/// "organ" and "organism" have one stem. [`is_same_word`] tells those apart.
#[cfg(feature = "engine")]
pub fn stem(folded: &str) -> std::borrow::Cow<'_, str> {
    use rust_stemmers::{Algorithm, Stemmer};
    // Snowball misses these plurals, whose singulars are short and end in an "s".
    let word = match folded {
        "gases" | "buses" | "lenses" => &folded[..folded.len() - "es".len()],
        _ => folded,
    };
    Stemmer::create(Algorithm::English).stem(word)
}

/// Returns the [`stem`] of each content word.
#[cfg(feature = "engine")]
pub fn stems(folded: &[String]) -> Vec<String> {
    folded.iter().filter(|word| is_content_word(word)).map(|word| stem(word).into()).collect()
}

/// Tells whether two folded words have one [`stem`] and differ only by a regular inflection.
#[cfg(feature = "engine")]
pub fn is_same_word(one: &str, other: &str) -> bool {
    const ENDINGS: [&str; 12] =
        ["", "s", "es", "e", "d", "ed", "ing", "y", "ie", "ies", "ied", "ying"];
    let pairs = one.chars().zip(other.chars());
    let shared: usize =
        pairs.take_while(|(left, right)| left == right).map(|(letter, _)| letter.len_utf8()).sum();
    let is_inflected = |word: &str| {
        let (start, ending) = word.split_at(shared);
        // "Stop" doubles its last letter before an ending.
        let undoubled = start.chars().next_back().and_then(|last| ending.strip_prefix(last));
        ENDINGS.contains(&ending) || matches!(undoubled, Some("ed" | "ing" | "es"))
    };
    one == other || (is_inflected(one) && is_inflected(other) && stem(one) == stem(other))
}

/// Cuts one common ending off a word. This serves the page, which has no room for Snowball, and the
/// features that fitted weights know in this form.
pub fn rough_stem(folded: &str) -> &str {
    let endings = ["ing", "ied", "ies", "ed", "es", "s", "e", "y"];
    endings
        .iter()
        .find_map(|ending| folded.strip_suffix(ending).filter(|stem| stem.len() >= 3))
        .unwrap_or(folded)
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(all(test, feature = "engine"))]
mod tests {
    use super::*;

    #[test]
    fn the_inflections_of_a_word_share_its_stem() {
        for [one, other] in [
            ["process", "processes"],
            ["virus", "viruses"],
            ["class", "classes"],
            ["gas", "gases"],
            ["use", "used"],
            ["stop", "stopped"],
            ["stops", "stopping"],
            ["carries", "carrying"],
            ["café", "cafés"],
        ] {
            assert_eq!(stem(one), stem(other));
            assert!(is_same_word(one, other) && is_same_word(other, one), "{one}");
        }
    }

    #[test]
    fn a_like_word_and_a_derived_word_are_other_words() {
        assert_ne!(stem("plane"), stem("plan"));
        assert_eq!(stem("organ"), stem("organism"));
        for [one, other] in [
            ["plane", "plan"],
            ["organ", "organism"],
            ["organs", "organization"],
            ["general", "generation"],
            ["é", "è"],
        ] {
            assert!(!is_same_word(one, other), "{one}");
        }
    }
}
