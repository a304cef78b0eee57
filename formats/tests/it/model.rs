//! One triangle in each format, written by hand from the format's description.

use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log, model};
use glam::{Vec3, vec3};
use world::mesh::{Cue, Mesh, Posed};

type Files = Vec<(&'static str, Vec<u8>)>;

/// Each file describes this, in its own axes: it faces +x. Where it moves, it rises by 8.
const CORNERS: [Vec3; 3] = [Vec3::ZERO, vec3(0.0, 32.0, 0.0), vec3(0.0, 0.0, 64.0)];
const RED: &[u8] = b"P3 1 1 255 255 0 0 ";

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn field(name: &str, len: usize) -> Vec<u8> {
    format!("{name:\0<len$}").into()
}

fn keyframe(name: &str, rise: u8) -> Vec<u8> {
    [field(name, 16), vec![0, 0, rise, 0, 0, 32, rise, 0, 0, 0, 64 + rise, 0]].concat()
}

fn mdl() -> Files {
    let frame = |name, rise| [vec![0; 12], keyframe(name, rise)].concat();
    let header = [b"IDPO".to_vec(), longs(&[6]), floats(&[1.0; 3]), vec![0; 28]].concat();
    let counts = longs(&[1, 2, 2, 3, 1, 2, 0, 0, 0]);
    let (skin, places, triangle) =
        (vec![0, 0, 0, 0, 251, 251, 251, 251], vec![0; 36], longs(&[1, 0, 2, 1]));
    vec![(
        "a/it.mdl",
        [header, counts, skin, places, triangle, frame("rise1", 0), frame("rise2", 8)].concat(),
    )]
}

fn md2() -> Files {
    let frame = |name, rise| [floats(&[1.0; 3]), vec![0; 12], keyframe(name, rise)].concat();
    let header = longs(&[8, 1, 1, 52, 1, 3, 1, 1, 0, 2, 68, 132, 136, 148, 0, 0]);
    let lists = [field("long/gone.pcx", 64), shorts(&[0, 0, 0, 2, 1, 0, 0, 0])].concat();
    let file = [b"IDP2".to_vec(), header, lists, frame("rise01", 0), frame("rise02F", 8)].concat();
    vec![("a/tris.md2", file), ("a/tris0.png", RED.into())]
}

fn studio() -> Files {
    let chunk = |kind: u16, parts: &[Vec<u8>]| {
        [shorts(&[kind]), longs(&[parts.concat().len() as u32 + 6]), parts.concat()].concat()
    };
    let texture = chunk(0xA200, &[chunk(0xA300, &[field("RED.BMP", 8)])]);
    let material = chunk(0xAFFF, &[chunk(0xA000, &[field("m", 2)]), texture]);
    let points =
        chunk(0x4110, &[shorts(&[3]), floats(&[0.0, 0.0, 0.0, 32.0, 0.0, 0.0, 0.0, 0.0, 64.0])]);
    let faces = chunk(
        0x4120,
        &[shorts(&[1, 0, 1, 2, 0]), chunk(0x4130, &[field("m", 2), shorts(&[1, 0])])],
    );
    let object = chunk(0x4000, &[field("o", 2), chunk(0x4100, &[points, faces])]);
    vec![
        ("a/it.3ds", chunk(0x4D4D, &[chunk(0x3D3D, &[material, object])])),
        ("a/textures/red.png", RED.into()),
    ]
}

fn obj() -> Files {
    let file =
        "\u{FEFF}mtllib my it.mtl\r\nusemtl m\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf -3 -2 -1\r\n";
    let library = "newmtl m\n\tNs high\n\tmap_Kd -s 1 1 1 C:\\Art\\Old Red.png";
    vec![("a/it.obj", file.into()), ("a/my it.mtl", library.into()), ("a/old red.png", RED.into())]
}

fn md5() -> Files {
    let mesh = "MD5Version 10 numJoints 1 numMeshes 1 joints {\n\"root\" -1 ( 0 0 0 ) ( 0 0 0 ) // x\n}
        mesh { shader \"<default>\" numverts 3 vert 0 ( 0 0 ) 0 1 vert 1 ( 0 0 ) 1 1 vert 2 ( 0 0 ) 2 1
        numtris 1 tri 0 0 2 1 numweights 3
        weight 0 0 1 ( 0 0 0 ) weight 1 0 1 ( 0 32 0 ) weight 2 0 1 ( 0 0 64 ) }";
    let rise = "numFrames 2 numJoints 1 frameRate 10 hierarchy { \"root\" -1 4 0 }
        baseframe { ( 0 0 0 ) ( 0 0 0 ) } frame 0 { 0 } frame 1 { 8 }";
    vec![
        ("a/it.md5mesh", mesh.into()),
        ("a/rise.md5anim", rise.into()),
        ("a/other.md5anim", rise.replace("root", "tail").into()),
        ("a/it.skin", "0,models/x/armor // note".into()),
        ("a/armour_d.png", RED.into()),
    ]
}

fn gltf() -> Files {
    let json = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [1]}],
        "nodes": [{"mesh": 0}, {"children": [0], "scale": [2, 2, 2]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "animations": [{"name": "Rise", "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3},
            {"bufferView": 1, "componentType": 5126, "count": 2},
            {"bufferView": 1, "componentType": 5126, "count": 2, "byteOffset": 8}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 32}],
        "buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAAAAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"},
            {"uri": "../the%20keys.bin"}]}"#;
    vec![
        ("a/it.gltf", json.into()),
        ("the keys.bin", floats(&[0.0, 0.1, 0.0, 0.0, 0.0, 0.0, 0.125, 0.0])),
    ]
}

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
fn a_file_that_is_cut_or_garbled_is_refused_or_can_be_posed() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(6), 0);
    for whole in [mdl(), md2(), md5(), gltf(), obj(), studio()] {
        for _ in 0..1500 {
            let mut files = whole.clone();
            let bytes = &mut files[random.usize(..whole.len().min(2))].1;
            let at = random.usize(..bytes.len());
            match random.u8(..4) {
                0 => bytes.truncate(at),
                1 => bytes[at] = random.u8(..),
                2 => bytes[at] = random.u8(b'0'..=b'9'),
                _ => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
            }
            let Ok(mesh) = read(&files, &mut Log::default()).inspect_err(|_| refused += 1) else {
                continue;
            };
            let mut posed = Posed::default();
            mesh.pose(&[Cue::looping(0, 0.33)], &mut posed);
            assert!(posed.positions.iter().all(|place| place.is_finite()));
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn a_wav_is_mixed_to_one_channel_and_never_panics() {
    let format = [shorts(&[1, 2]), longs(&[8000, 32000]), shorts(&[4, 16])].concat();
    let parts =
        [&b"RIFF"[..], &longs(&[44]), b"WAVEfmt ", &longs(&[16]), &format, b"data", &longs(&[8])];
    let file = [parts.concat(), shorts(&[16384, 0, 32768, 32768])].concat();
    let recording = formats::sound::decode(&file).unwrap();
    assert_eq!((recording.rate, recording.samples), (8000, vec![0.25, -1.0]));
    for at in 0..file.len() {
        assert!(formats::sound::decode(&file[..at]).is_err());
        for byte in [0, 1, 0x80, 0xFF] {
            let garbled = [&file[..at], &[byte], &file[at + 1..]].concat();
            let samples = formats::sound::decode(&garbled).map_or(Vec::new(), |it| it.samples);
            assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        }
    }
}
