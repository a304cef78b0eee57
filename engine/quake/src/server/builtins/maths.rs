//! Builtins that only work something out.

use glam::Vec3;

use super::Server;
use crate::angles::{self, whole_degrees};
use crate::machine::global;

impl Server {
    /// Returns whether `number` is one of these.
    pub(super) fn maths_builtin(&mut self, number: u32) -> bool {
        let machine = &mut self.machine;
        let (vector, [a, b, c]) =
            (machine.argument::<Vec3>(0), [0, 1, 2].map(|at| machine.argument::<f32>(at)));
        let given = (0..machine.argument_count()).map(|at| machine.argument::<f32>(at));
        match number {
            1 => {
                let globals = [global::V_FORWARD, global::V_RIGHT, global::V_UP];
                globals
                    .into_iter()
                    .zip(angles::axes(vector))
                    .for_each(|(global, axis)| machine.set_global(global, axis));
            }
            // Never quite 0 or 1, on which some games go wrong.
            7 => machine.give((f32::from(self.random.u16(..0x8000)) + 0.5) / 32768.0),
            9 => machine.give(vector.as_dvec3().normalize_or_zero().as_vec3()),
            12 => machine.give(vector.as_dvec3().length() as f32),
            13 => machine.give(yaw(vector)),
            26 | 27 => {
                let text = match number {
                    26 if a == a.trunc() && a.abs() < 2e9 => format!("{}", a as i32),
                    26 => format!("{a:5.1}"),
                    _ => format!("'{:5.1} {:5.1} {:5.1}'", vector.x, vector.y, vector.z),
                };
                let string = machine.strings.add_temporary(text.as_bytes());
                machine.give(string);
            }
            36 => machine.give(a.round() + 0.0),
            37 => machine.give(a.floor()),
            38 => machine.give(a.ceil()),
            43 => machine.give(a.abs()),
            51 => {
                let level = vector.truncate().length();
                let pitch = match (level, vector.z > 0.0) {
                    (0.0, true) => 90.0,
                    (0.0, false) => 270.0,
                    _ => whole_degrees(vector.z, level),
                };
                machine.give(Vec3::new(pitch, yaw(vector), 0.0));
            }
            60 => machine.give(a.sin()),
            61 => machine.give(a.cos()),
            62 => machine.give(a.sqrt()),
            94 => machine.give(given.fold(a, f32::min)),
            95 => machine.give(given.fold(a, f32::max)),
            96 => machine.give(b.min(c).max(a)),
            97 => machine.give(a.powf(b)),
            _ => return false,
        }
        true
    }
}

fn yaw(vector: Vec3) -> f32 {
    if vector.x == 0.0 && vector.y == 0.0 { 0.0 } else { whole_degrees(vector.y, vector.x) }
}
