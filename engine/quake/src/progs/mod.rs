//! progs.dat, version 6: a game's compiled QuakeC.
//!
//! The reader checks all that the machine then takes on trust: that each function's locals are
//! globals, and that each definition lies within its table.

mod op;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, plain};
use crate::limits;
pub(crate) use op::{Op, Statement};

const VERSION: u32 = 6;
/// The checksum of the globals and fields that Quake's engine and its games agree on.
const SYSTEM_CRC: u32 = 5927;
const QUAKEWORLD_CRC: u32 = 54730;
/// How many words of each entity those fields take.
const SYSTEM_FIELDS: usize = 105;
const LONGEST_NAME: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    String,
    Float,
    Vector,
    Entity,
    Field,
    Function,
    /// `void`, and other engines' types. None is read from text or saved.
    Other,
}

impl Type {
    pub fn words(self) -> usize {
        if self == Self::Vector { 3 } else { 1 }
    }
}

pub(crate) type Name = Box<[u8]>;

/// A global or a field.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: Name,
    pub kind: Type,
    pub offset: usize,
    /// A global that is no constant and no local.
    pub is_saved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    /// Its first statement.
    Code(usize),
    /// The engine's function of this number, or of this function's name if the number is 0.
    Builtin(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub file: Name,
    pub body: Body,
    /// The globals that are its locals, parameters first.
    pub first_local: usize,
    pub locals: usize,
    /// In words: 1 or 3 for each parameter, then 0.
    pub parameter_sizes: [u8; 8],
}

/// Things in the file's order, that can also be found by name.
#[derive(Debug)]
pub(crate) struct Named<T> {
    pub all: Vec<T>,
    places: FxHashMap<Name, usize>,
}

impl<T> Named<T> {
    /// Of several with one name, the first counts.
    fn new(all: Vec<T>, name: impl Fn(&T) -> &Name) -> Self {
        let places = all.iter().enumerate().rev().map(|(at, it)| (name(it).clone(), at)).collect();
        Self { all, places }
    }

    pub fn position(&self, name: &[u8]) -> Option<usize> {
        self.places.get(name).copied()
    }

    pub fn find(&self, name: &[u8]) -> Option<&T> {
        Some(&self.all[self.position(name)?])
    }
}

#[derive(Debug)]
pub(crate) struct Progs {
    pub statements: Vec<Statement>,
    pub functions: Named<Function>,
    pub globals: Named<Definition>,
    pub fields: Named<Definition>,
    pub strings: Vec<u8>,
    pub initial_globals: Vec<u32>,
    /// In words.
    pub entity_size: usize,
}

impl Progs {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let Some(header) = bytes.first_chunk::<60>() else {
            return Err(Error::new("it is too short to be compiled QuakeC"));
        };
        let header: [u32; 15] = words(header);
        check_kind(header[0], header[1])?;
        let file = File { bytes, header };

        let strings = file.table::<1>(4, "strings")?.as_flattened();
        let initial_globals: Vec<u32> =
            file.table(5, "globals")?.iter().copied().map(u32::from_le_bytes).collect();
        let entity_size = (header[14] as usize).max(SYSTEM_FIELDS);
        check_limit(initial_globals.len(), limits::GLOBALS, "globals")?;
        check_limit(entity_size, limits::ENTITY_FIELDS, "fields")?;

        let statement = |record: &[u8; 8]| {
            let halves = record.as_chunks().0;
            Statement::decode(std::array::from_fn(|at| u16::from_le_bytes(halves[at])))
        };
        let definitions = |table, what, room| -> Result<Vec<Definition>> {
            file.table(table, what)?.iter().map(|it| definition(it, strings, room)).collect()
        };
        let mut globals = definitions(1, "definitions of globals", limits::GLOBALS)?;
        // A local may have the name of a global, and a save means the global.
        globals.sort_by_key(|global| !global.is_saved);
        let fields = definitions(2, "definitions of fields", entity_size)?;
        let functions = file.table(3, "functions")?.iter().map(|it| function(it, strings));
        Ok(Self {
            statements: file.table(0, "statements")?.iter().map(statement).collect(),
            functions: Named::new(functions.collect::<Result<_>>()?, |it| &it.name),
            globals: Named::new(globals, |it| &it.name),
            fields: Named::new(fields, |it| &it.name),
            strings: strings.to_vec(),
            initial_globals,
            entity_size,
        })
    }

    /// The value that a float was compiled with.
    pub fn constant(&self, name: &str) -> Option<f32> {
        let global = self.globals.find(name.as_bytes()).filter(|it| it.kind == Type::Float)?;
        self.initial_globals.get(global.offset).copied().map(f32::from_bits)
    }
}

struct File<'a> {
    bytes: &'a [u8],
    header: [u32; 15],
}

impl<'a> File<'a> {
    fn table<const SIZE: usize>(&self, number: usize, what: &str) -> Result<&'a [[u8; SIZE]]> {
        let (start, count) = (self.header[2 + 2 * number], self.header[3 + 2 * number]);
        let rest = self.bytes.get(start as usize..);
        rest.and_then(|rest| rest.as_chunks().0.get(..count as usize))
            .ok_or_else(|| Error::new(format!("it is cut short: its {what} run past its end")))
    }
}

fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|at| u32::from_le_bytes(bytes.as_chunks().0[at]))
}

fn check_kind(version: u32, crc: u32) -> Result {
    Err(Error::new(match (version, crc) {
        (VERSION, SYSTEM_CRC) => return Ok(()),
        (VERSION, QUAKEWORLD_CRC) => "it is a QuakeWorld server's, not Quake's".to_owned(),
        (VERSION, _) => format!("its system globals and fields are not Quake's (checksum {crc})"),
        (7, _) => "it is version 7, for FTE; compile it for standard Quake, version 6".to_owned(),
        _ => "it is not compiled QuakeC of version 6".to_owned(),
    }))
}

fn check_limit(count: usize, limit: usize, what: &str) -> Result {
    if count > limit {
        return Err(Error::new(format!("it has {count} words of {what}; the limit is {limit}")));
    }
    Ok(())
}

/// Programs that strip or scramble a progs.dat leave names that point nowhere. Those are empty.
fn name(strings: &[u8], offset: u32) -> Name {
    let rest = strings.get(offset as usize..).unwrap_or_default();
    rest.iter().copied().take(LONGEST_NAME).take_while(|&byte| byte != 0).collect()
}

fn definition(record: &[u8; 8], strings: &[u8], room: usize) -> Result<Definition> {
    const SAVED: u32 = 1 << 15;
    let [kind_and_offset, name_offset] = words(record);
    let kind = match kind_and_offset & (SAVED - 1) {
        1 => Type::String,
        2 => Type::Float,
        3 => Type::Vector,
        4 => Type::Entity,
        5 => Type::Field,
        6 => Type::Function,
        _ => Type::Other,
    };
    let (name, offset) = (name(strings, name_offset), (kind_and_offset >> 16) as usize);
    if kind != Type::Other && offset + kind.words() > room {
        return Err(Error::new(format!(
            "it is damaged: `{}` lies outside its table",
            plain(&name)
        )));
    }
    Ok(Definition { name, kind, offset, is_saved: kind_and_offset & SAVED != 0 })
}

fn function(record: &[u8; 36], strings: &[u8]) -> Result<Function> {
    let [start, first_local, locals, _profile, name_offset, file, parameters] = words(record);
    let body = match start as i32 {
        1.. => Body::Code(start as usize),
        number => Body::Builtin(number.unsigned_abs()),
    };
    let name = name(strings, name_offset);
    let size = |at: usize| if (at as i32) < parameters as i32 { record[28 + at].min(3) } else { 0 };
    let (first_local, locals) = (first_local as usize, locals as usize);
    if matches!(body, Body::Code(_)) && first_local.saturating_add(locals) > limits::GLOBALS {
        let name = plain(&name);
        return Err(Error::new(format!("it is damaged: the locals of `{name}` are no globals")));
    }
    let (file, parameter_sizes) = (self::name(strings, file), std::array::from_fn(size));
    Ok(Function { name, file, body, first_local, locals, parameter_sizes })
}
