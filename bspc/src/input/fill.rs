//! What a brush is filled with, from its faces' flags and the class of its entity, and what that
//! makes of a leaf.

use formats::map::FaceFlags;
use world::{Contents, Entity, SurfaceFlags, Target};

use crate::input::entities::is_class;
use crate::input::settings::Settings;

/// What a brush looks like it is made of. Where two lie on each other, the greater one is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Substance {
    /// Clip, hint, origin and area portal brushes.
    Nothing,
    Mist,
    /// Mist that vis does not see through.
    VisBlocker,
    Water,
    Slime,
    Lava,
    /// Stops the player but not the eye: fences, glass, and walls that are not drawn.
    Fence,
    /// Solid detail that does not cut the faces that it stands on.
    Wall,
    /// Only in Quake 1. A Quake 2 sky is solid.
    Sky,
    Solid,
}

impl Substance {
    pub fn is_opaque(self) -> bool {
        self >= Self::Wall
    }

    pub fn is_liquid(self) -> bool {
        (Self::Water..=Self::Lava).contains(&self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    pub substance: Substance,
    pub contents: Contents,
    /// It does not shape the clusters that vis works on, and does not seal.
    pub detail: bool,
    /// Vis does not see into it, though a player can go there.
    pub is_murky: bool,
    /// Its faces are also drawn from inside.
    pub two_sided: bool,
    /// Its faces stay where they are inside another brush of the same substance.
    pub keeps_inside: bool,
    /// Its faces stay where they touch another brush of the same substance.
    pub keeps_touching: bool,
    /// It does not seal, but ericw-tools takes it for a wall, so a map may count on it to.
    pub is_wall_elsewhere: bool,
}

/// Where a brush is, as far as that bears on its fill.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub target: &'static Target,
    pub settings: &'a Settings,
    pub entity: &'a Entity,
    pub in_world: bool,
}

/// The contents that can be seen, of which a brush should have only one.
const VISIBLE: Contents = Contents::SOLID
    .union(Contents::WINDOW)
    .union(Contents::AUX)
    .union(Contents::LIQUID)
    .union(Contents::MIST);

/// The contents that make a brush something other than a plain wall.
const TELLING: Contents = VISIBLE
    .union(Contents::SKY)
    .union(Contents::PLAYER_CLIP)
    .union(Contents::MONSTER_CLIP)
    .union(Contents::AREA_PORTAL)
    .union(Contents::ORIGIN);

impl Fill {
    pub const SOLID: Self = Self {
        substance: Substance::Solid,
        contents: Contents::SOLID,
        detail: false,
        is_murky: false,
        two_sided: false,
        keeps_inside: false,
        keeps_touching: false,
        is_wall_elsewhere: false,
    };

    /// The fill of a brush with these sides, and whether they contradict each other.
    pub fn of(sides: &[FaceFlags], setting: Setting) -> (Self, bool) {
        let Setting { target, settings, entity, in_world } = setting;
        let (contents, mixed) = brush_contents(sides, target);
        let any = |flags| sides.iter().any(|side| side.surface.intersects(flags));
        let unseen = sides.iter().all(|side| side.surface.contains(SurfaceFlags::NO_DRAW));
        let class = |name| is_class(entity, name);
        let in_detail = class("func_detail") || class("func_detail_wall");
        let in_detail = in_detail
            || contents.contains(Contents::DETAIL)
            || in_world && entity.is_set("zhlt_detaillevel");
        let unseen_detail = in_world && in_detail && unseen;
        let mirrors = entity.number("_mirrorinside").map(|value| value != 0.0);

        let mut substance = substance_of(contents);
        let mut two_sided = substance.is_liquid() || contents & VISIBLE == Contents::MIST;
        if class("func_areaportal") {
            substance = Substance::Nothing;
        } else if substance == Substance::Nothing {
            // A clip brush is the same in any entity.
        } else if class("func_illusionary_visblocker") {
            (substance, two_sided) = (Substance::VisBlocker, true);
        } else if !settings.model_contents && !in_world {
            // Quake 1 has no use for a brush model's contents: any but solid would not collide.
            let clear = !substance.is_opaque() || any(SurfaceFlags::SEE_THROUGH);
            substance =
                if clear || mirrors == Some(true) { Substance::Fence } else { Substance::Solid };
            two_sided = false;
        } else if substance == Substance::Solid || substance == Substance::Fence {
            if class("func_detail_illusionary") {
                substance = Substance::Mist;
            } else if class("func_detail_fence") || any(SurfaceFlags::SEE_THROUGH) || unseen_detail
            {
                substance = Substance::Fence;
            } else if class("func_detail_wall") && substance == Substance::Solid {
                substance = Substance::Wall;
            }
        }

        let mut contents = contents_of(substance, contents);
        if class("func_areaportal") {
            contents = Contents::AREA_PORTAL;
        }
        let is_murky = substance == Substance::VisBlocker
            || substance.is_liquid() && !settings.clear_liquids && !in_detail;
        let detail = match substance {
            _ if is_murky => false,
            Substance::Solid => in_detail,
            Substance::Sky => false,
            Substance::Nothing => !any(SurfaceFlags::HINT) && contents != Contents::AREA_PORTAL,
            _ => true,
        };
        contents.set(Contents::DETAIL, detail && !substance.is_liquid() && !contents.is_empty());
        contents.set(Contents::TRANSLUCENT, target.face_flags && any(SurfaceFlags::SEE_THROUGH));
        let two_sided = mirrors.unwrap_or(two_sided) && !substance.is_opaque();
        let keeps_touching = entity.is_set("_noclipfaces") && !substance.is_opaque();
        // Crossed sheets of foliage are meant to show through each other.
        let foliage = matches!(substance, Substance::Mist | Substance::Fence)
            && (any(SurfaceFlags::ALPHA_TEST) || mirrors == Some(true));
        let keeps_inside = keeps_touching || foliage;
        let is_structure = !in_detail && !entity.classname().starts_with("func_detail");
        let is_wall_elsewhere = is_structure
            && match substance {
                // In Quake 2 its first side decides, where id's compiler asks them all.
                Substance::Fence => !target.face_flags || sides.first().is_some_and(is_plain_wall),
                Substance::Nothing => {
                    sides.iter().all(|side| side.surface.contains(SurfaceFlags::SKIP))
                        && !any(SurfaceFlags::HINT)
                        && target.face_flags
                }
                _ => false,
            };
        let fill = Self {
            substance,
            contents,
            detail,
            is_murky,
            two_sided,
            keeps_inside,
            keeps_touching,
            is_wall_elsewhere,
        };
        (fill, mixed)
    }

    pub fn seals(&self) -> bool {
        self.substance.is_opaque() && !self.detail
    }
}

/// What the brushes that overlap in a leaf add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filling {
    pub contents: Contents,
    pub blocks_vis: bool,
}

impl Filling {
    pub const SOLID: Self = Self { contents: Contents::SOLID, blocks_vis: true };

    pub fn add(&mut self, fill: &Fill) {
        self.contents |= fill.contents;
        self.blocks_vis |= fill.seals() || fill.is_murky;
        // Engines compare a leaf's contents with solid, so nothing may be mixed into that.
        for pure in [Contents::SOLID, Contents::SKY] {
            if self.contents.contains(pure) {
                self.contents = pure;
            }
        }
    }

    pub fn is_opaque(self) -> bool {
        self.contents.intersects(Contents::SOLID | Contents::SKY)
    }

    pub fn seals(self) -> bool {
        self.is_opaque() && self.blocks_vis
    }
}

/// The first side that says what the brush is decides, as in other compilers.
fn brush_contents(sides: &[FaceFlags], target: &Target) -> (Contents, bool) {
    let has = |side: &FaceFlags, flags| side.surface.intersects(flags);
    let is_hint = sides.iter().any(|side| has(side, SurfaceFlags::HINT));
    if is_hint || sides.iter().all(|side| has(side, SurfaceFlags::SKIP)) {
        return (Contents::empty(), false);
    }
    let contents = |side: &FaceFlags| match side.contents.intersects(TELLING) {
        _ if target.sky_contents && has(side, SurfaceFlags::SKY) => Contents::SKY,
        true => side.contents,
        false => side.contents | Contents::SOLID,
    };
    let says = |side: &&FaceFlags| {
        side.contents.intersects(TELLING) || !has(side, SurfaceFlags::NO_DRAW | SurfaceFlags::SKIP)
    };
    let Some(first) = sides.iter().find(says).or(sides.first()).map(contents) else {
        return (Contents::empty(), false);
    };
    // Walls, glass and sky on one brush are everyday work, and each side is drawn as it should be.
    let kind = |contents: Contents| match substance_of(contents) {
        Substance::Sky | Substance::Fence => Substance::Solid,
        other => other,
    };
    // A side that is not drawn is a wall only by default, and no one is surprised if it loses.
    let seen =
        |side: &&FaceFlags| side.contents != Contents::SOLID || !has(side, SurfaceFlags::NO_DRAW);
    let differ =
        sides.iter().filter(says).filter(seen).any(|side| kind(contents(side)) != kind(first));
    let substances = first & (Contents::SOLID | Contents::LIQUID | Contents::MIST);
    let game_only = Contents::MONSTER | Contents::DEAD_MONSTER;
    (first - game_only, differ || substances.bits().count_ones() > 1)
}

fn is_plain_wall(side: &FaceFlags) -> bool {
    !side.contents.intersects(TELLING - Contents::SOLID)
        && !side.surface.intersects(SurfaceFlags::SEE_THROUGH)
}

fn substance_of(contents: Contents) -> Substance {
    let strongest_first = [
        (Contents::ORIGIN | Contents::AREA_PORTAL, Substance::Nothing),
        (Contents::SOLID, Substance::Solid),
        (Contents::SKY, Substance::Sky),
        (Contents::WINDOW, Substance::Fence),
        (Contents::LAVA, Substance::Lava),
        (Contents::SLIME, Substance::Slime),
        (Contents::WATER, Substance::Water),
        (Contents::MIST | Contents::AUX, Substance::Mist),
    ];
    let found = strongest_first.into_iter().find(|(flags, _)| contents.intersects(*flags));
    found.map_or(Substance::Nothing, |(_, substance)| substance)
}

/// Brings `contents` into line with what the entity's class has made of the brush.
fn contents_of(substance: Substance, contents: Contents) -> Contents {
    if substance == substance_of(contents) {
        return contents;
    }
    let visible = match substance {
        Substance::Solid | Substance::Wall => Contents::SOLID,
        Substance::Fence => Contents::WINDOW,
        _ => Contents::MIST,
    };
    (contents - VISIBLE - Contents::SKY) | visible
}
