//! Pictures, palettes, textures and sounds, and the WADs and .pak files that hold them.

use formats::map::FaceFlags;
use formats::search::{Builtin, TextureSearch};
use formats::wal::Wal;
use formats::{Log, pak, palette, picture, sound, wad, wal};
use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm, Tga, Tiff};
use image::{Rgb, RgbImage};
use world::Game;

use super::Outcome;
use crate::{Case, room, samples};

const JSON: &str = r#"{ "flags": ["light", 8], "contents": "water", "value": 300, // a comment
    "animation": "brick", "width": 16, "height": 32, "color": [1, 2, 3] }"#;

pub fn seeds() -> Vec<Case> {
    let texture = room::texture("brick");
    let wad = wad::write(std::slice::from_ref(&texture), &palette::QUAKE);
    let wal = wal::write(&Wal { texture, flags: FaceFlags::default(), next_frame: None });
    let source = RgbImage::from_fn(16, 16, |x, y| Rgb([x as u8 * 16, y as u8 / 4 * 60, 90]));
    let picture = |format| samples::encoded(&source, format);
    let packed: [(&str, &[u8]); 3] =
        [("textures/brick.wal", &wal), ("../x.wav", &samples::wav()), ("gfx/a.wad", &wad)];
    let mut seeds = vec![
        Case::of("it.wad", wad.clone()),
        // Our palette follows the texture, much as Half-Life's does.
        Case::of("it.wad", [b"WAD3", &wad[4..28], &wad[28..]].concat()),
        Case::of("it.pak", samples::pak(&packed)),
        Case::of("brick.wal", wal).with("brick.wal_json", JSON),
        Case::of("brick.png", picture(Png)).with("brick.wal_json", JSON),
        Case::of("palette.lmp", palette::QUAKE.colors.as_flattened()),
        Case::of("brick.pcx", samples::indexed_pcx()),
        Case::of("brick.pcx", samples::true_colour_pcx()),
        Case::of("brick.tif", samples::indexed_tiff(false)),
        Case::of("brick.tif", samples::indexed_tiff(true)),
        Case::of("it.wav", samples::wav()),
        // Made by `sox -n -r 8000 -C -1 tone.ogg synth 0.2 sine 440`.
        Case::of("it.ogg", include_bytes!("tone.ogg")),
    ];
    let name = |format: image::ImageFormat| format!("brick.{}", format.extensions_str()[0]);
    seeds.extend([Jpeg, Bmp, Gif, Tiff, Tga, Pnm].map(|it| Case::of(&name(it), picture(it))));
    seeds
}

pub fn run(case: &Case) -> Outcome {
    let ((_, bytes), log) = (case.first(), &mut Log::default());
    match case.ending() {
        "wav" | "ogg" => {
            assert!(sound::decode(bytes)?.samples.iter().all(|sample| sample.abs() <= 1.0));
            return Ok(());
        }
        "lmp" => return palette::read(bytes).map(drop),
        "wad" => wad::Wad::parse(bytes.to_vec())?.textures().for_each(drop),
        "pak" => _ = pak::list(bytes.to_vec())?,
        "wal" => _ = wal::write(&wal::read(bytes)?),
        // A large picture takes long to make into a texture, and shows nothing more.
        _ if picture::decode(bytes)?.as_bytes().len() > 1 << 14 => return Ok(()),
        _ => _ = palette::read(bytes),
    }
    for game in [Game::Quake1, Game::Quake2] {
        let mut search = TextureSearch::in_memory(Builtin::EMPTY);
        case.files().try_for_each(|(name, bytes)| search.add_file(name, bytes.to_vec()))?;
        search.add_wads("c:\\quake\\gfx\\a.wad", log);
        _ = (search.texture_names(), search.model_names(), search.level_names());
        search.find("brick", game, log);
    }
    Ok(())
}
