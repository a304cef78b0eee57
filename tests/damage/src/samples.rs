//! Tiny files, written by hand from each format's description. Each model is one red triangle.
//! The tests of `formats` check what is read from them.

use std::io::Cursor;

use formats::palette;
use image::{ImageFormat, RgbImage};

pub type Files = Vec<(&'static str, Vec<u8>)>;

const RED: &[u8] = b"P3 1 1 255 255 0 0 ";

pub fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn field(name: &str, len: usize) -> Vec<u8> {
    format!("{name:\0<len$}").into()
}

fn keyframe(name: &str, rise: u8) -> Vec<u8> {
    [field(name, 16), vec![0, 0, rise, 0, 0, 32, rise, 0, 0, 0, 64 + rise, 0]].concat()
}

pub fn mdl() -> Files {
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

pub fn md2() -> Files {
    let frame = |name, rise| [floats(&[1.0; 3]), vec![0; 12], keyframe(name, rise)].concat();
    let header = longs(&[8, 1, 1, 52, 1, 3, 1, 1, 0, 2, 68, 132, 136, 148, 0, 0]);
    let lists = [field("long/gone.pcx", 64), shorts(&[0, 0, 0, 2, 1, 0, 0, 0])].concat();
    let file = [b"IDP2".to_vec(), header, lists, frame("rise01", 0), frame("rise02F", 8)].concat();
    vec![("a/tris.md2", file), ("a/tris0.png", RED.into())]
}

pub fn studio() -> Files {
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

pub fn obj() -> Files {
    let file =
        "\u{FEFF}mtllib my it.mtl\r\nusemtl m\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf -3 -2 -1\r\n";
    let library = "newmtl m\n\tNs high\nKd 1 1 1\n\tmap_Kd -s 1 1 1 C:\\Art\\Old Red.png";
    vec![("a/it.obj", file.into()), ("a/my it.mtl", library.into()), ("a/old red.png", RED.into())]
}

pub fn md5() -> Files {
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

pub fn gltf() -> Files {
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

/// Three pixels by two of 4 bits, with the indices 1 2 3 and 15 0 1. Colour n is (n, 2n, 3n).
pub fn indexed_tiff(big_endian: bool) -> Vec<u8> {
    let short = |n: u16| if big_endian { n.to_be_bytes() } else { n.to_le_bytes() };
    let long = |n: u32| if big_endian { n.to_be_bytes() } else { n.to_le_bytes() };
    let (pixels, table, directory) = (8, 12, 12 + 96);
    let mut file = [if big_endian { *b"MM" } else { *b"II" }, short(42)].concat();
    file.extend(long(directory));
    file.extend([0x12, 0x30, 0xF0, 0x10]);
    file.extend((1..=3).flat_map(|channel| (0..16).flat_map(move |n| short(channel * n * 257))));
    let tags =
        [(256, 3), (257, 2), (258, 4), (259, 1), (262, 3), (273, pixels), (278, 2), (279, 4)];
    file.extend(short(tags.len() as u16 + 1));
    for (tag, value) in tags {
        file.extend([&short(tag)[..], &short(3), &long(1), &short(value), &[0; 2]].concat());
    }
    file.extend([&short(320)[..], &short(3), &long(48), &long(table), &long(0)].concat());
    file
}

pub fn true_colour_pcx() -> Vec<u8> {
    let mut file = vec![0; 128];
    file[..4].copy_from_slice(&[0x0A, 5, 1, 8]);
    (file[8], file[65], file[66]) = (1, 3, 2);
    file.extend([1, 2, 0xC2, 200, 5, 6]);
    file
}

pub fn indexed_pcx() -> Vec<u8> {
    let mut header = [0; 128];
    header[..12].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 2, 0, 0, 0]);
    header[65..67].copy_from_slice(&[1, 4]);
    [&header[..], &[0xC2, 200, 7, 0, 12], palette::QUAKE.colors.as_flattened()].concat()
}

pub fn pak(files: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut body, mut table) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        table.extend(name.bytes().chain([0; 56]).take(56));
        table.extend([12 + body.len(), bytes.len()].map(|n| (n as u32).to_le_bytes()).concat());
        body.extend(*bytes);
    }
    let header = [12 + body.len(), table.len()].map(|n| (n as u32).to_le_bytes()).concat();
    [b"PACK".to_vec(), header, body, table].concat()
}

pub fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Two samples in stereo.
pub fn wav() -> Vec<u8> {
    let format = [shorts(&[1, 2]), longs(&[8000, 32000]), shorts(&[4, 16])].concat();
    let parts =
        [&b"RIFF"[..], &longs(&[44]), b"WAVEfmt ", &longs(&[16]), &format, b"data", &longs(&[8])];
    [parts.concat(), shorts(&[16384, 0, 32768, 32768])].concat()
}
