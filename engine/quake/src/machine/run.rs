//! The loop that runs statements.

use glam::Vec3;

use super::{EntityId, FunctionId, StringId, Value, field, global};
use super::{FIRST_ARGUMENT, Frame, Globals, Machine, RETURN};
use crate::error::{Error, Result};
use crate::limits;
use crate::numbers::int;
use crate::progs::{Body, Function, Op, Progs, Statement};

impl Machine {
    /// Runs until only `depth` functions are left running, or until a builtin is called, which it gives.
    pub fn run(&mut self, depth: usize) -> Result<Option<FunctionId>> {
        let allowed = self.statements_left;
        let mut extra_work = 0;
        let stop = self.run_statements(depth, &mut extra_work);
        self.charge((allowed - self.statements_left) as usize + extra_work as usize);
        self.check_work()?;
        stop
    }

    /// Adds to `extra_work` what costs more than a statement should: long strings, many locals.
    fn run_statements(&mut self, depth: usize, extra_work: &mut u64) -> Result<Option<FunctionId>> {
        let Self { progs, globals, entities, strings, frames, saved_locals, .. } = self;
        let (progs, globals): (&Progs, &mut Globals) = (progs, globals);
        let statements = progs.statements.as_slice();
        let (entity_size, entity_count) = (entities.size, entities.count());
        let (mut next, mut left) = (self.next_statement, self.statements_left);
        let work_left = self.work_left.get();

        macro_rules! get {
            ($kind:ty, $operand:expr) => {
                <$kind as Value>::read(&globals[usize::from($operand)..])
            };
        }
        macro_rules! set {
            ($operand:expr, $value:expr) => {{
                let value = $value;
                value.write(&mut globals[usize::from($operand)..]);
            }};
        }
        // Where in `entities.words` a field of so many words is.
        let address = |entity: u32, field: u32, words: usize| {
            if entity >= entity_count || field as usize > entity_size - words {
                return Err(no_such_field(entity, entity_count, field));
            }
            Ok(entity as usize * entity_size + field as usize)
        };

        let stop = loop {
            let Some(&Statement { op, a, b, c }) = statements.get(next) else {
                return Err(Error::new("it jumped out of the program"));
            };
            if left == 0 {
                return Err(runaway());
            }
            left -= 1;
            let here = next;
            next += 1;
            let jump = |distance: u16| here.wrapping_add_signed(isize::from(distance as i16));
            match op {
                Op::Multiply => set!(c, get!(f32, a) * get!(f32, b)),
                Op::Dot => set!(c, get!(Vec3, a).dot(get!(Vec3, b))),
                Op::FloatTimesVector => set!(c, get!(f32, a) * get!(Vec3, b)),
                Op::VectorTimesFloat => set!(c, get!(Vec3, a) * get!(f32, b)),
                Op::Divide => set!(c, get!(f32, a) / get!(f32, b)),
                Op::Add => set!(c, get!(f32, a) + get!(f32, b)),
                Op::AddVectors => set!(c, get!(Vec3, a) + get!(Vec3, b)),
                Op::Subtract => set!(c, get!(f32, a) - get!(f32, b)),
                Op::SubtractVectors => set!(c, get!(Vec3, a) - get!(Vec3, b)),
                Op::BitAnd => set!(c, (int(get!(f32, a)) & int(get!(f32, b))) as f32),
                Op::BitOr => set!(c, (int(get!(f32, a)) | int(get!(f32, b))) as f32),

                Op::Equal => set!(c, get!(f32, a) == get!(f32, b)),
                Op::EqualVectors => set!(c, get!(Vec3, a) == get!(Vec3, b)),
                Op::EqualWords => set!(c, get!(u32, a) == get!(u32, b)),
                Op::Unequal => set!(c, get!(f32, a) != get!(f32, b)),
                Op::UnequalVectors => set!(c, get!(Vec3, a) != get!(Vec3, b)),
                Op::UnequalWords => set!(c, get!(u32, a) != get!(u32, b)),
                Op::EqualStrings | Op::UnequalStrings => {
                    let equal = strings.equal(get!(StringId, a), get!(StringId, b), extra_work)?;
                    set!(c, equal == (op == Op::EqualStrings));
                    if *extra_work > work_left {
                        break None;
                    }
                }
                Op::AtMost => set!(c, get!(f32, a) <= get!(f32, b)),
                Op::AtLeast => set!(c, get!(f32, a) >= get!(f32, b)),
                Op::Less => set!(c, get!(f32, a) < get!(f32, b)),
                Op::Greater => set!(c, get!(f32, a) > get!(f32, b)),
                Op::And => set!(c, get!(bool, a) & get!(bool, b)),
                Op::Or => set!(c, get!(bool, a) | get!(bool, b)),
                Op::Not => set!(c, !get!(bool, a)),
                Op::NotVector => set!(c, get!(Vec3, a) == Vec3::ZERO),
                Op::NotString => set!(c, strings.is_empty(get!(StringId, a))?),
                Op::NotWord => set!(c, get!(u32, a) == 0),

                Op::Copy => set!(b, get!(u32, a)),
                Op::CopyVector => set!(b, get!(Vec3, a)),
                Op::Load => set!(c, entities.words[address(get!(u32, a), get!(u32, b), 1)?]),
                Op::LoadVector => {
                    set!(c, Vec3::read(&entities.words[address(get!(u32, a), get!(u32, b), 3)?..]));
                }
                Op::Address => {
                    if get!(EntityId, a) == EntityId::WORLD && self.world_is_locked {
                        return Err(Error::new("assignment to a field of the world"));
                    }
                    set!(c, address(get!(u32, a), get!(u32, b), 1)? as u32);
                }
                Op::Store => {
                    let word = entities.words.get_mut(get!(u32, b) as usize);
                    *word.ok_or_else(bad_pointer)? = get!(u32, a);
                }
                Op::StoreVector => {
                    let onward = entities.words.get_mut(get!(u32, b) as usize..);
                    let words = onward.and_then(|words| words.get_mut(..3));
                    get!(Vec3, a).write(words.ok_or_else(bad_pointer)?);
                }
                Op::State => {
                    let entity = entities.checked(get!(EntityId, global::SELF.0))?;
                    let time = f64::from(get!(f32, global::TIME.0));
                    entities.set(entity, field::NEXTTHINK, (time + 0.1) as f32);
                    entities.set(entity, field::FRAME, get!(f32, a));
                    entities.set(entity, field::THINK, get!(FunctionId, b));
                }

                // These test the word, so that -0 and the empty string are true, as in Quake.
                Op::If if get!(u32, a) != 0 => next = jump(b),
                Op::IfNot if get!(u32, a) == 0 => next = jump(b),
                Op::If | Op::IfNot => {}
                Op::Goto => next = jump(a),
                Op::Call => {
                    let function = get!(FunctionId, a);
                    let Body::Code(start) = look_up(progs, function)?.body else {
                        self.argument_count = usize::from(c);
                        break Some(function);
                    };
                    let frame = Frame { function, return_to: next };
                    *extra_work += push_frame(progs, globals, frames, saved_locals, frame)? as u64;
                    next = start;
                    if *extra_work > work_left {
                        break None;
                    }
                }
                Op::Return => {
                    set!(RETURN, get!(Vec3, a));
                    next = pop_frame(progs, globals, frames, saved_locals);
                    if frames.len() == depth {
                        break None;
                    }
                }
                Op::Unknown => {
                    return Err(Error::new(format!("instruction {c} is not one of Quake's")));
                }
            }
        };
        (self.next_statement, self.statements_left) = (next, left);
        Ok(stop)
    }
}

#[inline]
pub(super) fn look_up(progs: &Progs, function: FunctionId) -> Result<&Function> {
    match progs.functions.all.get(function.0 as usize) {
        _ if function == FunctionId::NONE => Err(Error::new("a null function was called")),
        Some(found) => Ok(found),
        None => Err(Error::new(format!("there is no function {}", function.0))),
    }
}

/// Puts the function's locals aside, and its arguments in their place. Gives the work that took.
#[inline]
pub(super) fn push_frame(
    progs: &Progs,
    globals: &mut Globals,
    frames: &mut Vec<Frame>,
    saved_locals: &mut Vec<u32>,
    frame: Frame,
) -> Result<usize> {
    let function = &progs.functions.all[frame.function.0 as usize];
    if frames.len() == limits::CALL_DEPTH || saved_locals.len() > limits::LOCALS {
        return Err(Error::new(format!("stack overflow, {} calls deep", frames.len())));
    }
    frames.push(frame);
    if function.locals > 0 {
        saved_locals.extend_from_slice(&globals[function.first_local..][..function.locals]);
    }
    let (mut from, mut to) = (FIRST_ARGUMENT, function.first_local);
    for &size in &function.parameter_sizes {
        match size {
            0 => break,
            1 => globals[to] = globals[from],
            _ => Vec3::read(&globals[from..]).write(&mut globals[to..]),
        }
        (from, to) = (from + 3, to + usize::from(size));
    }
    Ok(function.locals / 4)
}

/// Gives the statement at which to go on.
#[inline]
fn pop_frame(
    progs: &Progs,
    globals: &mut Globals,
    frames: &mut Vec<Frame>,
    saved_locals: &mut Vec<u32>,
) -> usize {
    let frame = frames.pop().expect("a statement runs only within a function");
    let function = &progs.functions.all[frame.function.0 as usize];
    if function.locals > 0 {
        let kept = saved_locals.len() - function.locals;
        globals[function.first_local..][..function.locals].copy_from_slice(&saved_locals[kept..]);
        saved_locals.truncate(kept);
    }
    frame.return_to
}

#[cold]
fn runaway() -> Error {
    Error::new(format!("runaway loop: {} statements in one call", limits::STATEMENTS))
}

#[cold]
fn no_such_field(entity: u32, entity_count: u32, field: u32) -> Error {
    Error::new(match entity < entity_count {
        true => format!("there is no field {field}"),
        false => format!("there is no entity {entity}"),
    })
}

#[cold]
fn bad_pointer() -> Error {
    Error::new("a pointer leads outside the entities")
}
