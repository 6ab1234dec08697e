//! When two phrases may name the same thing: by their form, or because the reading says so.
//!
//! These rules only keep a phrase from being offered as wrong, so they err towards finding a link.

use std::ops::Range;

use super::{Sentence, cues::Cues, people::TITLES};
use crate::text::{
    Reading,
    numbers::as_digits,
    words::{PRONOUNS, folded_words, is_capitalised, is_content_word},
};

/// In a sentence with one of these words, any two names may be one bearer's.
static NAMING: Cues = Cues::new(
    "name | names | nickname | nicknamed | pseudonym | alias | title | renamed | rechristened
    | née | aka | a.k.a. | known as | known to | known in | known today | also called
    | later called | now called | once called | then called | formerly | called himself
    | called herself | called him | called her | called it | crowned | dubbed | styled
    | reigned as | ruled as | wrote as | published as | remembered as | same person | same man
    | same woman | same city | present-day | modern-day",
);
/// Before a name, these words give it to the sentence's subject: "Saul became Paul".
static BECOMING: Cues =
    Cues::new("became | become | becomes | born | is | was | now | later | called | as | made");
/// These cues stand between two terms for one thing, or between a thing and its class.
static EQUATING: Cues = Cues::new(
    "( | , or | , a | , an | , the | = | : | is | are | was | were | called | termed | known as
    | referred to as | means | stands for | short for | i.e. | that is , | another name for
    | another word for | another term for | same as",
);
/// In "The gullet, as it is also known", the other term is in the sentence before.
static AFTERTHOUGHTS: Cues = Cues::new(
    ", as it is | , as it was | , as they are | , as they were | , as he was | , as she was",
);
static PADDING: Cues = Cues::new(
    "a | an | the | \" | ' | , | ( | which | who | is | are | was | were | also | often
    | sometimes | commonly | usually | simply | just | more | better | otherwise | or | called
    | known as | termed | another name for | same as",
);
/// School texts use the names on each line for one another without saying so.
const WELL_KNOWN: &str = "United States | America | USA | U.S. | US
Britain | Great Britain | United Kingdom | UK | England
Soviet Union | USSR | Russia
Netherlands | Holland
Persia | Iran
Constantinople | Istanbul | Byzantium
World War I | First World War | Great War
World War II | Second World War
Napoleon | Bonaparte
carbon dioxide | CO2
water | H2O
oxygen | O2
humans | people | human beings | mankind";
const IRREGULAR_PLURALS: &str = "men:man women:woman children:child people:person mice:mouse \
    lice:louse geese:goose teeth:tooth feet:foot oxen:ox dice:die genera:genus stomata:stoma \
    corpora:corpus ova:ovum axes:axis bases:base foci:focus loci:locus";
/// These endings mark a singular, a plural or a verb's form. The longest come first.
const ENDINGS: &str = "ices exes ixes uses ums ons ies ves ing ied ice use ix ex us um on ae as \
    is es ed ve fe a e f i s y";
/// A pronoun is followed back through this many sentences.
const ANTECEDENTS: usize = 3;
const MAX_RUN: usize = 5;

/// Returns a form that a word shares with its plural: "matrix" and "matrices" have one. The
/// Snowball stem cannot serve here. It misses Latin and Greek plurals, so "nuclei" would be offered
/// as wrong for "nucleus", and it would rule out "organism" as an option for "organ".
fn number_neutral(folded: &str) -> String {
    let irregular =
        IRREGULAR_PLURALS.split(' ').find_map(|pair| pair.strip_prefix(folded)?.strip_prefix(':'));
    let word = as_digits(folded).unwrap_or_else(|| irregular.unwrap_or(folded).replace('.', ""));
    let is_whole = |ending: &str| {
        (ending == "s" && word.ends_with("ss")) || word.starts_with(char::is_numeric)
    };
    let mut stems = ENDINGS
        .split(' ')
        .filter(|ending| !is_whole(ending))
        .filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() >= 3).unwrap_or(&word).into()
}

/// Returns the content of folded `words`, without singular or plural, and with small numbers as
/// digits.
pub fn meaning(words: &[impl AsRef<str>]) -> Vec<String> {
    let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
    // Folded, the numeral of "World War I" and the letter of "vitamin A" look like function words.
    let is_label = |at: usize| {
        (at > 0 && at + 1 == words.len() && matches!(words[at], "i" | "a")) || words == ["us"]
    };
    (0..words.len())
        .filter(|&at| is_content_word(words[at]) || is_label(at))
        .map(|at| number_neutral(words[at]))
        .collect()
}

/// Returns the [`meaning`] of what folded `words` say around `places`.
pub fn meaning_around(words: &[impl AsRef<str>], places: &Range<usize>) -> Vec<String> {
    [meaning(&words[..places.start]), meaning(&words[places.end..])].concat()
}

/// Returns the [`meaning`] of a phrase without a title or an initial before it: "President Lincoln"
/// is "Lincoln".
pub fn referent(words: &[impl AsRef<str>]) -> Vec<String> {
    let is_prefix = |word: &str| {
        TITLES.has(word.trim_end_matches('.'))
            || (word.len() == 2 && word.ends_with('.'))
            || word == "the"
    };
    let prefixes = words.iter().take_while(|word| is_prefix(word.as_ref())).count();
    Some(meaning(&words[prefixes..]))
        .filter(|rest| !rest.is_empty())
        .unwrap_or_else(|| meaning(words))
}

fn is_within(part: &[String], whole: &[String]) -> bool {
    !part.is_empty() && part.iter().all(|word| whole.contains(word))
}

/// Tells whether one [`referent`] may be a short form of the other, or a part of it.
pub fn may_be_same(one: &[String], other: &[String]) -> bool {
    let abbreviates = |short: &[String], long: &[String]| {
        let initials: String = long.iter().filter_map(|word| word.chars().next()).collect();
        long.len() > 1
            && (short.concat() == initials || short.concat() == number_neutral(&initials))
    };
    one.is_empty()
        || other.is_empty()
        || is_within(one, other)
        || is_within(other, one)
        || abbreviates(one, other)
        || abbreviates(other, one)
}

/// A group holds [`referent`]s that may mean one thing.
type Group = Vec<Vec<String>>;

/// Aliases are the phrases that a reading says are the same.
pub struct Aliases {
    /// Each group may be one bearer's names. An alias of an alias is one too.
    names: Vec<Group>,
    /// Each pair is a term and its gloss or its class. Two terms of one class still differ.
    terms: Vec<Group>,
}

impl Aliases {
    pub(super) fn new(reading: &Reading, sentences: &[Sentence]) -> Self {
        let well_known =
            |line: &str| line.split(" | ").map(|name| meaning(&folded_words(name))).collect();
        let mut aliases =
            Self { names: Vec::new(), terms: WELL_KNOWN.lines().map(well_known).collect() };
        for (index, sentence) in sentences.iter().enumerate() {
            let earlier = &sentences[index.saturating_sub(ANTECEDENTS)..index];
            aliases.names.extend(name_group(reading, sentence, earlier));
            aliases.terms.extend(
                (0..sentence.words.len())
                    .filter_map(|at| term_pair(&sentence.words, at, earlier.last())),
            );
        }
        aliases
    }

    /// Lists the other [`referent`]s that may mean what `phrase` does.
    pub fn of(&self, phrase: &[String]) -> Group {
        let linked = |groups: &[Group], phrase: &[String]| {
            let has_phrase = |group: &&Group| {
                group.iter().any(|it| is_within(it, phrase) || is_within(phrase, it))
            };
            Vec::from_iter(groups.iter().filter(has_phrase).flatten().cloned())
        };
        let mut names = linked(&self.names, phrase);
        names.sort();
        names.dedup();
        let further =
            Vec::from_iter(names.iter().take(MAX_RUN).flat_map(|name| linked(&self.names, name)));
        // A gloss that merely has the phrase's words, as "red blood cell" has "cell", is of
        // something else.
        let is_own = |pair: &&Group| {
            pair.iter().any(|it| {
                is_within(phrase, it) && (it.len() <= phrase.len() + 1 || it.starts_with(phrase))
            })
        };
        let glosses = self.terms.iter().filter(is_own).flatten().cloned();
        names.into_iter().chain(further).chain(glosses).collect()
    }
}

/// Finds the places of each run of capitalised words, with any "of" or "the" inside it.
pub(super) fn capitalised_runs(written: &[&str], folded: &[String]) -> Vec<Range<usize>> {
    let is_name = |at: usize| {
        written.get(at).is_some_and(|word| {
            is_capitalised(word)
                && (is_content_word(&folded[at])
                    || (at > 0 && *word == "I" && is_capitalised(written[at - 1])))
        })
    };
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..written.len()).filter(|&at| is_name(at)) {
        match runs.last_mut() {
            Some(run)
                if run.end == at
                    || (run.end + 1 == at && super::people::PARTICLES.has(written[run.end])) =>
            {
                run.end = at + 1
            }
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

/// Collects the names that a sentence may give to one bearer, who may be named in an `earlier` one.
fn name_group(reading: &Reading, sentence: &Sentence, earlier: &[Sentence]) -> Option<Group> {
    let runs = |sentence: &Sentence| {
        capitalised_runs(&reading.words(sentence.tokens.clone()), &sentence.words)
    };
    let words = &sentence.words;
    let mut own = runs(sentence);
    let cue = match NAMING.find(words) {
        Some(cue) => cue.start,
        None => {
            let given =
                own.iter().position(|run| BECOMING.ending_at(words, run.start).is_some())?;
            let cue = own[given].start;
            own = [own.first(), own[..given].last(), own.get(given)]
                .into_iter()
                .flatten()
                .cloned()
                .collect();
            cue
        }
    };
    let mut group = Vec::from_iter(own.iter().map(|run| referent(&words[run.clone()])));
    let leans_back = words[..cue].iter().any(|word| PRONOUNS.contains(&word.as_str()))
        || own.iter().all(|run| run.start >= cue);
    if leans_back {
        let first_names = |sentence: &Sentence| {
            Vec::from_iter(
                runs(sentence).into_iter().take(2).map(|run| referent(&sentence.words[run])),
            )
        };
        group.extend(earlier.iter().flat_map(first_names));
    }
    (!own.is_empty() && group.len() > 1).then_some(group)
}

/// Returns the two terms on either side of a cue at `at`.
fn term_pair(words: &[String], at: usize, earlier: Option<&Sentence>) -> Option<Group> {
    let is_afterthought = AFTERTHOUGHTS.at(words, at).is_some();
    let cue = if is_afterthought { at..at } else { EQUATING.at(words, at)? };
    let mut end = cue.start;
    while let Some(padding) = PADDING.ending_at(words, end) {
        end = padding.start;
    }
    let mut start = cue.end;
    while let Some(padding) = PADDING.at(words, start) {
        start = padding.end;
    }
    let content = |words: &[String]| {
        words.iter().take(MAX_RUN).take_while(|word| is_content_word(word)).count()
    };
    let length =
        words[..end].iter().rev().take(MAX_RUN).take_while(|word| is_content_word(word)).count();
    let earlier_subject = earlier.and_then(|earlier| {
        let first = earlier.words.iter().position(|word| is_content_word(word))?;
        Some(&earlier.words[first..first + content(&earlier.words[first..])])
    });
    let is_pronoun = end == 1 && PRONOUNS.contains(&words[0].as_str());
    let before = if is_pronoun { earlier_subject? } else { &words[end - length..end] };
    let after = if is_afterthought {
        earlier_subject?
    } else {
        &words[start..start + content(&words[start..])]
    };
    (!before.is_empty() && !after.is_empty()).then(|| vec![referent(before), referent(after)])
}

#[cfg(test)]
mod tests {
    use super::{super::Grounds, *};

    fn of(phrase: &str) -> Vec<String> {
        referent(&folded_words(phrase))
    }

    #[test]
    fn a_plural_a_title_and_an_abbreviation_name_the_same() {
        let is_same = |[one, other]: [&str; 2]| may_be_same(&of(one), &of(other));
        for pair in [
            ["twelve", "12"],
            ["Harbour Council", "HC"],
            ["the councils", "Harbour Council"],
            ["a Hermitian matrix", "Hermitian matrices"],
            ["nucleus", "nuclei"],
            ["bacterium", "bacteria"],
            ["virus", "viruses"],
            ["process", "processes"],
            ["leaf", "leaves"],
            ["mouse", "mice"],
            ["hypothesis", "hypotheses"],
            ["President Lincoln", "Abraham Lincoln"],
            ["United Nations", "the U.N."],
        ] {
            assert!(is_same(pair), "{pair:?}");
        }
        for pair in [
            ["twelve", "7"],
            ["Harbour Council", "Mill Board"],
            ["mitosis", "meiosis"],
            ["organ", "organism"],
            ["World War I", "World War II"],
            ["1850s", "1860s"],
        ] {
            assert!(!is_same(pair), "{pair:?}");
        }
    }

    #[test]
    fn the_reading_links_a_name_to_its_aliases_and_to_no_one_else() {
        let are_linked = |text: &str, one: &str, other: &str| {
            let aliases = Grounds::new(&Reading::new(text.into())).aliases;
            let is_linked = |one, other| {
                aliases.of(&of(one)).iter().any(|alias| may_be_same(alias, &of(other)))
            };
            [is_linked(one, other), is_linked(other, one)]
        };
        let twain = "Samuel Clemens grew up in Missouri. He took the pen name Mark Twain. William \
            Howells edited a magazine.";
        for (text, one, other) in [
            (twain, "Samuel Clemens", "Mark Twain"),
            ("Octavian later took the name Augustus.", "Octavian", "Augustus"),
            ("In 1924 Petrograd was renamed Leningrad.", "Petrograd", "Leningrad"),
            ("Temujin became Genghis Khan in 1206.", "Temujin", "Genghis Khan"),
            ("Table salt, or sodium chloride, melts late.", "table salt", "sodium chloride"),
            ("Red blood cells are also called erythrocytes.", "red blood cells", "an erythrocyte"),
            ("The windpipe (trachea) leads to the lungs.", "the trachea", "the windpipe"),
            ("Nothing is said here.", "the Soviet Union", "the USSR"),
        ] {
            assert_eq!(are_linked(text, one, other), [true; 2], "{text}");
        }
        assert_eq!(are_linked(twain, "Mark Twain", "William Howells"), [false; 2]);
        assert_eq!(
            are_linked("Copper is a metal. Silver is a metal.", "copper", "silver"),
            [false; 2]
        );
    }
}
