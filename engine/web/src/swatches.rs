//! A small picture of each texture that a plan can be given.

use crate::builtin::BUILTIN;
use formats::search::TextureSearch;
use formats::wad::Wad;
use formats::{Diagnostic, Log};
use world::Game;

use crate::shelf::Shelf;
use crate::{News, Page};

const SIDE: usize = 64;
/// The page keeps them all on one canvas, which may be 32,767 pixels high.
const MOST: usize = 500;

/// Ours, without those that are for tools, skies, terrain or a finer scale; then the user's.
pub fn tell(shelf: &Shelf, page: &dyn Page) -> Result<(), Diagnostic> {
    let is_plain = |name: &String| {
        let others = ["+", "sky", "ground", "clip", "hint", "origin", "skip", "trigger"];
        !name.ends_with("_2x") && !others.iter().any(|start| name.starts_with(start))
    };
    let ours: Vec<String> = (BUILTIN.texture_names)().into_iter().filter(is_plain).collect();
    let wads = shelf.wads().filter_map(|file| Wad::parse(file.bytes.clone()).ok());
    let theirs =
        wads.flat_map(|wad| wad.textures().flatten().map(|it| it.name).collect::<Vec<_>>());
    let theirs: Vec<String> = theirs.filter(is_plain).take(MOST - ours.len()).collect();

    let mut pixels = Vec::new();
    paint(&ours, &mut TextureSearch::in_memory(BUILTIN), &mut pixels);
    paint(&theirs, &mut shelf.search()?, &mut pixels);
    page.tell_with(&News::Swatches { names: [ours, theirs].concat(), width: SIDE as u32 }, &pixels);
    Ok(())
}

fn paint(names: &[String], search: &mut TextureSearch, pixels: &mut Vec<u8>) {
    let log = &mut Log::default();
    let palette = search.palette(Game::Quake2, log);
    for name in names {
        let texture = search.find(name, Game::Quake2, log).map(|found| found.texture);
        let texture = texture.unwrap_or_else(|| formats::search::placeholder(name, &palette));
        let mip =
            (texture.width.max(texture.height) as usize / SIDE).max(1).ilog2().min(3) as usize;
        let (width, height) = texture.mip_size(mip);
        for at in 0..SIDE * SIDE {
            let index = texture.mips[mip][at / SIDE % height * width + at % SIDE % width];
            pixels.extend(palette.colors[usize::from(index)].into_iter().chain([255]));
        }
    }
}
