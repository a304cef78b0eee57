//! Flags whose value is one of a few names.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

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
