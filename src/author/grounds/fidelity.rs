//! Whether a question, with its key, says what its sentence says.
//!
//! A question can be fluent and still have a wrong key: it drops a "not" or a "more than", or joins
//! the subject of one clause to the date of another. The checker often misses these, since nearly
//! every word matches. So the words that a question shares with its sentence are traced, and each
//! operator over them must be kept.

use std::ops::Range;

use super::{
    bounds::{self, Bound, Quantity, is_number},
    cues::Cues,
    scope::{self, CLAUSE_BREAKS},
};
use crate::{
    author::{facts::Fact, syntax::Tree},
    text::{
        tags::{Entity, Relation},
        words::{is_content_word, is_same_word},
    },
};

/// "After the war" is not "the war", so a key that follows one of these words needs it in its
/// question.
static TIME_LINKS: Cues = Cues::new("after | before | until | since | despite");
/// These cues set one clause against another, so that what is said in one is not true of the other.
static CONTRASTS: Cues = Cues::new(
    "; | but | whereas | although | though | while | , yet | , and
| resembling | similar to | compared with | compared to | as opposed to | in contrast to
| much like | just as | as in",
);

/// Tells whether the folded `question` keeps the denials, reports and bounds of its sentence, and
/// asks of its key's own clause.
pub fn is_faithful(fact: &Fact, question: &[String]) -> bool {
    let tree = &fact.tree;
    let link = TIME_LINKS
        .ending_at(&tree.words, fact.places.start)
        .filter(|_| tree.relation(fact.head()) != Relation::Nsubj);
    scope::is_faithful(&tree.words, &fact.places, question)
        && bounds::quantities(&tree.words)
            .iter()
            .all(|quantity| keeps_bound(fact, quantity, question))
        && link.is_none_or(|link| question.iter().any(|word| word == tree.text(link.start)))
        && !is_of_other_clause(fact, question)
}

/// Tells whether an open number has its qualifier, if the key or the question shows the number at
/// all.
fn keeps_bound(fact: &Fact, quantity: &Quantity, question: &[String]) -> bool {
    let is_asked = |at: usize| question.iter().any(|word| is_same_word(word, fact.tree.text(at)));
    let is_shown = |at: usize| fact.places.contains(&at) || is_asked(at);
    let mut numbers = quantity.number.clone().filter(|&at| is_number(fact.tree.text(at)));
    if !quantity.is_open() || !numbers.clone().any(is_shown) {
        return true;
    }
    let has_qualifier = !quantity.qualifier.is_empty() && quantity.qualifier.clone().all(is_shown);
    match quantity.bound {
        Bound::Range => {
            numbers.all(is_shown)
                || (has_qualifier && fact.tree.text(quantity.qualifier.start) == "from")
        }
        _ => has_qualifier,
    }
}

/// Tells whether the question is about a clause other than the key's. "Trade grew in Tarn in 1822,
/// but fell in Belmor" does not say when it fell in Belmor.
fn is_of_other_clause(fact: &Fact, question: &[String]) -> bool {
    let tree = &fact.tree;
    let key = &fact.places;
    let is_break = |at: &usize| CONTRASTS.at(&tree.words, *at).is_some() && !key.contains(at);
    let start = (0..key.start).rfind(is_break).unwrap_or(0);
    // A clause that opens the sentence with "while" ends at its comma.
    let opens_sentence = start == 0 && is_break(&0);
    let comma =
        tree.places().find(|&at| opens_sentence && tree.text(at) == "," && !key.contains(&at));
    let own = match comma {
        Some(comma) if comma >= key.end => 0..comma,
        _ => {
            comma.unwrap_or(start)
                ..(key.end..tree.words.len()).find(is_break).unwrap_or(tree.words.len())
        }
    };
    let is_name =
        |at: &usize| tree.pos(*at).is_proper_noun() || tree.entity(*at) == Some(Entity::Norp);
    let is_asked = |at: &usize| question.iter().any(|word| is_same_word(word, tree.text(*at)));
    let content = tree
        .places()
        .filter(|at| !key.contains(at) && (is_content_word(tree.text(*at)) || is_name(at)));
    let (inside, outside): (Vec<usize>, Vec<usize>) = content.partition(|at| own.contains(at));
    let only = |these: &[usize], those: &[usize]| {
        let is_shared =
            |at: &usize| those.iter().any(|other| is_same_word(tree.text(*other), tree.text(*at)));
        Vec::from_iter(these.iter().copied().filter(|at| !is_shared(at)))
    };
    let (inside, outside) = (only(&inside, &outside), only(&outside, &inside));

    let swaps_name = outside.iter().any(|at| is_name(at) && is_asked(at))
        && inside.iter().any(is_name)
        && !inside.iter().any(|at| is_name(at) && is_asked(at));
    // The subject of "Ada rowed home, but sold the boat" belongs to both clauses.
    let is_shared_subject = tree.relation(fact.head()).is_subject()
        && !(own.end..tree.words.len())
            .any(|at| tree.relation(at).is_subject() && is_content_word(tree.text(at)));
    let asks_outside =
        outside.iter().filter(|at| is_asked(at)).count() >= 2 && !inside.iter().any(is_asked);
    !is_shared_subject && (swaps_name || asks_outside)
}

/// Lists the words beside a key without which it is only a part of its phrase: the other items of
/// its list, or the noun that it modifies. There are none for a whole key.
pub fn rest_of_phrase(tree: &Tree, key: &Range<usize>) -> Vec<usize> {
    let head = tree.head_of(key);
    let is_noun = |at: usize| tree.words.get(at).is_some_and(|word| word.tag.pos.is_noun());
    if !is_noun(head) {
        return Vec::new();
    }
    let first = if tree.relation(head) == Relation::Conj && is_noun(tree.head(head)) {
        tree.head(head)
    } else {
        head
    };
    let is_gloss = |at: usize| {
        tree.is_set_off(at)
            && tree.children(first).filter(|&it| tree.relation(it) == Relation::Conj).count() == 1
    };
    let items = tree
        .children(first)
        .filter(|&at| tree.relation(at) == Relation::Conj && is_noun(at) && !is_gloss(at));
    let mut rest = Vec::from_iter(items);
    if rest.iter().any(|at| !key.contains(at)) || rest.contains(&head) {
        rest.push(first);
    }
    // The parser often misses that "employment and unemployment rates" share their head.
    let is_joined =
        tree.words.get(key.end).is_some_and(|word| matches!(word.text.as_str(), "and" | "or"));
    let next = key.end + usize::from(is_joined);
    let opens_clause =
        is_noun(next) && tree.relation(next).is_subject() && !tree.relation(head).is_subject();
    if is_noun(key.end - 1) && !opens_clause && CLAUSE_BREAKS.at(&tree.words, key.end).is_none() {
        rest.extend((next..tree.words.len()).take_while(|&at| is_noun(at)));
    }
    rest.retain(|at| !key.contains(at));
    rest
}

/// Tells whether the key is the whole answer to the folded `question`, which must name what its
/// phrase has besides.
pub fn is_whole_answer(fact: &Fact, question: &[String]) -> bool {
    let rest = rest_of_phrase(&fact.tree, &fact.places);
    rest.is_empty()
        || rest.iter().any(|&at| question.iter().any(|word| is_same_word(word, fact.tree.text(at))))
}

/// Tells whether other phrases can be called wrong for the folded `question`. Many things are not
/// fish, or over a metre long.
pub fn admits_options(question: &[String]) -> bool {
    let is_loose = |quantity: &Quantity| {
        quantity.bound == Bound::OneSided
            && !matches!(
                question[quantity.qualifier.start].as_str(),
                "by" | "after" | "before" | "since" | "until"
            )
    };
    !scope::denies(question) && !bounds::quantities(question).iter().any(is_loose)
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::{author::syntax::testing::tree, text::words::folded_words};

    fn fact(rows: &str, places: Range<usize>) -> Fact {
        Fact { tree: Rc::new(tree(0, rows)), places, is_term: false }
    }

    #[test]
    fn the_key_or_the_question_keeps_a_bound() {
        let rows = "Wars NNS 2 nsubj _; ended VBD 0 root _; after IN 4 case _; 1940 CD 2 obl _";
        let is_kept = |places, question| is_faithful(&fact(rows, places), &folded_words(question));
        assert!(
            is_kept(2..4, "When did wars end?") && is_kept(3..4, "After what year did wars end?")
        );
        assert!(!is_kept(3..4, "What year did wars end?") && !is_kept(0..1, "What ended in 1940?"));
    }

    #[test]
    fn a_question_about_one_clause_has_no_key_from_another() {
        let rows = "Tarn NNP 2 nsubj _; cut VBD 0 root _; tolls NNS 2 obj _; in IN 5 case _; \
            1822 CD 2 obl _; , , 9 punct _; while IN 9 mark _; Belmor NNP 9 nsubj _; \
            cut VBD 2 advcl _; tolls NNS 9 obj _; later RB 9 advmod _";
        let is_kept = |question| is_faithful(&fact(rows, 4..5), &folded_words(question));
        assert!(is_kept("When did Tarn cut tolls?") && !is_kept("When did Belmor cut tolls?"));
    }

    #[test]
    fn the_date_of_what_is_compared_is_not_the_date_of_the_subject() {
        let rows = "Tarn NNP 2 nsubj _; had VBD 0 root _; reforms NNS 2 obj _; \
            resembling VBG 3 acl _; those DT 4 obj _; of IN 7 case _; Belmor NNP 5 nmod _; \
            in IN 9 case _; 1822 CD 2 obl _";
        assert!(!is_faithful(&fact(rows, 8..9), &folded_words("When did Tarn have reforms?")));
    }

    #[test]
    fn a_derived_word_does_not_stand_for_the_rest_of_a_phrase() {
        let rows =
            "Fish NNS 2 nsubj _; grew VBD 0 root _; sense NN 4 compound _; organs NNS 2 obj _";
        let is_whole = |question| is_whole_answer(&fact(rows, 2..3), &folded_words(question));
        assert!(is_whole("Which organ did fish grow?"));
        assert!(!is_whole("What did the organism grow?"));
    }

    #[test]
    fn a_part_of_a_phrase_is_a_key_only_beside_the_rest() {
        let rows = "Birth NN 5 nsubj _; and CC 4 cc _; death NN 4 compound _; \
            rates NNS 5 nsubj _; fell VBD 0 root _";
        let is_whole =
            |places, question| is_whole_answer(&fact(rows, places), &folded_words(question));
        assert!(
            is_whole(0..4, "What fell?") && is_whole(0..1, "What rates fell beside death rates?")
        );
        assert!(!is_whole(0..1, "What fell?"));
    }
}
