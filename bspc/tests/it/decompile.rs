//! A level, made a map again, is held against the map that it came from.

use bspc::Detail;
use formats::map::MapBrush;
use glam::{DVec3, Vec3};
use world::{Contents, Game};

use crate::oracle::Oracle;
use crate::rooms::{Room, block, contents, player_fits, room, textures_at};

fn furnished() -> Room {
    let ramp = [[0, 0, 0], [0, 96, 0], [128, 0, 0], [128, 96, 0], [128, 0, 48], [128, 96, 48]];
    let ramp = MapBrush::hull(&ramp.map(|it| DVec3::from(it.map(f64::from))), "ramp").unwrap();
    let others = [
        block([-128, 64, 0], [-64, 128, 64], "left"),
        block([-64, 64, 0], [-32, 128, 64], "right"),
        block([128, -256, 0], [256, -128, 32], "*lava"),
    ];
    room()
        .with([ramp])
        .with(others)
        .with_class("func_door", block([200, 0, 0], [208, 64, 96], "door"))
}

#[test]
fn shapes_textures_and_liquids_come_back() {
    for (game, detail) in [
        (Game::Quake1, Detail::Tree),
        (Game::Quake1, Detail::Brushes),
        (Game::Quake2, Detail::Brushes),
    ] {
        let original = furnished();
        let map = bspc::decompile(&original.level(game), detail);
        assert!(map.entities[0].brushes.len() <= 20, "{} brushes", map.entities[0].brushes.len());
        let again = Room(map).level(game);
        assert_eq!(textures_at(&again, [-96, 96, 64], Vec3::Z), ["left"]);
        assert_eq!(textures_at(&again, [-48, 96, 64], Vec3::Z), ["right"]);
        assert_eq!(contents(&again, [200, -200, 16]) & Contents::LIQUID, Contents::LAVA);
        assert_eq!(again.models.len(), 2);
        let (saved, first) = (original.saved(), original.level(game));
        let brushes = first.brushes[first.world().brushes].iter().map(|it| (it.line, it.contents));
        assert_eq!(Oracle::with_contents(&saved, &again, &brushes.collect()).faults(500), [""; 0]);
    }
}

#[test]
fn a_clip_brush_is_found_in_the_hull() {
    let original = room().with([block([0, -256, 0], [32, 0, 256], "clip")]).level(Game::Quake1);
    let again = Room(bspc::decompile(&original, Detail::Tree)).level(Game::Quake1);
    for x in (-45..80).step_by(10) {
        for y in [-100, 11, 21] {
            assert_eq!(
                player_fits(&again, [x, y, 64]),
                player_fits(&original, [x, y, 64]),
                "at {x} {y}"
            );
        }
    }
}
