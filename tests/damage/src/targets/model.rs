//! Models of every format with the files that go with them, read and then posed.

use formats::{Log, model};
use world::mesh::{Cue, Posed};

use super::{Outcome, refusal};
use crate::samples::{self, floats, longs};
use crate::{Case, room};

/// What the other glTF lacks: a skin, indices, a sparse accessor, a spline and an embedded picture.
fn glb() -> samples::Files {
    let json = r#"{"asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "skin": 0}, {"matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}],
        "skins": [{"joints": [1], "inverseBindMatrices": 5}],
        "meshes": [{"primitives": [{"mode": 5, "indices": 1, "material": 0,
            "attributes": {"POSITION": 0, "NORMAL": 2, "TEXCOORD_0": 0, "JOINTS_0": 3, "WEIGHTS_0": 0}}]}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"bufferView": 2}],
        "animations": [{"samplers": [{"input": 4, "output": 0, "interpolation": "CUBICSPLINE"}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3},
            {"bufferView": 1, "componentType": 5125, "count": 3},
            {"componentType": 5126, "count": 3, "sparse": {"count": 1,
                "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}},
            {"count": 3}, {"count": 1}, {"bufferView": 0, "componentType": 5126, "count": 1}],
        "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteOffset": 64, "byteLength": 12},
            {"buffer": 0, "byteOffset": 76, "byteLength": 16}],
        "buffers": [{}]}"#;
    let numbers = floats(&glam::Mat4::IDENTITY.to_cols_array());
    let data = [numbers, longs(&[0, 1, 2]), b"P3 1 1 1 1 0 0  ".to_vec()].concat();
    let chunk = |bytes: &[u8]| [&longs(&[bytes.len() as u32, 0]), bytes].concat();
    vec![(
        "a/it.glb",
        [b"glTF".to_vec(), longs(&[2, 0]), chunk(json.as_bytes()), chunk(&data)].concat(),
    )]
}

pub fn seeds() -> Vec<Case> {
    use samples::{gltf, md2, md5, mdl, obj, studio};
    let case = |files: samples::Files| {
        files.into_iter().fold(Case::default(), |case, (name, bytes)| case.with(name, bytes))
    };
    [mdl(), md2(), md5(), gltf(), glb(), obj(), studio()].map(case).into()
}

pub fn run(case: &Case) -> Outcome {
    let found = model::find(case.first().0, &mut room::search(case), &mut Log::default());
    let (mesh, mut posed) = (found.ok_or_else(|| refusal("no model"))??, Posed::default());
    for clip in 0..mesh.clips.len().clamp(1, 4) {
        mesh.pose(&[Cue::looping(clip, 0.33)], &mut posed);
        assert!(posed.positions.iter().all(|place| place.is_finite()), "a vertex is not a number");
    }
    Ok(())
}
