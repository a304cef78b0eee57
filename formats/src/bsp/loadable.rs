//! What Quake 1 engines stop at when they load a level, and the file format does not forbid.

use std::borrow::Cow;
use std::collections::BTreeSet;

use world::{Entity, SurfaceFlags, Target, Texture};

use crate::{Diagnostic, Log, text};

/// id's engines read this much of a sky, whatever size it claims.
const SKY_SIZE: (u32, u32) = (256, 128);
/// Engines read a key or a value into a buffer of 1,024 bytes.
const MAX_WORD: usize = 1023;

/// Mends what can be mended of a level's textures, and warns of the rest. New ones go at the end.
pub(super) fn make(textures: &mut Vec<Cow<Texture>>, target: &Target, log: &mut Log) {
    textures.iter_mut().for_each(|texture| check_size(texture, target, log));
    let frames = missing_frames(textures, target, log);
    textures.extend(frames.into_iter().map(Cow::Owned));
}

fn check_size(texture: &mut Cow<Texture>, target: &Target, log: &mut Log) {
    let Texture { ref name, width, height, placeholder, .. } = **texture;
    // Half-Life draws a sky box in place of the texture.
    let is_sky = target.look(name) == SurfaceFlags::SKY && !target.own_palettes;
    // A sky is two square layers, side by side. Today's engines take those in any size.
    if is_sky && placeholder && width != 2 * height {
        *texture = Cow::Owned(tiled(texture, SKY_SIZE));
    } else if !width.is_multiple_of(16) || !height.is_multiple_of(16) {
        let message = format!("texture `{name}` is {width}x{height}, which Quake refuses");
        let help = "make each side a multiple of 16, as `bspc texture` does";
        log.push(Diagnostic::warning("texture-size", message).with_help(help));
    } else if is_sky && width != 2 * height {
        let message = format!("sky `{name}` is {width}x{height}, which Quake draws wrongly");
        let help = "for engines other than `halfspace`, use a sky of 256x128";
        log.push(Diagnostic::note("sky-size", message).with_help(help));
    }
}

fn tiled(texture: &Texture, (width, height): (u32, u32)) -> Texture {
    let mips = std::array::from_fn(|mip| {
        let rows = texture.mips[mip].chunks((texture.width >> mip).max(1) as usize);
        let rows = rows.cycle().take(height as usize >> mip);
        rows.flat_map(|row| row.iter().cycle().take(width as usize >> mip)).copied().collect()
    });
    Texture { width, height, mips, ..texture.clone() }
}

/// An animation must have every frame from `+0` or `+a` up to its last. A later one stands in.
fn missing_frames(textures: &[Cow<Texture>], target: &Target, log: &mut Log) -> Vec<Texture> {
    let mut names: BTreeSet<_> = textures.iter().map(|it| it.name.to_ascii_lowercase()).collect();
    let mut added = Vec::new();
    for texture in textures {
        let name = texture.name.to_ascii_lowercase();
        let Some(rest) = name.strip_prefix(target.frame_marks) else { continue };
        let mark = &name[..1];
        let earlier = match rest.as_bytes() {
            [frame @ b'0'..=b'9', ..] => b'0'..*frame,
            [frame @ b'a'..=b'j', ..] => b'a'..*frame,
            _ => {
                let message = format!("Quake takes `{name}` for an animation, and refuses it");
                let help = format!("after `{mark}` comes the frame: 0 to 9, or a to j");
                log.push(Diagnostic::warning("bad-frame", message).with_help(help));
                continue;
            }
        };
        for frame in earlier.map(|frame| format!("{mark}{}{}", char::from(frame), &rest[1..])) {
            if !names.insert(frame.clone()) {
                continue;
            }
            // A placeholder has had its warning.
            if !texture.placeholder {
                let message = format!("frame `{frame}` is not found, so `{name}` stands in for it");
                log.push(Diagnostic::warning("missing-frame", message));
            }
            added.push(Texture { name: frame, ..Texture::clone(texture) });
        }
    }
    added
}

pub(super) fn warn_of_long_values(entities: &[Entity], log: &mut Log) {
    for entity in entities {
        for (key, value) in entity.pairs() {
            let bytes = text::encode(value).len();
            if bytes > MAX_WORD {
                let message =
                    format!("`{key}` has {bytes} bytes; past {MAX_WORD}, Quake can crash");
                let warning = Diagnostic::warning("long-value", message).at_line(entity.line);
                log.push(warning.in_entity(entity.classname()).with_help("shorten it"));
            }
        }
    }
}
