use std::io::Cursor;
use std::path::Path;

use formats::indexed::{Indexer, LinearPicture, Style};
use formats::map::FaceFlags;
use formats::search::{Builtin, TextureSearch};
use formats::{Log, Severity, file, palette, picture, wad, wal};
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use world::{Contents, Game, Palette, SurfaceFlags, Texture};

use crate::samples::{encoded, indexed_pcx, longs, pak};

fn plain(name: &str, index: u8) -> Texture {
    let mips = [256, 64, 16, 4].map(|len| vec![index; len]);
    Texture { name: name.into(), width: 16, height: 16, mips, ..Texture::default() }
}

/// A folder with these files, and the search of a map at `game/maps/a.map` in it.
fn search_among(files: &[(&str, &[u8])]) -> (tempfile::TempDir, TextureSearch) {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("game/maps/a.map");
    file::write(&input, b"").unwrap();
    files.iter().for_each(|(name, bytes)| file::write(&folder.path().join(name), bytes).unwrap());
    let search = TextureSearch::new(Some(&input), &[], None, Builtin::EMPTY).unwrap();
    (folder, search)
}

#[test]
fn wads_are_found_from_another_machines_paths_and_the_later_wins() {
    let first = wad::write(&[plain("WALL", 1), plain("floor", 2)], &palette::QUAKE);
    let second = wad::write(&[plain("wall", 3)], &palette::QUAKE);
    let (_folder, mut search) =
        search_among(&[("game/GFX/Été.wad", &first), ("wads/b.wad", &second)]);
    let log = &mut Log::default();
    search.add_wads(r"C:\Quake\id1\gfx\éTÉ.WAD; ..\elsewhere\b.wad;gone.wad;", log);
    assert_eq!(search.find("Wall", Game::Quake2, log).unwrap().texture, plain("Wall", 3));
    assert_eq!(search.find("FLOOR", Game::Quake2, log).unwrap().texture, plain("FLOOR", 2));
    assert_eq!(search.palette(Game::Quake2, log), palette::QUAKE);
    assert_eq!(log.iter().map(|warning| warning.code).collect::<Vec<_>>(), ["missing-wad"]);
    let missing = search.missing("roof").to_string();
    assert!(["Été.wad", "gone.wad", "maps"].iter().all(|word| missing.contains(word)), "{missing}");
}

#[test]
fn folders_that_differ_only_in_case_are_all_searched() {
    let (_folder, mut search) = search_among(&[
        ("game/textures/e2u3/a.txt", b"a"),
        ("game/textures/E2U3/B.txt", b"b"),
        ("game/Textures/e2U3/c.txt", b"c"),
    ]);
    for name in ["a", "b", "c"] {
        let found = search.file(&format!("textures/e2u3/{name}.txt"), &mut Log::default());
        assert_eq!(found.unwrap(), name.as_bytes());
    }
}

#[test]
fn a_later_pak_wins_over_an_earlier_and_any_over_a_loose_file() {
    let (_folder, mut search) = search_among(&[
        ("game/pak0.pak", &pak(&[("a", b"0"), ("b", b"0")])),
        ("game/pak1.pak", &pak(&[("b", b"1")])),
        ("game/a", b"loose"),
        ("game/c", b"loose"),
    ]);
    let found = ["a", "b", "c"].map(|name| search.file(name, &mut Log::default()).unwrap());
    assert_eq!(found, [&b"0"[..], b"1", b"loose"]);
}

#[test]
fn another_reader_takes_our_wad() {
    let mut bytes = Cursor::new(wad::write(&[plain("*lava", 7)], &palette::QUAKE));
    let (mut parser, _) = quake_util::wad::Parser::new(&mut bytes).unwrap();
    let texture = parser.parse_mip_texture(&parser.directory()["*lava"]).unwrap();
    assert_eq!(texture.mip(2).pixels(), [7; 16]);
}

#[test]
fn a_wal_in_a_pak_is_overruled_by_its_json() {
    let flags = FaceFlags { contents: Contents::WATER, surface: SurfaceFlags::WARP, value: 5 };
    let next_frame = Some("e1/b".to_owned());
    let wal = wal::write(&wal::Wal { texture: plain("e1/a", 9), flags, next_frame });
    let json = br#"{"flags": ["light", "NODRAW", 2], "color": [1, 2, 3]} // note"#;
    let (_folder, mut search) = search_among(&[
        ("game/PAK0.PAK", &pak(&[("textures/E1/A.wal", &wal)])),
        ("game/textures/e1/a.wal_json", json),
        ("game/textures/e1/clip.wal_json", br#"{"contents": "PLAYERCLIP"}"#),
    ]);
    let found = search.find("e1/a", Game::Quake2, &mut Log::default()).unwrap();
    assert_eq!(found.flags, FaceFlags { surface: SurfaceFlags::from_bits_retain(131), ..flags });
    assert_eq!((found.next_frame.unwrap(), found.color), ("e1/b".into(), Some([1, 2, 3])));
    assert_eq!(found.texture, plain("e1/a", 9));
    let clip = search.find("e1/clip", Game::Quake2, &mut Log::default()).unwrap();
    assert!(clip.texture.placeholder && clip.flags.contents == Contents::PLAYER_CLIP);
}

#[test]
fn a_texture_for_another_palette_keeps_its_colour_and_its_holes() {
    let mut reversed = palette::QUAKE;
    reversed.colors[..224].reverse();
    let mut search = TextureSearch::in_memory(Builtin::EMPTY);
    search.add_file("a.wad", wad::write(&[plain("a", 100), plain("{b", 255)], &reversed)).unwrap();
    let mut index = |name| search.find(name, Game::Quake1, &mut Log::default()).unwrap().texture;
    assert_eq!((index("a"), index("{b")), (plain("a", 123), plain("{b", 255)));
}

#[test]
fn no_name_leads_out_of_the_search_path() {
    let (folder, _) = search_among(&[("secret", b"s"), ("game/sound/a.wav", b"a")]);
    let roots = [folder.path().join("game")];
    let mut search = TextureSearch::new(None, &roots, None, Builtin::EMPTY).unwrap();
    let log = &mut Log::default();
    assert_eq!(search.file(r"Sound\A.wav", log).unwrap(), b"a");
    for name in ["../secret", r"sound\..\..\secret", folder.path().join("secret").to_str().unwrap()]
    {
        assert_eq!(search.file(name, log), None);
    }
}

#[test]
fn damaged_archives_are_errors() {
    let whole = wad::write(&[plain("a", 1)], &palette::QUAKE);
    for bytes in [&whole, &pak(&[("a", b"bytes")])] {
        for cut in 4..bytes.len() {
            let mut search = TextureSearch::in_memory(Builtin::EMPTY);
            assert!(search.add_file("x", bytes[..cut].to_vec()).is_err());
        }
    }
    let mut huge = whole;
    huge[28..36].fill(0xFF);
    let (mut search, mut log) = (TextureSearch::in_memory(Builtin::EMPTY), Log::default());
    search.add_file("x.wad", huge).unwrap();
    assert_eq!(search.find("a", Game::Quake1, &mut log), None);
    assert_eq!(
        (log[0].severity, log[0].file.as_deref()),
        (Severity::Error, Some(Path::new("x.wad")))
    );
}

#[test]
fn an_archive_whose_entries_are_all_the_same_bytes_is_refused() {
    const ENTRIES: u32 = 4000;
    let wad = [longs(&[0, 100_000, 100_000, b'D'.into()]), vec![0; 16]].concat();
    let pak = [vec![0; 56], longs(&[0, 100_000])].concat();
    for (magic, header, entry) in
        [(b"WAD2", [ENTRIES, 12], wad), (b"PACK", [12, 64 * ENTRIES], pak)]
    {
        let file = [magic.to_vec(), longs(&header), entry.repeat(ENTRIES as usize)].concat();
        let error = TextureSearch::in_memory(Builtin::EMPTY).add_file("x", file).unwrap_err();
        assert_eq!(error.code, "bad-archive");
    }
}

#[test]
fn pictures_decode_whole_or_not_at_all() {
    use ImageFormat::*;
    let source = RgbImage::from_fn(48, 32, |x, y| Rgb([x as u8 * 5, y as u8 / 8 * 60, 90]));
    for format in [Png, Jpeg, Bmp, Gif, Tiff, Tga, Pnm] {
        let bytes = encoded(&source, format);
        let decoded = picture::decode(&bytes).unwrap().into_rgb8();
        assert!(decoded.get_pixel(40, 20)[0].abs_diff(200) < 8, "{format:?}");
        assert!(picture::decode(&bytes[..bytes.len() * 3 / 4]).is_err(), "{format:?}");
    }
    let huge = picture::decode(b"P5 30000 30000 255 ").unwrap_err();
    assert_eq!(huge.code, "picture-too-large");
}

#[test]
fn a_photo_is_turned_as_its_exif_says() {
    let jpeg = encoded(&RgbImage::new(32, 16), ImageFormat::Jpeg);
    let exif =
        b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned = picture::decode(&[&jpeg[..2], exif, &jpeg[2..]].concat()).unwrap();
    assert_eq!((turned.width(), turned.height()), (16, 32));
}

#[test]
fn a_pcx_unpacks_its_runs() {
    let pcx = indexed_pcx();
    let expected = [200, 200, 7].map(|index| palette::QUAKE.colors[index]).concat();
    assert_eq!(picture::decode(&pcx).unwrap().as_bytes(), expected);
    assert_eq!(palette::read(&pcx).unwrap().colors, palette::QUAKE.colors);
}

fn indexed(palette: Palette, style: Style, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Texture {
    let picture = RgbaImage::from_fn(32, 32, |x, y| Rgba(pixel(x, y)));
    Indexer::new(palette).texture("t", &LinearPicture::from_srgb(&picture, 32, 32, false), style)
}

#[test]
fn mips_are_the_mean_of_the_light() {
    let checker = |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] };
    let texture = indexed(Palette::default(), Style::default(), checker);
    // Half of white's light is sRGB 187.5.
    assert!(texture.mips[1..].concat().iter().all(|grey| (187..=188).contains(grey)));
}

#[test]
fn fullbrights_and_holes_are_used_only_when_asked_for() {
    let [r, g, b] = palette::QUAKE.colors[235];
    let half = |x, _| if x < 16 { [r, g, b, 255] } else { [0; 4] };
    let fence = indexed(palette::QUAKE, Style::for_name("{a"), half);
    assert!(fence.mips[3][0] < 224 && fence.mips[3][3] == 255);
    let glowing = indexed(palette::QUAKE, Style { fullbright: true, ..Style::default() }, half);
    assert_eq!((glowing.mips[0][0], glowing.mips[0][31]), (235, 0));
}
