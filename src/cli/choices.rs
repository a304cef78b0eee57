//! Flags whose value is one of a few names.

use bspc::record::Heuristic;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

pub const HEURISTICS: &[(&str, &str, Heuristic)] = &[
    ("standard", "Weigh balance, cuts, slant and the wall's size together", Heuristic::Standard),
    ("fewest-cuts", "Cut as few walls as possible", Heuristic::FewestCuts),
    ("balance", "Leave as many planes in front as behind", Heuristic::Balance),
    ("largest-wall", "Take the largest wall", Heuristic::LargestWall),
    (
        "random",
        "Take any plane, by a throw of dice that is the same in each run",
        Heuristic::Random,
    ),
];

/// A clap parser for one of `choices`: each is a name, its line of help, and what it stands for.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, &str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(name, help, _)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).try_map(|given| {
        let choice = choices.iter().find(|(name, ..)| *name == given);
        choice.map(|&(.., value)| value).ok_or("there is no such choice")
    })
}
