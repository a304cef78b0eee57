//! Looks up each texture once, and works out what a face that carries it means.

use formats::map::{FaceFlags, Map, MapFace};
use formats::search::{self, TextureSearch};
use formats::{Diagnostic, Log};
use glam::{DVec3, DVec4, UVec2};
use rustc_hash::FxHashMap;
use world::{
    Clipping, Contents, Entity, Game, Id, Layout, Palette, Surface, SurfaceFlags, Table, Texture,
};

use crate::epsilon::AXIAL;
use crate::input::entities::Part;

/// The textures and texture projections of a map, each kept once.
#[derive(Default)]
pub struct Materials {
    game: Game,
    /// As the world has it.
    lights_liquids: bool,
    pub palette: Palette,
    pub textures: Table<Texture>,
    pub surfaces: Table<Surface>,
    /// What is known of each texture beside its texels.
    pub notes: Vec<Notes>,
    by_name: FxHashMap<String, Id<Texture>>,
    by_look: FxHashMap<Look, Id<Surface>>,
}

/// A [`Surface`] with its axes as bits, which can be hashed.
type Look = ([[u32; 4]; 2], Id<Texture>, SurfaceFlags, i32);

pub struct Notes {
    /// From its .wal or .wal_json, for faces that have no flags of their own.
    defaults: FaceFlags,
    /// What its name alone implies.
    implied: FaceFlags,
    clipping: Clipping,
    pub color: Option<[u8; 3]>,
    /// The other frames of its animation.
    pub frames: Vec<Id<Texture>>,
    /// Raised only if the texture is ever drawn.
    pub missing: Option<Diagnostic>,
}

impl Materials {
    /// Finds the textures of all the brushes of `parts`.
    pub fn load(
        map: &Map,
        parts: &[Part],
        game: Game,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Self {
        for key in ["wad", "_wad"] {
            parts[0].keys.get(key).into_iter().for_each(|wads| search.add_wads(wads, log));
        }
        let lights_liquids = lights_liquids(&parts[0].keys).unwrap_or(true);
        let mut materials =
            Self { game, lights_liquids, palette: search.palette(game, log), ..Self::default() };
        let owners = parts.iter().flat_map(|part| &part.owners);
        let brushes = owners.flat_map(|&owner| &map.entities[owner].brushes);
        for face in brushes.flat_map(|brush| &brush.faces) {
            if !materials.by_name.contains_key(&face.texture) {
                let texture = materials.find(&face.texture, search, log).unwrap_or_else(|| {
                    let warning = search.missing(&face.texture).at_line(face.line);
                    materials.add_placeholder(&face.texture, warning)
                });
                materials.by_name.insert(face.texture.clone(), texture);
            }
        }
        materials
    }

    fn find(
        &mut self,
        name: &str,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Option<Id<Texture>> {
        let (first, mut next) = self.find_frame(name, search, log)?;
        // Quake 2 animates along a chain of names; Quake 1 by the character after a plus sign.
        let mut frames = Vec::new();
        let mut last = first;
        while let Some((frame, after)) = next.and_then(|name| self.find_frame(&name, search, log)) {
            self.textures[last].next_frame = Some(frame);
            frames.push(frame);
            (last, next) = (frame, after);
        }
        if let Some(stem) =
            name.strip_prefix(self.game.target().frame_marks).and_then(|rest| rest.get(1..))
        {
            for frame in "0123456789abcdefghij".chars() {
                let found = self.find_frame(&format!("{}{frame}{stem}", &name[..1]), search, log);
                frames.extend(found.map(|(frame, _)| frame));
            }
        }
        self.notes[first.index()].frames.extend(frames);
        Some(first)
    }

    /// The texture and, the first time that it is met, the name of its next frame.
    fn find_frame(
        &mut self,
        name: &str,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Option<(Id<Texture>, Option<String>)> {
        let (written, name) = (self.as_stored(name), name.to_ascii_lowercase());
        if let Some(&known) = self.by_name.get(&name) {
            return Some((known, None));
        }
        let found = search.find(&written, self.game, log)?;
        // A .wal has flags of its own, and a Quake 2 wall may well be called `skylight`.
        let has_wal = name.contains('/') && !found.texture.placeholder;
        let mut implied = FaceFlags::implied_by(&name, self.game);
        if has_wal && !found.flags.surface.contains(SurfaceFlags::SKY) {
            implied.surface.remove(SurfaceFlags::SKY);
        }
        let (defaults, color) = (found.flags, found.color);
        let clipping = self.game.target().meaning(&name).clipping;
        self.notes.push(Notes {
            defaults,
            implied,
            clipping,
            color,
            frames: Vec::new(),
            missing: None,
        });
        let id = self.textures.push(found.texture);
        self.by_name.insert(name, id);
        Some((id, found.next_frame))
    }

    /// A game that loads a texture from a file by this name may be on a system where case counts.
    fn as_stored(&self, name: &str) -> String {
        match self.game.target().layout {
            Layout::Quake1 => name.to_ascii_lowercase(),
            Layout::Quake2 => name.to_owned(),
        }
    }

    pub fn clipping(&self, face: &MapFace) -> Clipping {
        self.notes[self.by_name[&face.texture].index()].clipping
    }

    fn add_placeholder(&mut self, name: &str, warning: Diagnostic) -> Id<Texture> {
        let (written, name) = (self.as_stored(name), name.to_ascii_lowercase());
        self.notes.push(Notes {
            defaults: FaceFlags::default(),
            implied: FaceFlags::implied_by(&name, self.game),
            clipping: self.game.target().meaning(&name).clipping,
            color: None,
            frames: Vec::new(),
            missing: (!is_trigger(&name)).then_some(warning),
        });
        let id = self.textures.push(search::placeholder(&written, &self.palette));
        self.by_name.insert(name, id);
        id
    }

    /// The contents and surface flags of `face`: its own or its texture's, and those of its name.
    pub fn flags(&self, face: &MapFace, entity: &Entity) -> FaceFlags {
        let notes = &self.notes[self.by_name[&face.texture].index()];
        // Editors leave stray numbers on the faces of Quake 1 maps.
        let has_flags = self.game.target().face_flags || face.texture.contains('/');
        let mut flags = match face.flags {
            Some(flags) if has_flags => flags,
            _ => notes.defaults,
        };
        // A skip texture with flags of its own is there to be a wall that is not drawn.
        let overruled =
            if flags.surface.is_empty() { SurfaceFlags::empty() } else { SurfaceFlags::SKIP };
        flags.surface |= notes.implied.surface - overruled;
        // A clip texture may be flagged for players alone, or for monsters.
        let clips = Contents::PLAYER_CLIP | Contents::MONSTER_CLIP;
        let is_chosen =
            notes.implied.contents.intersects(clips) && flags.contents.intersects(clips);
        if !notes.implied.contents.is_empty() && !is_chosen {
            flags.contents = flags.contents.difference(Contents::SOLID) | notes.implied.contents;
        }
        if flags.surface.contains(SurfaceFlags::SKY) {
            // Some released maps set both, and mean a sky that is drawn.
            flags.surface.remove(SurfaceFlags::NO_DRAW);
        }
        // The game hides a trigger's model, and some Quake 1 engines complain if it has no faces.
        if !self.game.target().face_flags
            && is_trigger(&face.texture)
            && entity.classname().starts_with("trigger_")
        {
            flags.surface.remove(SurfaceFlags::NO_DRAW);
        }
        if flags.surface.contains(SurfaceFlags::WARP) && !self.game.target().face_flags {
            flags
                .surface
                .set(SurfaceFlags::UNLIT, !lights_liquids(entity).unwrap_or(self.lights_liquids));
        }
        if entity.is_set("zhlt_invisible") {
            flags.surface.insert(SurfaceFlags::NO_DRAW);
        }
        flags
    }

    /// The projection of `face`, for a brush that is moved so that `origin` becomes zero.
    pub fn surface(&mut self, face: &MapFace, flags: FaceFlags, origin: DVec3) -> Id<Surface> {
        let texture = self.by_name[&face.texture];
        let size = UVec2::new(self.textures[texture].width, self.textures[texture].height);
        let axes = face.texture_axes(size).map(|axis| {
            // An editor's noise, such as 1e-24, is enough to tip a corner into one more luxel.
            let is_noise = axis.abs().cmplt(DVec4::splat(AXIAL * axis.truncate().length()));
            let axis = DVec4::select(is_noise, DVec4::ZERO, axis);
            let moved = axis.with_w(axis.dot(origin.extend(1.0)));
            // Adding zero turns -0 into 0, which has other bits.
            moved.as_vec4() + 0.0
        });
        let bits = axes.map(|axis| axis.to_array().map(f32::to_bits));
        let (flags, value) = (flags.surface, flags.value);
        *(self.by_look.entry((bits, texture, flags, value)))
            .or_insert_with(|| self.surfaces.push(Surface { axes, texture, flags, value }))
    }
}

fn lights_liquids(entity: &Entity) -> Option<bool> {
    entity.switch("_litwater").or(entity.switch("_splitturb"))
}

pub fn is_trigger(texture: &str) -> bool {
    texture.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("trigger"))
}
