//! Our own models, made by code and found by name.

mod avatar;
mod furniture;
mod gait;
mod shape;

use world::mesh::MeshData;

pub(crate) fn find(name: &str) -> Option<MeshData> {
    let make = match name {
        "avatar" => avatar::avatar,
        "barrel" => furniture::barrel,
        "bed" => furniture::bed,
        "bench" => furniture::bench,
        "brazier" => furniture::brazier,
        "chair" => furniture::chair,
        "lamp" => furniture::lamp,
        "plant" => furniture::plant,
        "shelf" => furniture::shelf,
        "sofa" => furniture::sofa,
        "table" => furniture::table,
        _ => return None,
    };
    Some(make())
}
