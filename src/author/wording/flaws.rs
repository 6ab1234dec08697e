//! The faults of a wording that need no model to see.

use crate::{
    models::{
        generator::{Prompt, Speller},
        vocabulary::Vocabulary,
    },
    teaching::Habits,
    text::{
        tags::{Entity, Pos, Tag},
        words::{
            PRONOUNS, WH_WORDS, fold, is_capitalised, is_content_word, is_same_word, is_word, stem,
            stems,
        },
    },
};

/// Words that a question may use although its sentence does not.
const ASKING_WORDS: &str = "year month day date century time long old far big large deep high tall often name called known \
    term type kind percentage percent money cost happen happened city country located another example purpose reason";

/// Verbs whose past tense is their plain form.
const SAME_IN_PAST: [&str; 14] = [
    "beat", "burst", "cast", "cost", "cut", "hit", "hurt", "let", "put", "read", "set", "shut",
    "split", "spread",
];
/// A longer question with its question word in the gap is an echo.
const MAX_ECHO_WORDS: usize = 11;
const MAX_WORDS: usize = 20;

/// What a wording was written from. All wordings are folded words.
pub struct Context<'a> {
    prompt: &'a Prompt,
    source: Vec<String>,
    habits: &'a Habits,
    vocabulary: &'a Vocabulary,
}

impl<'a> Context<'a> {
    pub fn new(prompt: &'a Prompt, speller: &'a Speller) -> Self {
        let source = prompt.words.iter().map(|word| fold(word)).collect();
        Self { prompt, source, habits: &speller.habits, vocabulary: &speller.vocabulary }
    }

    /// A question without the words that the teacher uses of any sentence, which are neither
    /// invented nor repeats.
    pub fn particular(&self, wording: &[String]) -> Vec<String> {
        let is_judged = |word: &String| is_content_word(word) || PRONOUNS.contains(&word.as_str());
        wording
            .iter()
            .filter(|word| !(self.habits.words.contains(*word) && is_judged(word)))
            .cloned()
            .collect()
    }

    /// Whether it has all of its answer's content, even inside other words.
    pub fn is_leaked_by(&self, wording: &[String]) -> bool {
        let answer = &self.source[self.prompt.answer.clone()];
        let asked = stems(wording);
        let content = stems(answer);
        !content.is_empty() && content.iter().all(|stem| asked.contains(stem))
            || answer.concat().len() > 3 && wording.join(" ").contains(&answer.join(" "))
    }

    /// Whether it invents a name or a number, or has a pronoun before anything that it could stand
    /// for.
    pub fn bars(&self, wording: &[String]) -> bool {
        let question = self.particular(wording);
        let is_invented = |word: &String| {
            // Folded, the country looks like a pronoun.
            let is_name = self.vocabulary.spelling(word).is_some_and(is_capitalised)
                && is_content_word(word)
                || word == "us";
            (is_name || word.contains(char::is_numeric))
                && !self.source.iter().any(|other| is_same_word(other, word))
        };
        let is_noun = |word: &&String| self.tag_of(word).is_some_and(|tag| tag.pos.is_noun());
        let is_pronoun = |word: &&String| {
            PRONOUNS.contains(&word.as_str())
                && self.tag_of(word).is_none_or(|tag| !tag.pos.is_proper_noun())
        };
        let points_back =
            |word: &String| matches!(word.as_str(), "this" | "these" | "i" | "my" | "him");
        let is_thing = |word: &&String| {
            is_noun(word) && self.tag_of(word).is_some_and(|tag| !tag.pos.is_proper_noun())
        };
        let mut before_thing = question.iter().take_while(|word| !is_thing(word));
        let mut before_noun = question.iter().take_while(|word| !is_noun(word));
        question.iter().any(is_invented)
            || before_thing.any(|word| word == "it" || word == "them")
            || before_noun.any(|word| is_pronoun(&word))
            || question.iter().filter(is_pronoun).any(points_back)
    }

    fn tag_of(&self, word: &String) -> Option<Tag> {
        self.source.iter().position(|other| other == word).map(|place| self.prompt.tags[place])
    }

    /// In mean log-probability of a word. A generator is often sure of a question that says little
    /// or invents.
    pub fn flaws(&self, wording: &[String]) -> f32 {
        let answer = &self.prompt.answer;
        let source = &self.source;
        let question = &self.particular(wording);
        let asked = stems(question);
        let answer_stems = stems(&source[answer.clone()]);
        let context = [stems(&source[..answer.start]), stems(&source[answer.end..])].concat();
        let is_grounded = |word: &&String| {
            context.iter().chain(&answer_stems).any(|known| *known == stem(word))
                || ASKING_WORDS.split(' ').any(|asking| asking == *word)
        };
        // The plain form of "took" is not in the sentence.
        let has_new_verb = question.iter().any(|word| word == "did");
        let invented =
            question.iter().filter(|word| is_content_word(word) && !is_grounded(word)).count();
        let repeated =
            asked.iter().enumerate().filter(|&(at, stem)| asked[..at].contains(stem)).count();
        let grounded = asked.iter().filter(|stem| context.contains(stem)).count();
        let is_thing = |tag: &Tag| {
            tag.entity.entity().is_some_and(|entity| {
                !matches!(entity, Entity::Person | Entity::Norp | Entity::Org)
            })
        };
        let wh_word = wh_word(question);
        let length = question.iter().filter(|word| is_word(word)).count();
        let is_in_gap = !question.iter().take(3).any(|word| WH_WORDS.contains(&word.as_str()));
        let is_own_style = *self.habits != Habits::default();
        let faults = [
            (0.45, self.doubles_tense(question)),
            (0.4, wh_word == Some("who") && self.prompt.tags[answer.clone()].iter().any(is_thing)),
            (0.35 * (invented as f32 - 0.6 * f32::from(has_new_verb)), invented > 0),
            (0.25 * repeated as f32, true),
            (0.1, answer_stems.iter().any(|stem| asked.contains(stem))),
            (0.3, grounded < 2.min(context.len()) && answer.len() < 5),
            (if length > MAX_ECHO_WORDS { 0.6 } else { 0.15 }, is_in_gap && !is_own_style),
            (0.04 * length.saturating_sub(MAX_WORDS) as f32, !is_own_style),
            (0.5, wh_word.is_none() && !self.habits.omits_wh_word),
            (0.5, question.last().is_none_or(|word| word != "?") && !self.habits.has_own_stops),
        ];
        faults.into_iter().filter(|&(_, applies)| applies).map(|(cost, _)| cost).sum()
    }

    /// "Why did he stayed?": the model copies a verb whose plain form it cannot write.
    fn doubles_tense(&self, question: &[String]) -> bool {
        let mut after_do = question
            .iter()
            .skip_while(|word| !matches!(word.as_str(), "do" | "does" | "did"))
            .skip(1);
        // A word that is not in the source is most likely the plain verb, and what follows it
        // another clause.
        after_do.find_map(|word| match self.tag_of(word).map(|tag| tag.pos) {
            Some(tag) => tag.is_verb().then_some(
                matches!(tag, Pos::Vbd | Pos::Vbz) && !SAME_IN_PAST.contains(&word.as_str()),
            ),
            None => is_content_word(word).then_some(false),
        }) == Some(true)
    }
}

pub fn wh_word(question: &[String]) -> Option<&str> {
    question.iter().map(String::as_str).find(|word| WH_WORDS.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{models::testing::words, text::tags::EntityTag};

    /// Of "Ilsa Varn" in a sentence.
    fn judged<T>(habits: &Habits, judge: impl Fn(&Context) -> T) -> T {
        let source = words("ilsa varn founded the guild in 1604 and said rain fell cost");
        let tags = words("NNP NNP VBD DT NN IN CD CC VBD NN VBD VBD");
        let tags = tags
            .iter()
            .map(|name| Tag { pos: Pos::named(name).unwrap(), entity: EntityTag::Outside })
            .collect();
        let prompt = Prompt { words: source.clone(), tags, answer: 0..2, heads: Vec::new() };
        judge(&Context {
            prompt: &prompt,
            source,
            habits,
            vocabulary: &Vocabulary::new(words("London royal")),
        })
    }

    fn plainly<T>(judge: fn(&Context, &[String]) -> T, question: &str) -> T {
        judged(&Habits::default(), |context| judge(context, &words(question)))
    }

    #[test]
    fn what_the_teacher_taught_is_no_flaw() {
        let taught = "in your own words , identify the guild founded in 1604 .";
        let habitual = words("your own words identify").into_iter().collect();
        let habits = Habits {
            words: habitual,
            omits_wh_word: true,
            has_own_stops: true,
            ..Habits::default()
        };
        assert_eq!(
            judged(&habits, |it| (it.flaws(&words(taught)), it.bars(&words(taught)))),
            (0.0, false)
        );
        assert!(plainly(|it, words| it.flaws(words), taught) > 1.0);
    }

    #[test]
    fn a_plain_wording_has_no_flaw_and_others_have() {
        let flaws = |question| plainly(|it, words| it.flaws(words), question);
        assert_eq!(flaws("who founded the guild in 1604 ?"), 0.0);
        for flawed in [
            "who founded the royal guild ?",
            "who founded the guild guild ?",
            "who founded the guild",
        ] {
            assert!(flaws(flawed) > 0.2, "{flawed}");
        }
    }

    #[test]
    fn leaks_inventions_and_bare_pronouns_are_found() {
        assert!(plainly(|it, words| it.is_leaked_by(words), "who did varn , ilsa found ?"));
        let bars = |question| plainly(|it, words| it.bars(words), question);
        assert!(
            ["who founded it ?", "who founded the london guild ?", "who left in 1605 ?"]
                .into_iter()
                .all(bars)
        );
        assert!(!bars("who founded the guild and its royal school in 1604 ?"));
    }

    #[test]
    fn a_copied_past_tense_after_did_is_a_flaw() {
        let doubles = |question| plainly(|it, words| it.doubles_tense(words), question);
        assert!(doubles("what did ilsa said ?") && !doubles("what did rain cost ?"));
        assert!(!doubles("what did ilsa say fell ?") && !doubles("who said rain fell ?"));
    }
}
