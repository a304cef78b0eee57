//! Playing other people's maps.

use std::path::PathBuf;

use formats::map::{MapBrush, MapFace};
use rayon::prelude::*;
use world::{Contents, DBounds, DPlane, Winding};

use super::*;

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").expect("HALFSPACE_CORPUS is set")).join(path)
}

fn read_map(path: &Path) -> Map {
    formats::map::parse(&fs::read(path).unwrap(), &mut Log::default()).unwrap()
}

/// A brush as its mapper made it, with nothing of the compiler or of the traces in between.
struct Solid {
    line: u32,
    planes: Vec<DPlane>,
    bounds: DBounds,
}

/// The corners of what is behind all of `planes`, and so none if that is nothing.
fn corners(planes: &[DPlane]) -> impl Iterator<Item = DVec3> {
    let everywhere = DBounds::new(DVec3::splat(-32768.0), DVec3::splat(32768.0));
    planes.iter().flat_map(move |plane| {
        let mut face = Winding::covering(plane, everywhere);
        planes.iter().for_each(|other| _ = face.keep_behind(other, 1e-6));
        face.to_vec()
    })
}

impl Solid {
    fn new(brush: &MapBrush) -> Option<Self> {
        let is_open = |face: &MapFace| {
            let name = face.texture.to_lowercase();
            let contents = face.flags.unwrap_or_default().contents;
            ["*", "hint", "skip", "trigger", "origin"].iter().any(|word| name.contains(word))
                || !(contents - Contents::DETAIL - Contents::BLOCKS_PLAYER).is_empty()
        };
        let planes: Vec<_> = brush.faces.iter().filter_map(MapFace::plane).collect();
        let bounds = DBounds::around(corners(&planes));
        (!brush.faces.iter().any(is_open)).then_some(Self { line: brush.line, planes, bounds })
    }

    /// Whether a player reaches more than a tenth of a unit into it.
    fn holds(&self, origin: DVec3) -> bool {
        let player = DBounds::new(DVec3::new(-16.0, -16.0, -24.0), DVec3::new(16.0, 16.0, 32.0));
        let player = player.moved(origin).grown(-0.1);
        let sides = DVec3::AXES.into_iter().flat_map(|axis| {
            [DPlane::new(axis, axis.dot(player.max)), DPlane::new(-axis, -axis.dot(player.min))]
        });
        self.bounds.touches(player)
            && corners(&sides.chain(self.planes.clone()).collect::<Vec<_>>()).next().is_some()
    }
}

fn solids(map: &Map) -> Vec<Solid> {
    let fixed = ["worldspawn", "func_group", "func_detail", "func_detail_wall"];
    let entities = map.entities.iter().filter(|entity| {
        fixed.contains(&entity.keys.classname())
            && entity.keys.get("_tb_layer_omit_from_export").is_none()
    });
    entities.flat_map(|entity| &entity.brushes).filter_map(Solid::new).collect()
}

fn five_random_minutes(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let line = |_| {
        let way = random.choice(["forward", "forward", "forward left", "right", "back"]).unwrap();
        let extra = random.choice(["", "", "jump", "jump", "use"]).unwrap();
        format!("0.6 {way} {extra} yaw={} pitch={}\n", random.u32(..360), random.i32(-40..40))
    };
    (0..500).map(line).collect()
}

fn roam(path: &Path, map: &Map, target: Game, seed: u64) {
    let (arcade, solids, keys) = (Arcade::new(map, target), solids(map), five_random_minutes(seed));
    let name = format!("{} as {target:?}, seed {seed}", path.display());
    let [slow, fast] = [20, 240].map(|fps| arcade.replay(&keys, fps).0);
    assert!(slow.iter().eq(fast.iter().step_by(12)), "{name}: the path depends on the frame rate");
    assert!(DBounds::around(slow.iter().copied()).size().length() > 128.0, "{name}: stuck");
    for &origin in &slow {
        let inside = solids.iter().find(|solid| solid.holds(origin));
        assert_eq!(inside.map(|solid| solid.line), None, "{name}: in a brush at {origin}");
        let outside = arcade.level.contents_at(origin.as_vec3()).contains(Contents::SOLID);
        assert!(!outside, "{name}: outside the world at {origin}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn random_play_stays_out_of_brushes_and_in_the_world() {
    let folders = ["quake", "librequake/maps", "quake2/spirit", "quake2/qengine/maps"];
    let files = folders.iter().flat_map(|folder| fs::read_dir(corpus(folder)).unwrap());
    let mut maps: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    maps.retain(|path| path.extension() == Some("map".as_ref()));
    assert!(maps.len() >= 19);
    maps.par_iter().for_each(|path| {
        let mut map = read_map(path);
        if !path.starts_with(corpus("quake2")) {
            roam(path, &map, Game::Quake1, 1);
        }
        // Another part of the map, where it has deathmatch starts.
        let starts =
            map.entities.iter().rfind(|it| it.keys.classname() == "info_player_deathmatch");
        if let Some(start) = starts.map(|start| start.keys.clone()) {
            map.entities.retain(|entity| entity.keys.classname() != "info_player_start");
            map.entities.push(formats::map::MapEntity {
                keys: start.with("classname", "info_player_start"),
                brushes: Vec::new(),
            });
        }
        roam(path, &map, Game::Quake2, 2);
    });
}

#[test]
#[ignore = "needs the corpus"]
fn e1m1_is_walked_from_its_start_to_its_exit() {
    let map = read_map(&corpus("quake/e1m1.map"));
    let ours = [Game::Quake1, Game::Quake2].map(|target| Arcade::new(&map, target));
    let theirs = Arcade::new(&map, Game::Quake1);
    fs::copy(corpus("quake/bsp/e1m1.bsp"), theirs.folder.path().join("level.bsp")).unwrap();
    for arcade in ours.iter().chain([&theirs]) {
        let (_, story) = arcade.replay(include_str!("../../replays/e1m1.txt"), 20);
        assert!(
            story.contains("Sequence completed") && story.contains("exit to \"e1m2\""),
            "{story}"
        );
        assert!(!story.contains("death"), "{story}");
    }
}
