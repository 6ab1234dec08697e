//! Whether a key can answer "who".
//!
//! The generators ask "who" of whatever the tagger calls a person or an organisation, and it calls
//! many a law and a war so. Asking "what" of a person is the worse fault, so a key counts as a
//! thing only on some evidence: a listed head, an entity type, or an ordinary word without an
//! agent's ending.

use super::cues::Cues;
use crate::{
    author::facts::Fact,
    models::vocabulary::Vocabulary,
    text::tags::{Entity, Pos},
};

/// These nouns head the names of things, which the tagger often takes for people or organisations.
static THINGS: Cues = Cues::new(
    "act | acts | articles | amendment | amendments | treaty | treaties | constitution
    | declaration | proclamation | charter | code | codes | law | laws | clause | compromise
    | ordinance | doctrine | plan | deal | pact | accord | accords | edict | war | wars
    | revolution | depression | crusade | crusades | renaissance | reformation | enlightenment
    | papers | purchase | river | water | paper | power | matter | weather | winter | summer
    | computer | factor | factors | order | number | numbers | layer | layers | border | disaster
    | fever | cancer | liver | copper | silver | motor | error | color | labor | vapor | behavior
    | glacier | glaciers | tower | letter | letters | fiber | fibers | plant | plants | event
    | events | current | currents | continent | element | elements | document | documents
    | nutrient | nutrients | tree | trees | router | filter",
);
/// These groups and creatures act, though their ending does not show it.
static AGENTS: Cues = Cues::new(
    "government | governments | parliament | congress | senate | house | court | courts | council
    | committee | commission | assembly | convention | legislature | legislatures | administration
    | department | agency | party | parties | army | armies | navy | troops | forces | police
    | church | clergy | company | companies | firm | firms | business | businesses | bank | banks
    | union | unions | nation | nations | country | countries | state | states | colony | colonies
    | empire | tribe | tribes | family | families | household | households | team | crew | crowd
    | mob | jury | public | group | groups | class | classes | society | community | organization
    | organisation | association | league | board | majority | minority | allies | enemy | enemies
    | rebels | slaves | slave | nobles | monks | priests | kings | lords | knights | wives
    | adults | adult | youths | teens | babies | baby | humans | individuals | individual
    | natives | elite | elites | officials | official | delegates | representatives | judges
    | experts | critics | patriots | nomads | pilgrims | chiefs | gods | god | goddess | hero
    | pope | bishop | monarch | pharaoh | sultan | duke | captain | nurse | nurses | poet | pupil
    | pupils | cook | guard | guards | thief | thieves | friends | cousin | couple | host | spirit
    | ghost | devil | angel | elf | ogre | fox | wolf | bear | lion | cat | dog | hare | rabbit
    | mouse | frog | horse | bird | crow | hen | cock | goat | pig | monkey",
);
/// A noun with one of these endings is an agent, unless it has one of [`THING_ENDINGS`].
const AGENT_ENDINGS: [&str; 13] =
    ["er", "or", "ant", "ent", "ee", "man", "men", "ess", "ist", "ian", "ar", "ary", "crat"];
const THING_ENDINGS: [&str; 4] = ["ment", "ness", "cess", "gress"];
const THING_ENTITIES: [Entity; 9] = [
    Entity::Law,
    Entity::Event,
    Entity::WorkOfArt,
    Entity::Product,
    Entity::Date,
    Entity::Time,
    Entity::Money,
    Entity::Percent,
    Entity::Quantity,
];

/// Tells whether the key is a thing, of which one asks "what".
pub fn is_thing(fact: &Fact, vocabulary: &Vocabulary) -> bool {
    let tree = &fact.tree;
    let head = fact.head();
    let word = tree.text(head);
    if tree.cast.contains(word) || AGENTS.has(word) || !tree.pos(head).is_noun() {
        return false;
    }
    let is_name = tree.pos(head).is_proper_noun();
    let has_article = tree.text(fact.places.start) == "the";
    if THINGS.has(word) && (!is_name || has_article || tree.entity(head) != Some(Entity::Person)) {
        return true;
    }
    let singular = word.strip_suffix('s').filter(|_| !word.ends_with("ss")).unwrap_or(word);
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| singular.ends_with(ending));
    let is_agent =
        tree.is_person(head) || (has_ending(&AGENT_ENDINGS) && !has_ending(&THING_ENDINGS));
    // "The Ashanti" may be anyone, but "the Inquisition" is an ordinary word with a capital.
    let is_ordinary = vocabulary.spelling(word) == Some(word)
        && (!is_name
            || (has_article && !matches!(tree.entity(head), Some(Entity::Gpe | Entity::Norp))));
    !is_agent
        && (is_ordinary
            || tree.entity(head).is_some_and(|entity| THING_ENTITIES.contains(&entity))
            || (!is_name && tree.pos(head) == Pos::Nn))
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::{author::syntax::testing::tree, models::testing::words};

    #[test]
    fn a_document_or_a_force_is_a_thing_and_a_group_or_a_trade_is_not() {
        let is_thing = |noun: &str| {
            let tree = Rc::new(tree(0, &format!("the DT 2 det _; {noun}")));
            let fact = Fact { places: tree.places(), tree, is_term: false };
            is_thing(&fact, &Vocabulary::new(words("storm weavers agreement")))
        };
        let things = [
            "Articles NNPS 0 root NER=B-ORG",
            "storm NN 0 root _",
            "agreement NN 0 root _",
            "Odyssey NNP 0 root NER=B-WORK_OF_ART",
        ];
        assert_eq!(things.map(is_thing), [true; 4]);
        let agents = [
            "Senate NNP 0 root NER=B-ORG",
            "weavers NNS 0 root _",
            "Ashanti NNP 0 root _",
            "queen NN 0 root _",
        ];
        assert_eq!(agents.map(is_thing), [false; 4]);
    }
}
