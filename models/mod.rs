//! Our own models, made by code and found by name.

mod avatar;
mod furniture;
mod gait;
mod shape;

use world::mesh::MeshData;

type Maker = fn() -> MeshData;

const MODELS: &[(&str, Maker)] = &[
    ("avatar", avatar::avatar),
    ("barrel", furniture::barrel),
    ("bed", furniture::bed),
    ("bench", furniture::bench),
    ("brazier", furniture::brazier),
    ("chair", furniture::chair),
    ("lamp", furniture::lamp),
    ("plant", furniture::plant),
    ("shelf", furniture::shelf),
    ("sofa", furniture::sofa),
    ("table", furniture::table),
];

pub(crate) fn names() -> Vec<String> {
    MODELS.iter().map(|(name, _)| (*name).to_owned()).collect()
}

pub(crate) fn find(name: &str) -> Option<MeshData> {
    MODELS.iter().find(|(known, _)| *known == name).map(|(_, make)| make())
}
