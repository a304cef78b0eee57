//! A .bsp as a list of lumps, for tools that look at or change one and leave the others alone.

use super::container::Container;
use crate::{Diagnostic, Log};

/// The name and the size in bytes of each lump: the format's own, and then those of BSPX.
pub fn list(bytes: &[u8]) -> Result<[Vec<(String, usize)>; 2], Diagnostic> {
    let file = Container::parse(bytes, &mut Log::default())?;
    let own = file.format.lumps().iter().map(|&lump| (format!("{lump:?}"), file.lump(lump).len()));
    Ok([own.collect(), file.extras().map(|(name, bytes)| (name, bytes.len())).collect()])
}

/// The BSPX lump called `name`.
pub fn extra(bytes: &[u8], name: &str) -> Result<Vec<u8>, Diagnostic> {
    let file = Container::parse(bytes, &mut Log::default())?;
    file.extra(name).map(<[u8]>::to_vec).ok_or_else(|| no_such_lump(name))
}

/// The .bsp with the BSPX lump `name` added or replaced; or, for `None`, removed.
pub fn with_extra(bytes: &[u8], name: &str, lump: Option<&[u8]>) -> Result<Vec<u8>, Diagnostic> {
    let mut file = Container::parse(bytes, &mut Log::default())?;
    if lump.is_none() && file.extra(name).is_none() {
        return Err(no_such_lump(name));
    }
    file.remove_extra(name);
    lump.into_iter().for_each(|lump| file.add_extra(name, lump));
    file.to_bytes()
}

/// The .bsp with one face given another texinfo.
pub fn with_texinfo(bytes: &[u8], face: usize, texinfo: u32) -> Result<Vec<u8>, Diagnostic> {
    use super::{disk, format::Lump};
    let mut file = Container::parse(bytes, &mut Log::default())?;
    let texinfos = file.records::<disk::Texinfo>(Lump::Texinfo)?.len();
    let mut faces: Vec<disk::Face> = file.records(Lump::Faces)?;
    let message = format!("the level has {} faces and {texinfos} texinfos", faces.len());
    let face = faces.get_mut(face).filter(|_| (texinfo as usize) < texinfos);
    face.ok_or_else(|| Diagnostic::error("no-such-face", message))?.texinfo = texinfo;
    file.set_records(Lump::Faces, faces);
    file.to_bytes()
}

fn no_such_lump(name: &str) -> Diagnostic {
    Diagnostic::error("no-such-lump", format!("the level has no BSPX lump `{name}`"))
}
