//! Reading arguments as ericw-tools does: any number of dashes, and a switch may be given 0 or 1.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use formats::Diagnostic;
use formats::search::{Builtin, TextureSearch};
use halfspace::BUILTIN;

use super::table;

/// What follows a flag.
#[derive(Clone, Copy)]
pub enum Takes {
    /// From so few numbers to so many. With none, it means 1.
    Numbers(usize, usize),
    Words(usize),
    OneOf(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// That of the key of `worldspawn` that has its name, after an underscore.
    Key,
    /// The tool's own code asks for it.
    Own,
    /// It only tunes the other tool's speed or its logs, or asks for what we always do.
    None,
    /// An error, with this help.
    Refused(&'static str),
}

/// The names of some flags that are all alike, with spaces between them.
pub type Flag = (&'static str, Takes, Effect);

/// A tool's arguments.
#[derive(Default)]
pub struct Given {
    /// In their order, each with its values.
    pub flags: Vec<(&'static str, Effect, Vec<String>)>,
    pub files: Vec<PathBuf>,
}

fn find(flags: &[Flag], name: &str) -> Option<Flag> {
    flags.iter().find_map(|&(names, takes, effect)| {
        Some((
            names.split_whitespace().find(|known| known.eq_ignore_ascii_case(name))?,
            takes,
            effect,
        ))
    })
}

impl Given {
    pub fn read(&mut self, own: &[Flag], arguments: &[OsString]) -> Result<(), Diagnostic> {
        let error = |message: String| Diagnostic::error("bad-flag", message);
        let mut arguments = arguments.iter().peekable();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            if !text.starts_with('-') {
                // An editor passes an empty word for a field that was left empty.
                self.files.extend((!text.is_empty()).then(|| argument.into()));
                continue;
            }
            let given = text.trim_start_matches('-');
            let known = find(own, given).or_else(|| find(table::COMMON, given));
            let (name, takes, effect) = known.ok_or_else(|| {
                error(format!("unknown option \"{given}\"")).with_help("-help lists them")
            })?;
            let is_number = |word: &&OsString| {
                word.to_str().is_some_and(|it| it.parse().is_ok_and(f64::is_finite))
            };
            let (values, least, wanted): (Vec<_>, _, _) = match takes {
                Takes::Numbers(least, most) => {
                    let numbers = std::iter::from_fn(|| arguments.next_if(is_number)).take(most);
                    (numbers.collect(), least, formats::words::counted(least, "number"))
                }
                Takes::Words(count) => (
                    arguments.by_ref().take(count).collect(),
                    count,
                    formats::words::counted(count, "name"),
                ),
                Takes::OneOf(words) => {
                    let word = arguments
                        .next_if(|it| words.iter().any(|word| it.eq_ignore_ascii_case(word)));
                    (word.into_iter().collect(), 1, format!("one of: {}", words.join(", ")))
                }
            };
            if values.len() < least {
                return Err(error(format!(
                    "invalid value for option \"{name}\"; it takes {wanted}"
                )));
            }
            let values: Vec<String> =
                values.iter().map(|it| it.to_string_lossy().into_owned()).collect();
            if let Effect::Refused(help) = effect {
                return Err(
                    error(format!("bspc does not do what -{name} asks for")).with_help(help)
                );
            }
            self.flags.push((name, effect, values));
        }
        Ok(())
    }

    /// The values of each use of a flag.
    pub fn all(&self, name: &str) -> impl DoubleEndedIterator<Item = &[String]> {
        self.flags.iter().filter(move |(known, ..)| *known == name).map(|(.., values)| &values[..])
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        Some(self.all(name).next_back()?.first().map_or("1", String::as_str))
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name).is_some_and(|number| number > 0.0)
    }

    pub fn is_quiet(&self) -> bool {
        ["quiet", "noverbose", "noprogress"].iter().any(|name| self.is_on(name))
    }

    /// The keys of `worldspawn` that the flags stand for.
    pub fn keys(&self) -> impl Iterator<Item = (String, String)> {
        let keys = self.flags.iter().filter(|(_, effect, _)| *effect == Effect::Key);
        keys.map(|(name, _, values)| {
            let value = match values.is_empty() {
                // With no number, the blur goes by the samples.
                true if *name == "soft" => "-1".to_owned(),
                true => "1".to_owned(),
                false => values.join(" ").to_ascii_lowercase(),
            };
            (format!("_{}", name.to_ascii_lowercase()), value)
        })
    }

    /// Where to look for what `input` needs.
    pub fn search(&self, input: &Path) -> Result<TextureSearch, Diagnostic> {
        let named = |name| self.all(name).map(|values| PathBuf::from(&values[0]));
        let base = named("basedir").next_back();
        let games = named("gamedir")
            .flat_map(|game| [base.as_ref().map(|it| it.join("..").join(&game)), Some(game)]);
        let folders = ["wadpath", "xwadpath", "path"].into_iter().flat_map(named);
        // Scripts name folders that only some machines have.
        let folders: Vec<_> =
            folders.chain(games.flatten()).chain(base.clone()).filter(|it| it.exists()).collect();
        // A texture that is missing is to be missed, and not taken from ours.
        let builtin = Builtin { texture: Builtin::EMPTY.texture, ..BUILTIN };
        let mut search = TextureSearch::new(Some(input), &folders, None, builtin)?;
        if self.is_on("nodefaultpaths") || self.number("defaultpaths") == Some(0.0) {
            search.forget_folders_above();
        }
        if self.text("filepriority").is_none_or(|first| first.eq_ignore_ascii_case("loose")) {
            search.prefer_loose_files();
        }
        Ok(search)
    }
}

pub fn help(tool: &str, usage: &str, own: &[Flag]) -> String {
    let mut text = format!(
        "usage: {tool} [FLAGS] {usage}\n\nThis is bspc {}, with the flags of ericw-tools.\n",
        env!("CARGO_PKG_VERSION")
    );
    let headings =
        ["These have their effect", "These are taken, and change nothing", "These are errors"];
    for (kind, heading) in headings.into_iter().enumerate() {
        let kind_of = |effect| match effect {
            Effect::Key | Effect::Own => 0,
            Effect::None => 1,
            Effect::Refused(_) => 2,
        };
        let flags = own.iter().chain(table::COMMON).filter(|(.., effect)| kind_of(*effect) == kind);
        let mut names: Vec<_> = flags.flat_map(|(names, ..)| names.split_whitespace()).collect();
        names.sort_unstable();
        _ = writeln!(text, "\n{heading}:");
        names.chunks(5).for_each(|line| _ = writeln!(text, "  -{}", line.join(" -")));
    }
    text
}

/// What to say of the first of `arguments` to one of our own commands that is a flag of ericw-tools.
/// They have one dash, so `-onlyents` would be read as `-o nlyents`, and give a stale level.
pub fn complaint(arguments: impl Iterator<Item = OsString>) -> Option<String> {
    arguments.take_while(|argument| argument != "--").find_map(|argument| {
        let given = argument.to_str()?.strip_prefix('-').filter(|name| name.len() > 1)?;
        let tables = [table::QBSP, table::VIS, table::LIGHT, table::COMMON];
        let (name, _, effect) = tables.into_iter().find_map(|flags| find(flags, given))?;
        let ours =
            table::OURS.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
        let advice = match (ours, effect) {
            (Some((_, ours)), _) => format!("use {ours}"),
            (None, Effect::Key) => format!("use --set _{name}=VALUE"),
            (None, Effect::None) => "leave it out".to_owned(),
            (None, Effect::Own | Effect::Refused(_)) => {
                "`bspc drop-in` gives programs that take them".to_owned()
            }
        };
        Some(format!("`-{given}` is a flag of ericw-tools: {advice}"))
    })
}
