//! The QuakeC machine: a program's memory, and the loop that runs it. It knows no builtin.
//!
//! Its owner calls [`Machine::enter`], and then [`Machine::run`] until that is done. Each time
//! that `run` stops at a builtin, the owner does it, and may call into QuakeC again meanwhile.

mod entities;
mod run;
mod strings;
mod system;
mod text;
mod value;

use std::cell::Cell;
use std::sync::Arc;

use crate::error::{Error, Result, plain};
use crate::limits;
use crate::progs::{Body, Progs, Type};
use entities::Entities;
use strings::Strings;
pub(crate) use system::{field, global};
pub(crate) use value::{EntityId, Field, FunctionId, Global, StringId, Value};

const RETURN: usize = 1;
/// Each of the eight arguments has three words.
const FIRST_ARGUMENT: usize = 4;

/// Any operand names a global, with room after it for a vector or a function's parameters.
/// So the loop need not check one.
type Globals = [u32; limits::GLOBALS + 24];

/// A function that has been called and has not returned.
struct Frame {
    function: FunctionId,
    /// The statement at which its caller goes on.
    return_to: usize,
}

pub(crate) struct Machine {
    pub progs: Arc<Progs>,
    pub entities: Entities,
    pub strings: Strings,
    /// Once the level has spawned, to write to the world is a fault: it means a null entity.
    pub world_is_locked: bool,
    globals: Box<Globals>,
    frames: Vec<Frame>,
    /// What each running function found in its locals, to be put back as it returns.
    saved_locals: Vec<u32>,
    next_statement: usize,
    argument_count: usize,
    statements_left: u32,
    work_left: Cell<u64>,
}

impl Machine {
    pub fn new(progs: Arc<Progs>) -> Self {
        let mut globals = progs.initial_globals.clone();
        globals.resize(size_of::<Globals>() / 4, 0);
        Self {
            entities: Entities::new(progs.entity_size),
            strings: Strings::new(&progs.strings),
            world_is_locked: false,
            globals: globals.try_into().expect("it was just given that length"),
            frames: Vec::new(),
            saved_locals: Vec::new(),
            next_statement: 0,
            argument_count: 0,
            statements_left: 0,
            work_left: Cell::new(0),
            progs,
        }
    }

    #[inline(always)]
    pub fn global<T: Value>(&self, global: Global<T>) -> T {
        T::read(&self.globals[global.0..])
    }

    #[inline(always)]
    pub fn set_global<T: Value>(&mut self, global: Global<T>, value: T) {
        value.write(&mut self.globals[global.0..]);
    }

    /// Of the builtin that is being called.
    #[inline]
    pub fn argument<T: Value>(&self, number: usize) -> T {
        T::read(&self.globals[FIRST_ARGUMENT + 3 * number..])
    }

    pub fn argument_count(&self) -> usize {
        self.argument_count
    }

    #[inline]
    pub fn entity_argument(&self, number: usize) -> Result<EntityId> {
        self.entities.checked(self.argument(number))
    }

    pub fn string_argument(&self, number: usize) -> Result<&[u8]> {
        let text = self.strings.get(self.argument(number))?;
        self.charge(text.len());
        Ok(text)
    }

    pub fn string_field_argument(&self, number: usize) -> Result<Field<StringId>> {
        match self.argument::<u32>(number) as usize {
            offset if offset < self.entities.size => Ok(Field::at(offset)),
            offset => Err(Error::new(format!("there is no field {offset}"))),
        }
    }

    /// Gives the builtin's result.
    #[inline]
    pub fn give<T: Value>(&mut self, value: T) {
        value.write(&mut self.globals[RETURN..]);
    }

    /// A field that only some games have.
    pub fn float_field(&self, name: &str) -> Option<Field<f32>> {
        let field = self.progs.fields.find(name.as_bytes())?;
        (field.kind == Type::Float).then(|| Field::at(field.offset))
    }

    /// Starts a tick, or a level, that may do this much.
    pub fn allow_work(&mut self, work: u64) {
        self.work_left.set(work);
    }

    /// Counts work that the game caused outside its own statements.
    #[inline]
    pub fn charge(&self, work: usize) {
        self.work_left.set(self.work_left.get().saturating_sub(work as u64));
    }

    #[inline]
    pub fn check_work(&self) -> Result {
        if self.work_left.get() == 0 {
            return Err(Error::new("runaway loop: the game does too much in one tick"));
        }
        Ok(())
    }

    /// How many functions are running.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The running functions, innermost first.
    pub fn stack(&self) -> Vec<String> {
        let describe = |frame: &Frame| {
            let function = &self.progs.functions.all[frame.function.0 as usize];
            match plain(&function.file) {
                file if file.is_empty() => plain(&function.name),
                file => format!("{} ({file})", plain(&function.name)),
            }
        };
        self.frames.iter().rev().map(describe).collect()
    }

    /// Starts a call from the engine. False if `function` is a builtin, and nothing was started.
    pub fn enter(&mut self, function: FunctionId) -> Result<bool> {
        if self.frames.is_empty() {
            self.statements_left = limits::STATEMENTS;
        }
        self.argument_count = 0;
        let Self { progs, globals, frames, saved_locals, next_statement, .. } = self;
        let Body::Code(start) = run::look_up(progs, function)?.body else { return Ok(false) };
        let frame = Frame { function, return_to: std::mem::replace(next_statement, start) };
        let work = run::push_frame(progs, globals, frames, saved_locals, frame)?;
        self.charge(work);
        Ok(true)
    }
}
