//! Running, jumping, swimming, climbing and flying, with Quake's numbers.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use world::{Contents, Id, Surface, SurfaceFlags, Sweep};

use super::angle::heading;
use super::slide::{FLOOR_NORMAL, STEP_HEIGHT, Sliding, slide, step_slide};
use super::solids::{Body, Solids};
use super::{Command, EYE_HEIGHT, TICK};

const RUN_SPEED: f32 = 320.0;
const SWIM_SPEED: f32 = RUN_SPEED * 0.7;
const CLIMB_SPEED: f32 = 200.0;
const FLY_SPEED: f32 = 480.0;
const JUMP_SPEED: f32 = 270.0;
/// Enough to lift the feet from under the surface onto a bank at the height of the head.
const LEAP_SPEED: f32 = 310.0;
const SINK_SPEED: f32 = 60.0;
const CURRENT_SPEED: f32 = 100.0;
/// Along each axis.
const MAX_SPEED: f32 = 2000.0;

/// The wished speed is gained this many times a second.
const ACCELERATION: f32 = 10.0;
/// In the air, only this much speed can be gained in any one direction: enough to steer by.
const AIR_SPEED: f32 = 30.0;
const FRICTION: f32 = 4.0;
/// Friction acts as if the speed were at least this, so that a slow slide ends.
const STOP_SPEED: f32 = 100.0;
/// Rising faster than this is flight, even along a ramp.
const TAKE_OFF_SPEED: f32 = 180.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Locomotion {
    #[default]
    Walk,
    Fly,
    /// Flies through walls, and touches nothing.
    Ghost,
}

/// How far up a liquid comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    #[default]
    Dry,
    Feet,
    Waist,
    Eyes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub body: Body,
    pub normal: Vec3,
    contents: Contents,
    surface: Option<Id<Surface>>,
}

/// A box of the player's size that moves by its own will.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    #[serde(with = "crate::save::triple")]
    pub origin: Vec3,
    #[serde(with = "crate::save::triple")]
    pub velocity: Vec3,
    pub pitch: f32,
    pub yaw: f32,
    pub locomotion: Locomotion,
    #[serde(skip)]
    pub ground: Option<Ground>,
    #[serde(skip)]
    pub depth: Depth,
    /// What its feet are in.
    #[serde(skip)]
    pub liquid: Contents,
    /// The jump key has been held since the last jump.
    jump_spent: bool,
    /// It is leaping out of the water, onto a bank.
    leaping: bool,
}

/// What a walker's surroundings do to it, beside being solid.
pub(super) struct Surroundings<'a> {
    pub solids: Solids<'a>,
    pub surfaces: &'a [Surface],
    pub gravity: f32,
    /// How many times as high as usual a jump goes.
    pub jump_height: f32,
    /// It is within a ladder's volume.
    pub ladder: bool,
}

/// What happened in a walker's tick.
pub(super) struct Stride {
    pub slide: Sliding,
    pub jumped: bool,
}

impl Walker {
    /// The way that it looks.
    pub fn gaze(&self) -> Vec3 {
        let slope = heading(self.pitch);
        (self.facing() * slope.x).with_z(-slope.y)
    }

    /// The way that it faces, on the level.
    pub fn facing(&self) -> Vec3 {
        heading(self.yaw).extend(0.0)
    }

    pub(super) fn advance(&mut self, command: &Command, around: &Surroundings) -> Stride {
        let solids = &around.solids;
        let before = self.origin;
        self.velocity = self.velocity.clamp(Vec3::splat(-MAX_SPEED), Vec3::splat(MAX_SPEED));
        self.jump_spent &= command.jump;
        self.leaping &= self.velocity.z > 0.0;
        let mut jumped = false;
        let slide = if self.locomotion != Locomotion::Walk {
            self.fly(command, solids)
        } else if self.holds_ladder(command, around) {
            self.climb(command, solids)
        } else if self.depth >= Depth::Waist && !self.leaping {
            self.swim(command, solids)
        } else {
            jumped = self.jump(command, JUMP_SPEED * around.jump_height.sqrt());
            match self.ground {
                Some(ground) => self.run(command, ground, around),
                None => self.fall(command, around),
            }
        };
        // Traces are exact, but their ends are rounded. In a tight corner that can be enough.
        if self.locomotion != Locomotion::Ghost && self.origin != before {
            self.origin = solids.room_near(self.origin, Sweep::SKIN).unwrap_or(before);
        }
        self.feel_liquid(solids);
        Stride { slide, jumped }
    }

    /// Feels the floor and the water again, as a save does not hold them.
    pub(super) fn find_footing(&mut self, solids: &Solids) {
        let origin = self.origin;
        if self.locomotion == Locomotion::Walk && self.velocity.z == 0.0 {
            self.find_ground(solids, 0.25);
        }
        self.origin = origin;
        self.feel_liquid(solids);
    }

    fn jump(&mut self, command: &Command, speed: f32) -> bool {
        let jumps = command.jump && !self.jump_spent && self.ground.is_some();
        if jumps {
            (self.velocity.z, self.ground, self.jump_spent) = (speed, None, true);
        }
        jumps
    }

    fn run(&mut self, command: &Command, ground: Ground, around: &Surroundings) -> Sliding {
        let flags = ground.surface.map(|surface| around.surfaces[surface.index()].flags);
        let wish = self.wish(command, self.facing()) * RUN_SPEED;
        self.velocity.z = 0.0;
        if !flags.is_some_and(|flags| flags.contains(SurfaceFlags::SLICK)) {
            self.brake(STOP_SPEED);
        }
        self.accelerate(wish + current(ground.contents | self.liquid).with_z(0.0), f32::INFINITY);
        let slide = self.follow(step_slide(&around.solids, self.origin, self.velocity));
        // Reaching a whole step down keeps the feet on stairs and slopes that fall away.
        self.find_ground(&around.solids, STEP_HEIGHT + 2.0 * Sweep::SKIN);
        slide
    }

    fn fall(&mut self, command: &Command, around: &Surroundings) -> Sliding {
        let (solids, start) = (&around.solids, self.origin);
        self.accelerate(self.wish(command, self.facing()) * RUN_SPEED, AIR_SPEED);
        // Half of the pull before the move and half after gives the true parabola.
        let pull = around.gravity * TICK / 2.0;
        self.velocity.z -= pull;
        let falling = self.velocity.z < 0.0;
        let near_floor = || solids.trace(&Sweep::player(start, start - Vec3::Z * STEP_HEIGHT)).0;
        let can_step = self.leaping || near_floor().normal.z >= FLOOR_NORMAL;
        let slide = if can_step { step_slide } else { slide };
        let slide = self.follow(slide(solids, start, self.velocity));
        let wedged = falling && slide.bumped.len() >= 2 && self.velocity.z.abs() < 0.01;
        self.velocity.z -= pull;
        if self.velocity.z <= TAKE_OFF_SPEED {
            self.find_ground(solids, 0.25);
        }
        if wedged && self.ground.is_none() {
            // Two slopes that are each too steep hold it up together, so it can jump out.
            let (body, contents) = (slide.bumped[0], Contents::SOLID);
            self.ground = Some(Ground { body, normal: Vec3::Z, contents, surface: None });
        }
        slide
    }

    fn swim(&mut self, command: &Command, solids: &Solids) -> Sliding {
        let wish = self.wish_freely(command);
        let wish = if wish == Vec3::ZERO { Vec3::NEG_Z * SINK_SPEED } else { wish * SWIM_SPEED };
        self.brake(0.0);
        self.accelerate(wish + current(self.liquid), f32::INFINITY);
        if self.depth == Depth::Waist && command.forward > 0.0 && self.faces_bank(solids) {
            (self.velocity.z, self.leaping) = (LEAP_SPEED, true);
        }
        self.drift(solids)
    }

    fn faces_bank(&self, solids: &Solids) -> bool {
        let blocked_at = |height: f32| {
            let start = self.origin + Vec3::Z * height;
            let ray = Sweep::ray(start, start + self.facing() * 28.0, Contents::BLOCKS_PLAYER);
            solids.trace(&ray).0.hit()
        };
        (blocked_at(8.0) || blocked_at(-8.0)) && !blocked_at(32.0)
    }

    fn holds_ladder(&self, command: &Command, around: &Surroundings) -> bool {
        let reach = Sweep::player(self.origin, self.origin + self.facing() * 2.0);
        (self.ground.is_none() || self.climbing(command) > 0.0)
            && (around.ladder
                || around.solids.trace(&Sweep { mask: Contents::LADDER, ..reach }).0.hit())
    }

    /// Walking at a ladder climbs it, or climbs down it for one who looks down.
    fn climbing(&self, command: &Command) -> f32 {
        match f32::from(command.jump) - f32::from(command.down) {
            0.0 if self.pitch > 30.0 => -command.forward.max(0.0),
            0.0 => command.forward.max(0.0),
            keys => keys,
        }
    }

    fn climb(&mut self, command: &Command, solids: &Solids) -> Sliding {
        let across = self.wish(command, self.facing()) * CLIMB_SPEED / 2.0;
        self.velocity = across.with_z(self.climbing(command) * CLIMB_SPEED);
        self.drift(solids)
    }

    /// Moves without weight, but can still step up, and stand.
    fn drift(&mut self, solids: &Solids) -> Sliding {
        let slide = self.follow(step_slide(solids, self.origin, self.velocity));
        self.ground = None;
        if self.velocity.z <= 0.0 {
            self.find_ground(solids, 0.25);
        }
        slide
    }

    fn fly(&mut self, command: &Command, solids: &Solids) -> Sliding {
        self.ground = None;
        self.velocity = self
            .velocity
            .move_towards(self.wish_freely(command) * FLY_SPEED, FLY_SPEED * 8.0 * TICK);
        let (origin, velocity) = (self.origin, self.velocity);
        self.follow(match self.locomotion {
            Locomotion::Ghost => {
                Sliding { origin: origin + velocity * TICK, velocity, bumped: Default::default() }
            }
            _ => slide(solids, origin, velocity),
        })
    }

    fn follow(&mut self, slide: Sliding) -> Sliding {
        (self.origin, self.velocity) = (slide.origin, slide.velocity);
        slide
    }

    /// Where the keys ask to go, at a speed of up to 1, if `ahead` is forward.
    fn wish(&self, command: &Command, ahead: Vec3) -> Vec3 {
        let right = -self.facing().xy().perp().extend(0.0);
        (ahead * command.forward + right * command.right).clamp_length_max(1.0)
    }

    fn wish_freely(&self, command: &Command) -> Vec3 {
        let rise = f32::from(command.jump) - f32::from(command.down);
        (self.wish(command, self.gaze()) + Vec3::Z * rise).clamp_length_max(1.0)
    }

    /// Adds speed along `wish` until there is as much of it, in that direction, as is wished for.
    /// Speed in other directions is left alone, which is why turning in the air gains speed.
    fn accelerate(&mut self, wish: Vec3, most: f32) {
        let (way, speed) = wish.normalize_and_length();
        let lacking = speed.min(most) - self.velocity.dot(way);
        self.velocity += way * lacking.clamp(0.0, ACCELERATION * speed * TICK);
    }

    fn brake(&mut self, stop_speed: f32) {
        let loss = self.velocity.length().max(stop_speed) * FRICTION * TICK;
        self.velocity = self.velocity.move_towards(Vec3::ZERO, loss);
    }

    /// Stands on the floor, if there is one within `reach` below.
    fn find_ground(&mut self, solids: &Solids, reach: f32) {
        let (trace, body) =
            solids.trace(&Sweep::player(self.origin, self.origin - Vec3::Z * reach));
        self.ground = (trace.normal.z >= FLOOR_NORMAL).then(|| {
            (self.origin, self.velocity.z) = (trace.end, 0.0);
            Ground { body, normal: trace.normal, contents: trace.contents, surface: trace.surface }
        });
    }

    fn feel_liquid(&mut self, solids: &Solids) {
        let at = |height: f32| solids.contents(self.origin + Vec3::Z * height);
        let feet = at(-23.0);
        self.depth = match feet.intersects(Contents::LIQUID) {
            false => Depth::Dry,
            true if !at(4.0).intersects(Contents::LIQUID) => Depth::Feet,
            true if !at(EYE_HEIGHT).intersects(Contents::LIQUID) => Depth::Waist,
            true => Depth::Eyes,
        };
        self.liquid = if self.depth == Depth::Dry { Contents::empty() } else { feet };
    }
}

/// The flow of a Quake 2 stream or conveyor belt.
fn current(contents: Contents) -> Vec3 {
    const FLOWS: [(Contents, Vec3); 6] = [
        (Contents::CURRENT_0, Vec3::X),
        (Contents::CURRENT_90, Vec3::Y),
        (Contents::CURRENT_180, Vec3::NEG_X),
        (Contents::CURRENT_270, Vec3::NEG_Y),
        (Contents::CURRENT_UP, Vec3::Z),
        (Contents::CURRENT_DOWN, Vec3::NEG_Z),
    ];
    let flows = FLOWS.iter().filter(|(flag, _)| contents.contains(*flag));
    flows.map(|(_, way)| *way * CURRENT_SPEED).sum()
}
