//! A question has one key, whatever is done to it.

use super::*;
use crate::quiz::review::editing::Flaw;

#[test]
fn the_machines_variants_go_with_their_key_and_return_with_it() {
    for key in [
        "$9 million",
        "$17 million",
        "more than $7 million",
        "about $7 billion",
        "about £7 million",
    ] {
        let mut question = drafted();
        type_answer(&mut question, key);
        assert_eq!(
            (question.variants(), question.lapsed_answers(), question.flaw()),
            (vec![], vec![], None),
            "{key}"
        );
        type_answer(&mut question, KEY);
        assert_eq!(question.variants(), ["$7 million"]);
    }
    let mut question = drafted();
    question.set_answer("About $7 million.".into());
    assert_eq!(question.variants(), ["$7 million"]);
}

#[test]
fn the_teachers_variants_of_an_old_key_stop_counting_but_stay_in_sight() {
    for (key, variant, new_key) in [
        (KEY, "seven million dollars", "$9 million"),
        (KEY, "$7m", "$9 million"),
        ("United States", "U.S.", "United Kingdom"),
        ("the Hudson River", "Hudsen", "the Mohawk River"),
    ] {
        let mut question = drafted();
        question.set_answer(key.into());
        question.set_accepted(vec![variant.into()]);
        type_answer(&mut question, new_key);
        assert_eq!(
            (question.variants(), question.lapsed_answers()),
            (vec![], vec![variant.to_owned()])
        );

        let mut forgetting = question.clone();
        forgetting.forget_lapsed_answers();
        assert_eq!((forgetting.variants(), forgetting.lapsed_answers()), (vec![], vec![]));
        question.accept_lapsed_answers();
        assert_eq!(
            (question.variants(), question.lapsed_answers(), question.flaw()),
            (vec![variant], vec![], None)
        );
    }
}

#[test]
fn the_teachers_other_accepted_answers_stay_and_ask_for_a_look() {
    let mut question = drafted();
    question.set_accepted(vec!["$7 million".into(), "nine million".into()]);
    type_answer(&mut question, "$9 million");
    assert_eq!(
        (question.variants(), question.first_flaw()),
        (vec!["nine million"], Some(Flaw::UnconfirmedAnswers))
    );
    assert!(Flaw::UnconfirmedAnswers.can_be_confirmed() && question.departs_from_sentence());
    question.confirm();
    assert_eq!((question.variants(), question.flaw()), (vec!["nine million"], None));

    question.set_answer("1817".into());
    question.set_accepted(vec!["1".into()]);
    question.set_answer("never".into());
    assert_eq!(question.variants(), ["1"]);
}

#[test]
fn a_corrected_fill_in_keeps_its_words_and_key_as_multiple_choice() {
    let mut question = drafted_as(Kind::FillIn);
    question.set_wording("In all, the canal cost ___.".into());
    type_answer(&mut question, "$9 million");
    question.change_kind(Kind::MultipleChoice);
    assert_eq!(
        (shown(&question), question.flaw()),
        (("In all, the canal cost ___.", "$9 million"), None)
    );
    assert_eq!(question.distractors, ["about $5 million", "about $3 million", "about $11 million"]);
    question.change_kind(Kind::TrueFalse);
    assert_eq!(
        (shown(&question), question.flaw()),
        (("In all, the canal cost $9 million.", TRUE), None)
    );
    question.change_kind(Kind::FillIn);
    assert_eq!(shown(&question), ("In all, the canal cost ___.", "$9 million"));
}

#[test]
fn an_option_that_was_made_right_stays_right_in_every_kind_and_wording() {
    let mut question = drafted_as(Kind::MultipleChoice);
    question.make_right(0);
    question.pick_wording(0);
    assert_eq!(shown(&question), ("What did the canal cost Albany?", "about $9 million"));
    question.change_kind(Kind::FillIn);
    assert_eq!((shown(&question), question.variants()), ((GAPPED, "about $9 million"), vec![]));
    question.change_kind(Kind::TrueFalse);
    assert_eq!(shown(&question), ("The finished canal cost Albany about $9 million.", TRUE));
    assert_eq!(offered(&question), [""; 0]);
    question.change_kind(Kind::MultipleChoice);
    assert_eq!((&*question.answer, &*question.distractors[0]), ("about $9 million", KEY));
}

#[test]
fn options_come_back_from_another_kind_as_they_were() {
    for count in [1, 3, 5] {
        let mut question = drafted_as(Kind::MultipleChoice);
        (0..2).for_each(|_| question.add_distractor());
        question.swap_distractor(0);
        question.distractors.truncate(count);
        question.distractors[count - 1] = "nothing".into();
        let edited = question.clone();
        for kind in [Kind::FillIn, Kind::TrueFalse, Kind::Open, Kind::MultipleChoice] {
            assert_eq!(
                question.distractors.len(),
                if question.kind == edited.kind { count } else { 0 }
            );
            question.change_kind(kind);
        }
        assert_eq!(Question { other_wordings: edited.other_wordings.clone(), ..question }, edited);
    }
}

#[test]
fn an_option_that_a_new_key_has_made_right_is_never_offered_as_wrong() {
    let mut question = drafted_as(Kind::MultipleChoice);
    question.set_answer("$9 million".into());
    assert_eq!(question.first_flaw(), Some(Flaw::TwinOptions));
    question.change_kind(Kind::ShortAnswer);
    question.change_kind(Kind::MultipleChoice);
    assert_eq!(question.distractors, ["about $11 million", "about $5 million", "about $3 million"]);
    for _ in 0..8 {
        question.swap_distractor(0);
        assert_ne!(question.distractors[0], "about $9 million");
    }
}

#[test]
fn a_question_about_another_fact_gets_nothing_that_was_made_for_the_old_one() {
    for (wording, key) in
        [("Whom did the canal cost about $7 million?", "Albany"), ("Who wrote Emma?", "Austen")]
    {
        let mut question = drafted();
        question.set_wording(wording.into());
        question.set_answer(key.into());
        for kind in [Kind::FillIn, Kind::TrueFalse, Kind::MultipleChoice] {
            question.change_kind(kind);
            assert_eq!(
                (&*question.question, question.phrase(), offered(&question)),
                (wording, key, vec![])
            );
            assert!(question.flaw().is_some());
        }
        assert_eq!(question.distractors, [""; 3]);
    }
}

#[test]
fn a_typed_question_stays_where_it_does_not_suit_and_outlasts_a_wording_that_does() {
    let mut question = drafted();
    question.set_wording("Give the cost of the canal.".into());
    question.change_kind(Kind::TrueFalse);
    assert_eq!(
        (&*question.question, question.first_flaw()),
        ("Give the cost of the canal.", Some(Flaw::UnconfirmedClaim))
    );
    question.change_kind(Kind::FillIn);
    assert_eq!(
        (offered(&question), question.first_flaw()),
        (vec![GAPPED.to_owned()], Some(Flaw::NoGap))
    );
    question.pick_wording(0);
    question.change_kind(Kind::ShortAnswer);
    assert_eq!((shown(&question), question.flaw()), (("Give the cost of the canal.", KEY), None));
}

#[test]
fn a_corrected_claim_corrects_the_key() {
    let mut flipped = drafted_as(Kind::TrueFalse);
    flipped.set_answer(TRUE.into());
    assert_eq!(offered(&flipped), [""; 0]);
    let mut retyped = drafted_as(Kind::TrueFalse);
    retyped.pick_wording(0);
    let mut denied = retyped.clone();
    retyped.set_wording(SENTENCE.replace(KEY, "$8 million"));
    denied.set_answer(FALSE.into());
    for (mut question, key) in
        [(flipped, "about $9 million"), (retyped, "$8 million"), (denied, "")]
    {
        question.change_kind(Kind::FillIn);
        assert_eq!((shown(&question), question.variants()), ((GAPPED, key), vec![]));
    }
}

#[test]
fn a_typed_claim_does_not_come_back_with_an_old_key() {
    let mut question = drafted_as(Kind::TrueFalse);
    question.set_wording("Albany paid about $7 million for the canal.".into());
    question.set_answer(TRUE.into());
    question.change_kind(Kind::FillIn);
    assert_eq!(shown(&question), ("Albany paid _____ for the canal.", KEY));
    type_answer(&mut question, "$8 million");
    question.change_kind(Kind::TrueFalse);
    assert_eq!(shown(&question), ("Albany paid $8 million for the canal.", TRUE));
    assert_eq!(offered(&question), ["The finished canal cost Albany $8 million."]);
}

#[test]
fn where_the_machine_made_no_wording_of_a_kind_none_is_invented() {
    let without = |is_lacking: fn(&Wording) -> bool, kinds: &[Kind]| {
        let mut question = drafted();
        question.other_wordings.retain(|wording| !is_lacking(wording));
        kinds.iter().for_each(|&kind| question.change_kind(kind));
        question
    };
    for kinds in [&[Kind::TrueFalse][..], &[Kind::FillIn, Kind::TrueFalse]] {
        let mut question = without(Wording::is_claim, kinds);
        assert_eq!(question.first_flaw(), Some(Flaw::NoStatement));
        question.change_kind(Kind::ShortAnswer);
        assert_eq!((shown(&question), question.flaw()), ((ASKED, KEY), None));
    }
    let question = without(|wording| wording.answer == FALSE, &[Kind::TrueFalse]);
    assert_eq!((shown(&question), question.flaw()), ((SENTENCE, TRUE), None));
    let question =
        without(|wording| wording.kind == Kind::FillIn, &[Kind::TrueFalse, Kind::FillIn]);
    assert_eq!((&*question.answer, question.first_flaw()), (KEY, Some(Flaw::NoGap)));

    let mut question = without(Wording::is_true_claim, &[]);
    question.set_answer("$9 million".into());
    question.change_kind(Kind::TrueFalse);
    assert_eq!((question.first_flaw(), offered(&question)), (Some(Flaw::NoStatement), vec![]));
}

#[test]
fn a_statement_of_ones_own_is_keyed_only_once_the_teacher_has_chosen() {
    let mut question = Question::new(Kind::ShortAnswer);
    question.set_wording("Salt floats.".into());
    question.change_kind(Kind::TrueFalse);
    assert_eq!(question.first_flaw(), Some(Flaw::UnconfirmedClaim));
    let mut confirmed = question.clone();
    confirmed.confirm();
    question.set_answer(FALSE.into());
    assert_eq!((question.flaw(), confirmed.flaw()), (None, None));
    question.change_kind(Kind::ShortAnswer);
    question.set_answer("No".into());
    assert_eq!(question.first_flaw(), Some(Flaw::ClaimForQuestion));
}

#[test]
fn a_doubt_goes_when_its_own_part_is_changed() {
    use crate::quiz::Doubt;
    let doubting = |doubt| Question {
        doubtful: true,
        doubt,
        distractors: vec!["rye".into()],
        ..Question::new(Kind::MultipleChoice)
    };
    let edits: [fn(&mut Question); 3] = [
        |question| question.set_wording("What sank?".into()),
        |question| question.set_answer("oats".into()),
        |question| question.set_distractor(0, "barley".into()),
    ];
    let after_each = |doubt| {
        edits.map(|edit| {
            let mut question = doubting(doubt);
            edit(&mut question);
            question.warning()
        })
    };
    let [wording, key, options] =
        ["Check the wording", "Check the key", "Check the options"].map(Some);
    assert_eq!(after_each(None), [None, wording, wording]);
    assert_eq!(after_each(Some(Doubt::Key)), [None, None, key]);
    assert_eq!(after_each(Some(Doubt::Options)), [options, options, None]);
}
