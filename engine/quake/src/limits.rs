//! How much a game's code may ask for. Past any of these, the level ends with an error.

/// The protocol numbers entities in 15 bits.
pub const ENTITIES: usize = 32_000;
/// In words of four bytes. id's game has 195, and the largest mods a few thousand.
pub const ENTITY_FIELDS: usize = 16_384;
/// For the fields of all entities together.
pub const ENTITY_BYTES: usize = 256 << 20;
/// A statement of version 6 names a global in 16 bits.
pub const GLOBALS: usize = 1 << 16;
pub const MODELS: usize = 8192;
pub const SOUNDS: usize = 8192;
/// A save has a line for each.
pub const LIGHT_STYLES: usize = 64;

pub const CALL_DEPTH: usize = 1024;
/// Calls into QuakeC from a builtin that QuakeC called. These are on the program's own stack.
pub const NESTED_CALLS: usize = 64;
/// The locals of all running functions together, in words.
pub const LOCALS: usize = 1 << 20;
/// Statements in one call from the engine. QuakeSpasm allows 16,777,216.
pub const STATEMENTS: u32 = 20_000_000;
/// Statements, searches and traces in one tick, in about the time of a statement each. It stops
/// the loops that no single call would be stopped for.
pub const WORK_PER_TICK: u64 = 300_000_000;
/// The same, for spawning a level.
pub const WORK_PER_SPAWN: u64 = 1_000_000_000;

/// What the game may send the client, or the console, in one tick.
pub const MESSAGE_BYTES: usize = 4 << 20;
/// One printed text, as in QuakeSpasm. A longer one is cut short.
pub const TEXT_BYTES: usize = 1023;
/// Console commands in one tick: an alias may call itself.
pub const COMMANDS: usize = 20_000;
/// Of each of cvars and aliases.
pub const CONSOLE_NAMES: usize = 4096;
