//! A card whose sentence has changed says so until the teacher has looked.

use super::*;
use crate::quiz::review::editing::Flaw;

fn corrected(kind: Kind, from: &str, to: &str) -> Quiz {
    let mut quiz = quiz_of(drafted_as(kind));
    quiz.set_reading(READING.replace(from, to));
    quiz
}

#[test]
fn any_other_word_in_the_sentence_outdates_it_until_it_is_put_back() {
    for (from, to) in [
        ("Albany", "Utica"),
        ("$7", "$8"),
        ("canal cost", "canal never cost"),
        ("finished ", ""),
        ("The finished", "It is a myth that The finished"),
        ("million.", "million, or so they lied."),
        ("million.", "million?"),
        (SENTENCE, ""),
        (SENTENCE, "Nobody knows what was paid."),
    ] {
        let mut quiz = corrected(Kind::TrueFalse, from, to);
        assert!(quiz.questions[0].outdated && quiz.questions[0].flaw().is_some(), "{to}");
        quiz.set_reading(READING.into());
        assert_eq!(quiz.questions[0], drafted_as(Kind::TrueFalse), "{to}");
    }
}

#[test]
fn other_sentences_spacing_and_commas_outdate_nothing() {
    for (from, to) in [
        ("Clinton", "Tompkins"),
        ("Mules", "Horses"),
        ("canal cost", "canal \ncost"),
        ("Albany", "Albany,"),
    ] {
        assert_eq!(corrected(Kind::FillIn, from, to).questions[0].flaw(), None, "{to}");
    }
    for (neighbour, added) in [("The finished", "Work was slow. "), (" Mules", " It was a lot.")] {
        let mut quiz = quiz_of(drafted());
        for typed in keystrokes("", added) {
            quiz.set_reading(READING.replace(neighbour, &format!("{typed}{neighbour}")));
        }
        assert_eq!(
            (&*quiz.questions[0].sentence, quiz.questions[0].flaw()),
            (SENTENCE, None),
            "{added}"
        );
    }
}

#[test]
fn only_a_look_or_an_edit_that_bears_on_the_change_ends_the_warning() {
    let mut quiz = corrected(Kind::FillIn, "Albany", "Utica");
    let idle: [fn(&mut Question); 6] = [
        |question| question.points = 2.0,
        |question| question.feedback = "See the map.".into(),
        |question| question.set_accepted(vec!["7 million dollars".into()]),
        |question| question.set_wording("The canal cost Albany ___.".into()),
        |question| question.change_kind(Kind::MultipleChoice),
        |question| question.swap_distractor(0),
    ];
    for edit in idle {
        quiz.edit(7, edit);
        quiz = Quiz::parse("quiz", &quiz.to_json()).unwrap();
        assert_eq!(quiz.questions[0].first_flaw(), Some(Flaw::ChangedSentence));
    }
    let looks: [fn(&mut Question); 2] =
        [Question::confirm, |it| it.set_wording("The canal cost Utica ___.".into())];
    for look in looks {
        let mut question = quiz.questions[0].clone();
        look(&mut question);
        assert_eq!(question.flaw(), None);
    }
}

#[test]
fn a_key_that_changed_in_the_reading_needs_more_than_a_new_wording() {
    let mut question = corrected(Kind::ShortAnswer, "$7", "$9").questions.remove(0);
    question.set_wording("What did the canal cost?".into());
    assert_eq!(question.first_flaw(), Some(Flaw::ChangedSentence));
    type_answer(&mut question, "about $9 million");
    assert_eq!(
        (question.flaw(), question.variants(), question.departs_from_sentence()),
        (None, vec![], false)
    );
    question.change_kind(Kind::MultipleChoice);
    assert_eq!(question.distractors, ["about $5 million", "about $3 million", "about $11 million"]);
}

#[test]
fn what_was_made_of_the_old_sentence_does_not_come_back_after_the_look() {
    let mut question = corrected(Kind::ShortAnswer, "Albany", "Utica").questions.remove(0);
    question.confirm();
    assert_eq!(offered(&question), [""; 0]);
    question.change_kind(Kind::TrueFalse);
    assert_eq!(shown(&question), ("The finished canal cost Utica about $7 million.", TRUE));
    assert_eq!(offered(&question), [""; 0]);
    question.change_kind(Kind::FillIn);
    assert_eq!(
        (shown(&question), question.flaw()),
        (("The finished canal cost Utica _____.", KEY), None)
    );
}

#[test]
fn a_sentence_that_was_deleted_key_by_key_is_quoted_whole_and_confirmed_once() {
    let mut quiz = quiz_of(drafted());
    for rest in keystrokes(SENTENCE, "") {
        quiz.set_reading(READING.replace(SENTENCE, &rest));
    }
    assert_eq!(quiz.questions[0].first_flaw(), Some(Flaw::LostSentence));
    quiz.edit(7, Question::confirm);
    quiz.set_reading(format!("{} They were slow to tire.", quiz.reading));
    assert_eq!((quiz.questions[0].flaw(), &*quiz.questions[0].sentence), (None, SENTENCE));
}
