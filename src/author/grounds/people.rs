//! People's names: which short form means one person in this reading, and which descriptions may be
//! of one person.
//!
//! "Roosevelt" is a right answer for "Theodore Roosevelt" only if the reading has no other
//! Roosevelt. So every capitalised run with the short form is collected, and the form counts only
//! if each of them could be this person's name.

use std::ops::Range;

use super::{
    Grounds,
    cues::Cues,
    names::{capitalised_runs, meaning},
};
use crate::{
    models::vocabulary::Vocabulary,
    text::{Reading, words::fold},
};

pub static TITLES: Cues = Cues::new(
    "mr | mrs | ms | miss | dr | doctor | professor | sir | dame | lord | lady | saint | st | king
    | queen | prince | princess | emperor | empress | tsar | czar | pope | president | chairman
    | premier | prime | minister | chancellor | governor | senator | congressman | representative
    | secretary | judge | justice | chief | general | admiral | captain | colonel | major
    | reverend | rev | father | mother | uncle | aunt | madame | mahatma",
);
pub static PARTICLES: Cues =
    Cues::new("of | the | van | von | de | da | di | del | der | la | le | du | bin | ibn | al");
static SUFFIXES: Cues = Cues::new("jr | jr. | sr | sr. | khan | pasha");
static WIVES: Cues = Cues::new("mrs | lady | madame | miss");
/// Names that open with one of these words have the family name first.
static FAMILY_FIRST: Cues = Cues::new(
    "mao | deng | zhou | zhang | zhao | zheng | zhu | xi | chiang | jiang | liu | wang | chen
    | huang | qin | hu | wu | yang | yuan | cao | cai | lu | xu | guo | tokugawa | oda | toyotomi
    | minamoto | fujiwara | ashikaga | matsuo | nguyen | ngo",
);
/// These are also Western given names, so the rest of the name decides.
static MAYBE_FAMILY_FIRST: Cues =
    Cues::new("kim | lee | li | sun | ho | park | ban | moon | lin | han | yi | ma");
static MEN: Cues = Cues::new(
    "man | boy | lad | youth | fellow | father | son | brother | husband | uncle | grandfather
    | king | prince | emperor | lord | master | gentleman | monk | knight | nephew | bridegroom",
);
static WOMEN: Cues = Cues::new(
    "woman | girl | lass | maiden | maid | mother | daughter | sister | wife | aunt | grandmother
    | queen | princess | empress | lady | mistress | widow | witch | stepmother | niece | bride",
);
/// These nouns say so little of who is meant that they may describe anyone else in the reading.
pub static GENERAL_WORDS: Cues = Cues::new(
    "man | boy | lad | youth | fellow | woman | girl | lass | maiden | maid | lady | gentleman
    | child | person | father | son | brother | husband | uncle | mother | daughter | sister
    | wife | widow | bride | bridegroom | friend | stranger | stepmother | step-mother
    | stepfather | stepdaughter | guest | master | mistress | servant | hero | leader | ruler
    | author | writer | creature | beast | animal",
);

/// A person is a phrase that stands for one human being or character.
pub struct Person<'a> {
    /// The phrase's head word is folded.
    pub head: &'a str,
    pub is_name: bool,
}

impl Person<'_> {
    /// Tells whether "the girl" may be "the princess", or "the president" be "Lincoln". Only their
    /// sex tells a description from a name, or from a general word.
    pub fn may_be(&self, other: &Self) -> bool {
        let is_general = GENERAL_WORDS.has(self.head) || GENERAL_WORDS.has(other.head);
        let differ_in_sex = (MEN.has(self.head) && WOMEN.has(other.head))
            || (WOMEN.has(self.head) && MEN.has(other.head));

        !differ_in_sex && (is_general || self.is_name != other.is_name)
    }
}

impl Grounds {
    /// Lists the other forms of a person's `name` that mean no one else in the reading: "Mao" for
    /// "Mao Zedong", and "Abraham Lincoln" for "Lincoln". `name` counts the reading's tokens.
    pub fn other_forms(
        &self,
        reading: &Reading,
        name: Range<usize>,
        vocabulary: &Vocabulary,
    ) -> Vec<String> {
        let written = reading.words(name);
        let titles = written.iter().take_while(|word| is_title(word)).count();
        let suffixes = written
            .iter()
            .rev()
            .take_while(|word| SUFFIXES.has(&fold(word)) || **word == ",")
            .count();
        let Some(own) = written.get(titles..written.len() - suffixes).filter(|own| !own.is_empty())
        else {
            return Vec::new();
        };
        let uses = |word: &str| self.names_with(reading, word, vocabulary);
        let is_own = |used: &Vec<&str>| {
            used.iter().all(|word| {
                written.contains(word)
                    || is_initial(word)
                    || SUFFIXES.has(&fold(word))
                    || (is_title(word) && !is_wife(word))
            })
        };
        if let [word] = own {
            let mut longer = uses(word);
            longer.iter_mut().for_each(|used| used.retain(|word| !is_title(word) || is_wife(word)));
            longer.retain(|used| used.len() > 1);
            longer.sort();
            longer.dedup();
            let full = Some(&longer).filter(|longer| {
                longer.len() == 1
                    && titles == 0
                    && !longer[0].iter().any(|it| is_wife(it) || *it == "and")
            });
            let bare = (titles > 0 && uses(word).iter().all(is_own) && !is_wife(written[0]))
                .then(|| word.to_string());
            return full.map(|longer| longer[0].join(" ")).into_iter().chain(bare).collect();
        }
        let is_used_alone = |word: &str| {
            uses(word).iter().any(|used| used.iter().all(|it| *it == word || is_title(it)))
        };
        let family = family_name(own);
        let is_word = |form: &[&str]| {
            form.last().is_some_and(|word| {
                word.len() > 1 && word.chars().any(char::is_lowercase) && !is_initial(word)
            })
        };
        let mut forms = vec![family.clone()];
        forms.extend(
            (0..own.len())
                .filter(|at| !family.contains(at) && is_used_alone(own[*at]))
                .map(|at| at..at + 1),
        );
        // "The Great" and "of Arc" are no family names.
        forms.retain(|form| {
            is_word(&own[form.clone()])
                && !matches!(own[form.start], "the" | "of")
                && uses(own[form.end - 1]).iter().all(is_own)
        });
        let untitled = (own.len() < written.len() && uses(own[own.len() - 1]).iter().all(is_own))
            .then_some(0..own.len());
        forms.into_iter().chain(untitled).map(|form| own[form].join(" ")).collect()
    }

    /// Lists each name in the reading that has `word`, without the ordinary words that a capital
    /// joins to it.
    fn names_with<'a>(
        &self,
        reading: &'a Reading,
        word: &str,
        vocabulary: &Vocabulary,
    ) -> Vec<Vec<&'a str>> {
        let is_ordinary =
            |word: &str| vocabulary.spelling(&fold(word)) == Some(&fold(word)) && !is_title(word);
        let mut names = Vec::new();
        for sentence in
            self.sentences_with(&meaning(&[fold(word)])).map(|index| &self.sentences[index])
        {
            let written = reading.words(sentence.tokens.clone());
            let runs = capitalised_runs(&written, &sentence.words);
            for (index, run) in
                runs.iter().enumerate().filter(|(_, run)| written[(*run).clone()].contains(&word))
            {
                let at = run.clone().find(|&at| written[at] == word).unwrap_or(run.start);
                let is_linked = |place: usize| !matches!(written[place], "of" | "the");
                let before = (run.start..at)
                    .rev()
                    .take_while(|&it| is_linked(it) && (it > 0 || !is_ordinary(written[it])))
                    .count();
                let after = (at + 1..run.end).take_while(|&it| is_linked(it)).count();
                // In "the Monroe Doctrine", the name is only lent.
                let is_lent = run.start > 0
                    && sentence.words[run.start - 1] == "the"
                    && after > 0
                    && is_ordinary(written[at + after]);
                let mut name = written[at - before..=at + if is_lent { 0 } else { after }].to_vec();
                // In "Orville and Wilbur Wright", two share it.
                let partner = index.checked_sub(1).map(|earlier| &runs[earlier]).filter(|it| {
                    it.len() == 1 && it.end + 1 == run.start && written[it.end] == "and"
                });
                if let Some(partner) = partner.filter(|_| before > 0) {
                    name.splice(..0, written[partner.start..run.start].iter().copied());
                }
                names.push(name);
            }
        }
        names
    }
}

fn is_title(word: &str) -> bool {
    TITLES.has(fold(word).trim_end_matches('.'))
}

fn is_wife(word: &str) -> bool {
    WIVES.has(fold(word).trim_end_matches('.'))
}

fn is_initial(word: &str) -> bool {
    word.len() == 2 && word.ends_with('.')
}

/// Finds the places of the family name in a name of several words.
fn family_name(name: &[&str]) -> Range<usize> {
    let first = fold(name[0]);
    let last = name[name.len() - 1];
    let looks_eastern = last.contains('-')
        || last.len() <= 3
        || (name.len() == 3 && name[1].len() <= 4 && !is_initial(name[1]));
    if FAMILY_FIRST.has(&first) || (MAYBE_FAMILY_FIRST.has(&first) && looks_eastern) {
        return 0..1;
    }
    let particles =
        name[1..name.len() - 1].iter().rev().take_while(|word| PARTICLES.has(&fold(word))).count();
    name.len() - 1 - particles..name.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    fn forms(text: &str, name: &str) -> Vec<String> {
        let reading = Reading::new(text.into());
        let tokens = reading.tokens_in(reading.find(name).unwrap()).unwrap();
        Grounds::new(&reading).other_forms(
            &reading,
            tokens,
            &Vocabulary::new(words("later doctrine")),
        )
    }

    #[test]
    fn a_short_form_counts_only_if_one_person_has_it() {
        let cases: [(&str, &str, &[&str]); 11] = [
            ("Mao Zedong founded the republic.", "Mao Zedong", &["Mao"]),
            ("Kim Il-sung ruled the north.", "Kim Il-sung", &["Kim"]),
            ("Kim Campbell led Canada.", "Kim Campbell", &["Campbell"]),
            ("Vincent van Gogh painted it.", "Vincent van Gogh", &["van Gogh"]),
            (
                "Galileo Galilei looked up. Later Galileo wrote.",
                "Galileo Galilei",
                &["Galilei", "Galileo"],
            ),
            ("James Monroe gave us the Monroe Doctrine.", "James Monroe", &["Monroe"]),
            ("Theodore Roosevelt dug it. Franklin Roosevelt spoke.", "Theodore Roosevelt", &[]),
            ("John Adams wrote to Mrs. Adams.", "John Adams", &[]),
            ("Orville and Wilbur Wright flew.", "Wilbur Wright", &[]),
            ("Henry VIII married six times.", "Henry VIII", &[]),
            ("Lincoln spoke. Abraham Lincoln was tall.", "Lincoln", &["Abraham Lincoln"]),
        ];
        for (text, name, expected) in cases {
            assert_eq!(forms(text, name), expected, "{text}");
        }
    }

    #[test]
    fn two_descriptions_are_two_people_only_on_some_evidence() {
        let may_be_one = |one, other| {
            Person { head: one, is_name: false }.may_be(&Person { head: other, is_name: false })
        };
        assert!(may_be_one("girl", "princess"));
        assert!(!may_be_one("girl", "king") && !may_be_one("miller", "king"));
    }
}
