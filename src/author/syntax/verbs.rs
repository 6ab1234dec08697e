//! The forms of English verbs.
//!
//! "Ada opened" becomes "did Ada open", which needs the base form. A stem will not do, since it
//! must be a real word, and the spelling alone cannot tell "used" (use) from "added" (add). So
//! every base form that could have given the verb is listed, and the commonest in the vocabulary is
//! taken.

use crate::{models::vocabulary::Vocabulary, text::tags::Pos};

/// Each entry is a past tense, with its base form after a colon if that differs.
const IRREGULAR: &str = "arose:arise ate:eat awoke:awake bade:bid beat became:become began:begin \
    bent:bend bit:bite blew:blow bore:bear bought:buy bound:bind bred:breed broke:break \
    brought:bring built:build burnt:burn burst came:come cast caught:catch chose:choose \
    clung:cling cost crept:creep cut dealt:deal did:do drank:drink drew:draw drove:drive dug:dig \
    dwelt:dwell fed:feed fell:fall felt:feel fled:flee flew:fly flung:fling forbade:forbid \
    forgave:forgive forgot:forget fought:fight found:find froze:freeze gave:give got:get \
    grew:grow ground:grind had:have heard:hear held:hold hid:hide hit hung:hang hurt kept:keep \
    knelt:kneel knew:know laid:lay lay:lie leapt:leap led:lead left:leave lent:lend let lit:light \
    lost:lose made:make meant:mean met:meet overcame:overcome oversaw:oversee overthrew:overthrow \
    paid:pay put quit ran:run rang:ring read rebuilt:rebuild rode:ride rose:rise said:say \
    sang:sing sank:sink sat:sit saw:see sent:send set shed shone:shine shook:shake shot:shoot \
    shrank:shrink shut slept:sleep slid:slide sold:sell sought:seek spent:spend split spoke:speak \
    sprang:spring spread spun:spin stole:steal stood:stand struck:strike stuck:stick swam:swim \
    swept:sweep swore:swear swung:swing taught:teach thought:think threw:throw told:tell \
    took:take tore:tear understood:understand undertook:undertake underwent:undergo upheld:uphold \
    went:go wept:weep withdrew:withdraw woke:wake won:win wore:wear wove:weave wrote:write";

/// Splits a finite `verb` into the form of "do" that carries its tense, and its base form.
pub fn with_do(verb: &str, pos: Pos, vocabulary: &Vocabulary) -> Option<[String; 2]> {
    let (auxiliary, forms) = match pos {
        Pos::Vbp => return Some(["do".into(), verb.into()]),
        Pos::Vbz if verb == "has" => return Some(["does".into(), "have".into()]),
        Pos::Vbz => ("does", bases_of_present(verb)),
        Pos::Vbd => {
            match IRREGULAR.split(' ').find(|forms| forms.split(':').next() == Some(verb)) {
                Some(forms) => return Some(["did".into(), forms.rsplit(':').next()?.into()]),
                None => ("did", bases_of_past(verb)),
            }
        }
        _ => return None,
    };
    let base = forms.into_iter().filter_map(|form| Some((vocabulary.get(&form)?, form))).min()?.1;
    Some([auxiliary.into(), base])
}

fn takes_es(stem: &str) -> bool {
    ["ss", "x", "z", "ch", "sh", "o"].iter().any(|ending| stem.ends_with(ending))
}

/// Lists the base forms that could have this third person singular.
fn bases_of_present(verb: &str) -> Vec<String> {
    let bases = [verb.strip_suffix('s'), verb.strip_suffix("es").filter(|stem| takes_es(stem))];
    bases
        .into_iter()
        .flatten()
        .map(String::from)
        .chain(verb.strip_suffix("ies").map(|stem| format!("{stem}y")))
        .collect()
}

/// Lists the base forms that could have this regular past tense.
fn bases_of_past(verb: &str) -> Vec<String> {
    let Some(stem) = verb.strip_suffix("ed").filter(|stem| stem.is_ascii()) else {
        return Vec::new();
    };
    let is_vowel = |letter: char| "aeiou".contains(letter);
    // "hop" would have made "hopped", so "hoped" is of "hope".
    let would_double =
        stem.matches(is_vowel).count() == 1 && stem.find(is_vowel) == stem.len().checked_sub(2);
    let bases = [
        Some(format!("{stem}e")),
        (!would_double || stem.ends_with(['w', 'x', 'y'])).then(|| stem.into()),
        stem.strip_suffix('i').map(|stem| format!("{stem}y")),
        matches!(stem.as_bytes(), [.., _, _, one, other] if one == other)
            .then(|| stem[..stem.len() - 1].into()),
    ];
    let mut bases = Vec::from_iter(bases.into_iter().flatten());
    // "fill" and "pass" are whole.
    bases.retain(|form| !(stem.len() < 6 && stem.ends_with(['l', 's']) && form.len() < stem.len()));
    bases
}

/// Puts a present-tense verb into the third person singular, as it must be after "what".
pub fn singular(verb: &str) -> String {
    match (verb, verb.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']))) {
        ("have", _) => "has".into(),
        ("are", _) => "is".into(),
        (_, Some(stem)) => format!("{stem}ies"),
        _ if takes_es(verb) => format!("{verb}es"),
        _ => format!("{verb}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn a_verb_gives_its_tense_to_do() {
        let vocabulary = Vocabulary::new(words("us hop ad pas use hope add pass stop carry passe"));
        let asked = |verb, pos| with_do(verb, pos, &vocabulary).map(|words| words.join(" "));
        for (verb, base) in
            [("used", "use"), ("hoped", "hope"), ("added", "add"), ("passed", "pass")]
        {
            assert_eq!(asked(verb, Pos::Vbd), Some(format!("did {base}")));
        }
        let others = [
            ("stopped", Pos::Vbd),
            ("took", Pos::Vbd),
            ("put", Pos::Vbd),
            ("carries", Pos::Vbz),
            ("uses", Pos::Vbz),
        ];
        assert_eq!(
            others.map(|(verb, pos)| asked(verb, pos).unwrap()),
            ["did stop", "did take", "did put", "does carry", "does use"]
        );
        assert_eq!(asked("zorked", Pos::Vbd), None);
        assert_eq!(["carry", "pass", "play"].map(singular), ["carries", "passes", "plays"]);
    }
}
