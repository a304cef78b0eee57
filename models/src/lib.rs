//! Our own models, made by code and found by name.
#![forbid(unsafe_code)]

mod alien;
mod avatar;
mod enemies;
mod furniture;
mod gait;
mod items;
mod reel;
mod rig;
mod ruins;
mod shape;
mod stuff;
mod trees;
mod weapon;

use world::mesh::MeshData;

use shape::Workshop;

type Figure = fn() -> MeshData;
type Prop = fn(&mut Workshop);

const FIGURES: &[(&str, Figure)] = &[
    ("avatar", avatar::avatar),
    ("ghoul", enemies::ghoul::ghoul),
    ("knight", enemies::knight::knight),
    ("monk", enemies::monk::monk),
    ("weapon", weapon::weapon),
];

const PROPS: &[(&str, Prop)] = &[
    ("ammo", items::ammo),
    ("armchair", furniture::armchair),
    ("barrel", furniture::barrel),
    ("bath", furniture::bath),
    ("bed", furniture::bed),
    ("bench", furniture::bench),
    ("brazier", furniture::brazier),
    ("bush", trees::bush),
    ("candles", ruins::candles),
    ("chair", furniture::chair),
    ("chandelier", furniture::chandelier),
    ("cypress", trees::cypress),
    ("grave", ruins::grave),
    ("health", items::health),
    ("lamp", furniture::lamp),
    ("oak", trees::oak),
    ("piano", furniture::piano),
    ("plant", furniture::plant),
    ("shelf", furniture::shelf),
    ("shrine", items::shrine),
    ("shrine_lit", items::shrine_lit),
    ("sofa", furniture::sofa),
    ("statue", ruins::statue),
    ("table", furniture::table),
    ("tree", trees::tree),
    ("urn", ruins::urn),
];

/// The props whose second look is a model of its own. Any other is only overgrown.
const TWINS: &[(&str, Prop)] = &[
    ("brazier", alien::brazier),
    ("oak", alien::tree),
    ("statue", alien::statue),
    ("tree", alien::tree),
    ("urn", alien::urn),
];

pub fn names() -> Vec<String> {
    let names = PROPS.iter().map(|prop| prop.0).chain(FIGURES.iter().map(|figure| figure.0));
    names.map(str::to_owned).collect()
}

/// A prop's name with `~` after it gives its second look.
pub fn find(name: &str) -> Option<MeshData> {
    if let Some(make) = look_up(FIGURES, name) {
        return Some(make());
    }
    let mut shop = Workshop::default();
    match name.strip_suffix('~').map(|first| (first, look_up(TWINS, first))) {
        None => look_up(PROPS, name)?(&mut shop),
        Some((_, Some(twin))) => twin(&mut shop),
        Some((first, None)) => alien::overgrown(&mut shop, look_up(PROPS, first)?),
    }
    Some(shop.finish(None))
}

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|entry| entry.1)
}
