//! Our palette and textures. They are drawn when a map asks for them, straight into its palette.
#![forbid(unsafe_code)]

mod alien;
mod interior;
mod masonry;
mod metal;
mod nature;
pub mod noise;
mod paint;
mod palette;
mod tools;
mod wood;

use formats::indexed::{Indexer, LinearPicture, Style};
use formats::map::FaceFlags;
use formats::search::Found;
use glam::UVec2;
use world::{Contents, SurfaceFlags};

use paint::{Painter, draw};
pub use palette::palette;

/// Ends the name of the same texture with twice the texels each way, for use at a scale of 0.5.
const FINE: &str = "_2x";
/// Ends the name of a texture's second, alien look.
const TWIN: char = '~';
/// Enough to hide the steps of a ramp in smooth plaster, and too little to be seen as a pattern.
const DITHER: f32 = 0.6;
const GROUNDS: usize = 16;

const MATERIALS: &[(&str, [u32; 2], Painter)] = &[
    ("brick", [128, 128], masonry::brick),
    ("checker", [128, 128], masonry::checker),
    ("cobbles", [128, 128], masonry::cobbles),
    ("column", [64, 128], masonry::column),
    ("concrete", [128, 128], masonry::concrete),
    ("limestone", [64, 64], masonry::limestone),
    ("marble", [128, 128], masonry::marble),
    ("mosaic", [64, 64], masonry::mosaic),
    ("paving", [128, 128], masonry::paving),
    ("pool", [64, 64], masonry::pool),
    ("roof", [128, 128], masonry::roof),
    ("sandstone", [128, 128], masonry::sandstone),
    ("stone", [128, 128], masonry::stone),
    ("tiles", [128, 128], masonry::tiles),
    ("trim", [128, 32], masonry::trim),
    ("carpet", [64, 64], interior::carpet),
    ("ceiling", [128, 128], interior::ceiling),
    ("cupboard", [32, 32], interior::cupboard),
    ("glass", [64, 64], interior::glass),
    ("painting", [64, 64], interior::painting),
    ("plaster", [128, 128], interior::plaster),
    ("room_wall", [128, 128], interior::room_wall),
    ("rug", [128, 64], interior::rug),
    ("stucco", [128, 128], interior::stucco),
    ("wallpaper", [128, 128], interior::wallpaper),
    ("window", [64, 128], interior::window),
    ("{banner", [64, 128], interior::banner),
    ("beam", [128, 64], wood::beam),
    ("bookshelf", [128, 128], wood::bookshelf),
    ("crate", [64, 64], wood::crate_side),
    ("door", [64, 128], wood::door),
    ("floor", [128, 128], wood::floor),
    ("gate", [128, 128], wood::gate),
    ("parquet", [128, 128], wood::parquet),
    ("planks", [128, 128], wood::planks),
    ("blade", [64, 64], metal::blade),
    ("brass", [32, 32], metal::brass),
    ("grate", [64, 64], metal::grate),
    ("iron", [32, 32], metal::iron),
    ("lamp", [32, 32], metal::lamp),
    ("metal", [128, 128], metal::plates),
    ("plate", [64, 64], metal::plate),
    ("{fence", [64, 64], metal::fence),
    ("dirt", [128, 128], nature::dirt),
    ("grass", [128, 128], nature::grass),
    ("hedge", [64, 64], nature::hedge),
    ("rock", [128, 128], nature::rock),
    ("sand", [128, 128], nature::sand),
    ("{leaves", [128, 128], nature::leaves),
    ("*lava", [64, 64], nature::lava),
    ("*slime", [64, 64], nature::slime),
    ("*water", [64, 64], nature::water),
    ("sky", [256, 128], nature::sky),
    ("sky_day", [128, 128], nature::sky_day),
    ("sky_dusk", [256, 128], nature::sky_dusk),
];
const GLOWING: [&str; 3] = ["lamp", "window", "*lava"];

const TOOLS: [(&str, u32); 5] = [
    ("clip", 0x70448c),
    ("hint", 0xb48e24),
    ("origin", 0xb03030),
    ("skip", 0x207082),
    ("trigger", 0xa26e3a),
];

pub fn names() -> Vec<String> {
    let plain = MATERIALS.iter().map(|(name, ..)| name.to_string());
    let fine = plain.clone().filter(|name| !name.starts_with("sky")).map(|name| name + FINE);
    let runes = (0..metal::RUNE_FRAMES).map(|frame| format!("+{frame}rune"));
    let grounds = (0..GROUNDS).map(|step| format!("ground{step}"));
    let tools = TOOLS.iter().map(|(name, _)| name.to_string());
    plain.chain(runes).chain(grounds).chain(tools).chain(fine).collect()
}

pub fn find(name: &str, indexer: &mut Indexer) -> Option<Found> {
    if let Some(first) = name.strip_suffix(TWIN) {
        return twin(first, indexer);
    }
    let mut style = Style { dither: DITHER, ..Style::for_name(name) };
    let mut next_frame = None;
    let picture = if let Some(frame) = numbered(name, "+", "rune", metal::RUNE_FRAMES) {
        style.fullbright = true;
        next_frame = Some(format!("+{}rune", (frame + 1) % metal::RUNE_FRAMES));
        draw(UVec2::splat(64), 1, |p| metal::rune(p, frame))
    } else if let Some(step) = numbered(name, "ground", "", GROUNDS) {
        ground(step as f32 / (GROUNDS - 1) as f32)
    } else if let Some(&(word, color)) = TOOLS.iter().find(|(word, _)| *word == name) {
        draw(UVec2::splat(64), 1, |p| tools::label(p, word, color))
    } else {
        let (plain, fineness) = split_fineness(name);
        let (_, size, painter) = MATERIALS.iter().find(|(known, ..)| *known == plain)?;
        style.fullbright = GLOWING.contains(&plain);
        draw(UVec2::from(*size), fineness, painter)
    };
    let texture = match style.fullbright && *indexer.palette() == palette() {
        true => Indexer::new(palette::for_lamps()).texture(name, &picture, style),
        false => indexer.texture(name, &picture, style),
    };
    Some(Found { texture, flags: flags(name), next_frame, color: None })
}

fn twin(first: &str, indexer: &mut Indexer) -> Option<Found> {
    let is_material =
        TOOLS.iter().all(|tool| tool.0 != first) && names().iter().any(|it| it == first);
    let (plain, fineness) = split_fineness(is_material.then_some(first)?);
    let (size, painter) = alien::twin_of(plain);
    let (name, picture) = (format!("{first}{TWIN}"), draw(size.into(), fineness, painter));
    let style = Style { dither: DITHER, fullbright: true, ..Style::for_name(first) };
    let texture = match *indexer.palette() == palette() {
        true => Indexer::new(palette::for_aliens()).texture(&name, &picture, style),
        false => indexer.texture(&name, &picture, style),
    };
    Some(Found { flags: flags(first), ..texture.into() })
}

fn split_fineness(name: &str) -> (&str, u32) {
    name.strip_suffix(FINE).map_or((name, 1), |plain| (plain, 2))
}

fn numbered(name: &str, before: &str, after: &str, count: usize) -> Option<usize> {
    name.strip_prefix(before)?.strip_suffix(after)?.parse().ok().filter(|&number| number < count)
}

/// Terrain at the height `h`, from dirt at 0 to rock at 1.
fn ground(h: f32) -> LinearPicture {
    static ENDS: std::sync::OnceLock<[LinearPicture; 2]> = std::sync::OnceLock::new();
    let ends = || [nature::dirt, nature::rock].map(|painter| draw(UVec2::splat(128), 1, painter));
    // Not `get_or_init`: drawing waits on other threads, which may be asking for ground too.
    let [dirt, rock] = ENDS.get().unwrap_or_else(|| {
        let drawn = ends();
        ENDS.get_or_init(|| drawn)
    });
    LinearPicture::from_fn(dirt.width, dirt.height, |x, y| dirt.at(x, y).lerp(rock.at(x, y), h))
}

/// For its .wal, as Quake 2 and its other compilers take nothing from a name.
fn flags(name: &str) -> FaceFlags {
    let mut flags = FaceFlags::implied_by(name, world::Game::Quake2);
    flags.contents.set(Contents::WINDOW, flags.surface == SurfaceFlags::ALPHA_TEST);
    flags
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;

    #[test]
    fn materials_go_on_unchanged_past_their_edges() {
        let whole_things =
            ["window", "{banner", "crate", "door", "gate", "lamp", "plate", "painting", "rug"];
        let only_sideways = ["trim", "room_wall", "{leaves"];
        let mut random = fastrand::Rng::with_seed(1);
        let twins = ["stone", "paving", "marble", "iron", "*water", "{fence"].map(|name| {
            let (size, painter) = alien::twin_of(name);
            (name, size, painter)
        });
        let tiles = |name: &str| !whole_things.contains(&name) && !name.starts_with("sky");
        for (name, size, painter) in MATERIALS.iter().chain(&twins).filter(|it| tiles(it.0)) {
            let size = UVec2::from(*size).as_vec2();
            let step = if only_sideways.contains(name) { size * Vec2::X } else { size };
            let differs = |_: &u32| {
                let spot = noise::Spot { at: vec2(random.f32(), random.f32()) * size, size };
                painter(spot).color.distance(painter(spot.moved(step)).color) > 0.01
            };
            // Rounding may put a spot on the other side of a joint.
            assert!((0..200).filter(differs).count() <= 2, "{name}");
        }
    }

    #[test]
    fn a_twin_shines_and_has_holes_and_flags_as_its_first_has() {
        let indexer = &mut Indexer::new(palette());
        for name in ["brick", "door_2x", "{fence", "*lava", "+3rune", "ground7", "sky_dusk"] {
            let [first, twin] = [name, &format!("{name}~")].map(|it| find(it, indexer).unwrap());
            let texels = &twin.texture.mips[0];
            assert!(texels.iter().any(|index| (224..255).contains(index)), "{name}");
            assert_eq!(texels.contains(&255), name.starts_with('{'), "{name}");
            assert_eq!(first.flags, twin.flags, "{name}");
        }
        assert!(["clip~", "brick~~", "nothing~"].iter().all(|name| find(name, indexer).is_none()));
    }

    #[test]
    fn only_what_shines_has_fullbrights_and_only_fences_have_holes() {
        let mut indexer = Indexer::new(palette());
        for name in names().iter().filter(|name| !name.ends_with(FINE)) {
            let texels = find(name, &mut indexer).unwrap().texture.mips.concat();
            let shines = GLOWING.contains(&name.as_str()) || name.ends_with("rune");
            assert_eq!(texels.iter().any(|index| (224..255).contains(index)), shines, "{name}");
            assert_eq!(texels.contains(&255), name.starts_with('{'), "{name}");
        }
        assert!(names().iter().all(|name| name.len() <= formats::wad::MAX_NAME));
    }
}
