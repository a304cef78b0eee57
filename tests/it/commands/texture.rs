use formats::wad::Wad;
use formats::{palette, wal};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use world::Texture;

use super::Workspace;

fn textures(workspace: &Workspace, wad: &str) -> Vec<Texture> {
    Wad::parse(workspace.read(wad)).unwrap().textures().map(Result::unwrap).collect()
}

#[test]
fn pictures_become_a_wad_that_can_be_added_to() {
    let workspace = Workspace::new();
    let [r, g, b] = palette::QUAKE.colors[20];
    let left_half =
        RgbaImage::from_fn(50, 30, |x, _| Rgba([r, g, b, if x < 25 { 255 } else { 0 }]));
    left_half.save(workspace.path("{Fence.png")).unwrap();
    left_half.save(workspace.path("#water.tga")).unwrap();
    workspace.run("texture {Fence.png -o a.wad", 0);
    workspace.run("texture #water.tga -o a.wad --append", 0);
    let [fence, water] = &textures(&workspace, "a.wad")[..] else { panic!("two textures") };
    assert_eq!((fence.name.as_str(), fence.width, fence.height), ("{fence", 48, 32));
    assert_eq!(fence.mips[3][..6], [20, 20, 20, 255, 255, 255]);
    assert_eq!((water.name.as_str(), &water.mips[3][..]), ("*water", &[20; 24][..]));
}

#[test]
fn a_wal_is_named_by_its_place_below_textures() {
    let workspace = Workspace::new();
    RgbImage::new(3000, 1).save(workspace.path("wall.bmp")).unwrap();
    workspace.run("texture wall.bmp -o game/textures/house", 0);
    let texture = wal::read(&workspace.read("game/textures/house/wall.wal")).unwrap().texture;
    assert_eq!((texture.name.as_str(), texture.width, texture.height), ("house/wall", 1024, 16));
}

#[test]
fn a_photo_lit_from_a_corner_is_made_to_tile() {
    let workspace = Workspace::new();
    let grey = |x: u32, y: u32| 50.0 + (x + y) as f32 * 0.4 + (x as f32 * 0.13).sin() * 12.0;
    let photo = RgbImage::from_fn(160, 160, |x, y| Rgb([grey(x, y) as u8; 3]));
    photo.save(workspace.path("photo.png")).unwrap();
    workspace.write("greys.lmp", world::Palette::default().colors.as_flattened());
    let worst_seam = |flags: &str| {
        workspace
            .run(&format!("texture photo.png -o a.wad --palette greys.lmp --size 128{flags}"), 0);
        let texels = textures(&workspace, "a.wad").remove(0).mips[0].clone();
        let ends = (0..128).flat_map(|n| [(n, 127 * 128 + n), (n * 128, n * 128 + 127)]);
        ends.map(|(a, b)| texels[a].abs_diff(texels[b])).max().unwrap()
    };
    assert!(worst_seam("") > 50 && worst_seam(" --tile") < 6);
}

#[test]
fn one_bad_picture_leaves_the_old_wad_whole() {
    let workspace = Workspace::new();
    RgbImage::new(16, 16).save(workspace.path("good.png")).unwrap();
    workspace.write("bad.png", &workspace.read("good.png")[..40]);
    workspace.write("a.wad", "old");
    assert!(workspace.run("texture good.png bad.png -o a.wad", 1).stderr.contains("bad.png"));
    assert!(workspace.run("texture good.png ./good.png -o a.wad", 1).stderr.contains("both"));
    assert_eq!(workspace.read("a.wad"), b"old");
}

#[test]
fn a_wad_that_would_lose_textures_is_kept_under_another_name() {
    let workspace = Workspace::new();
    for name in ["one.png", "two.png"] {
        RgbImage::new(16, 16).save(workspace.path(name)).unwrap();
    }
    workspace.run("texture one.png -o a.wad", 0);
    assert_eq!(workspace.run("texture one.png -o a.wad", 0).stderr, "");
    assert!(workspace.run("texture two.png -o a.wad", 0).stderr.contains("a.wad.old1"));
    assert_eq!(textures(&workspace, "a.wad.old1")[0].name, "one");
    assert_eq!(textures(&workspace, "a.wad")[0].name, "two");
}

#[test]
fn a_name_that_is_cut_never_replaces_another_picture() {
    let workspace = Workspace::new();
    let [red, blue] =
        ["red", "blue"].map(|it| format!("castle_wall_of_old_weathered_stone_{it}.png"));
    RgbImage::from_pixel(16, 16, Rgb([200, 0, 0])).save(workspace.path(&red)).unwrap();
    RgbImage::from_pixel(16, 16, Rgb([0, 0, 200])).save(workspace.path(&blue)).unwrap();
    for (output, file) in
        [("a.wad --append", "a.wad"), ("wals", "wals/castle_wall_of_old_weathered_st.wal")]
    {
        workspace.run(&format!("texture {red} -o {output}"), 0);
        workspace.run(&format!("texture {red} -o {output}"), 0);
        let before = workspace.read(file);
        assert!(
            workspace.run(&format!("texture {blue} -o {output}"), 1).stderr.contains("is cut to")
        );
        assert!(workspace.read(file) == before);
    }
}

#[test]
fn one_picture_can_be_given_the_name_of_its_wal() {
    let workspace = Workspace::new();
    RgbImage::new(16, 16).save(workspace.path("scan.png")).unwrap();
    workspace.run("texture scan.png -o textures/house/wall.wal", 0);
    assert_eq!(
        wal::read(&workspace.read("textures/house/wall.wal")).unwrap().texture.name,
        "house/wall"
    );
    workspace.run("texture scan.png --builtin -o wall.wal", 1);
}
