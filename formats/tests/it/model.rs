use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log, model};
use glam::{Vec3, vec3};
use world::mesh::{Cue, Mesh, Posed};

use crate::samples::{Files, gltf, md2, md5, mdl, obj, studio};

/// Each file describes this, in its own axes: it faces +x. Where it moves, it rises by 8.
const CORNERS: [Vec3; 3] = [Vec3::ZERO, vec3(0.0, 32.0, 0.0), vec3(0.0, 0.0, 64.0)];

fn read(files: &Files, log: &mut Log) -> Result<Mesh, Diagnostic> {
    let mut search = TextureSearch::in_memory(Builtin::EMPTY);
    files.iter().for_each(|(name, bytes)| search.add_file(name, bytes.clone()).unwrap());
    model::find(files[0].0, &mut search, log).unwrap()
}

#[test]
fn every_format_gives_the_same_red_triangle() {
    for (files, moves) in [
        (mdl(), true),
        (md2(), true),
        (md5(), true),
        (gltf(), true),
        (obj(), false),
        (studio(), false),
    ] {
        let (name, log) = (files[0].0, &mut Log::default());
        let mesh = read(&files, log).unwrap();
        assert!(log.iter().all(|message| message.code == "near-skin"), "{log:?}");
        assert_eq!((mesh.triangle_count(), mesh.clips.len()), (1, usize::from(moves)), "{name}");
        assert_eq!(mesh.skins[0].pixels[0], [255, 0, 0, 255], "{name}");
        assert_eq!(mesh.parts[0].finish.fullbright, name.ends_with("mdl"));
        let mut posed = Posed::default();
        mesh.pose(mesh.clip("rise").map(|clip| Cue::looping(clip, 0.025)).as_slice(), &mut posed);
        let rise = if moves { Vec3::Z * 2.0 } else { Vec3::ZERO };
        for (corner, expected) in mesh.parts[0].triangles[0].into_iter().zip(CORNERS) {
            let (place, normal) =
                (posed.positions[corner as usize], posed.normals[corner as usize]);
            assert!(place.abs_diff_eq(expected + rise, 1e-3), "{name}: {place}");
            assert!(normal.abs_diff_eq(Vec3::X, 1e-3), "{name}: {normal}");
        }
    }
}

#[test]
fn a_lost_texture_is_a_warning_and_a_bad_line_is_named() {
    let (mut files, log) = (obj(), &mut Log::default());
    files.pop();
    assert!(read(&files, log).is_ok());
    assert_eq!(log.iter().map(|message| message.code).collect::<Vec<_>>(), ["missing-skin"]);
    files[0].1.extend(b"v 1 x 2\nv 0 0 0");
    let error = read(&files, log).unwrap_err();
    assert_eq!((error.file.clone(), error.line), (Some("a/it.obj".into()), Some(7)));
}

#[test]
fn a_colour_of_fewer_than_three_numbers_repeats_its_red() {
    for (numbers, expected) in [("1", [255; 4]), ("1 0", [255, 0, 255, 255])] {
        let mut files = obj();
        files[1].1 = format!("newmtl m\nKd {numbers}").into();
        let mesh = read(&files, &mut Log::default()).unwrap();
        assert_eq!(mesh.skins[0].pixels[0], expected, "{numbers}");
    }
}

#[test]
fn data_that_a_gltf_names_again_and_again_counts_each_time() {
    let nodes = (0..9).map(|skin| format!(r#"{{"skin": {skin}}}"#)).collect::<Vec<_>>().join(",");
    let skins = [r#"{"inverseBindMatrices": 0}"#; 9].join(",");
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "skins": [{skins}],
            "accessors": [{{"count": 2000000}}]}}"#
    );
    let error = read(&vec![("it.gltf", json.into())], &mut Log::default()).unwrap_err();
    assert_eq!(error.code, "model-too-large");
}

#[test]
fn a_mirrored_gltf_node_is_not_inside_out() {
    // A triangle that faces the file's +z, which is our +x: as it is, mirrored, and mirrored twice.
    let json = r#"{"asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1], "children": [2]},
            {"mesh": 0, "matrix": [1,0,0,0, 0,-1,0,0, 0,0,1,0, 0,0,0,1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "corners.bin", "byteLength": 36}]}"#;
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let files = vec![("it.gltf", json.into()), ("corners.bin", corners)];
    let mesh = read(&files, &mut Log::default()).unwrap().into_data();
    assert_eq!(mesh.parts.len(), 3);
    for part in &mesh.parts {
        let corners = part.triangles[0].map(|corner| part.vertices.start + corner as usize);
        let [a, b, c] = corners.map(|corner| mesh.positions[corner]);
        assert!((b - a).cross(c - a).x > 0.0 && mesh.normals[corners[0]].x > 0.9);
    }
}
