//! Light for today's engines, as another reader finds it in the file.

use formats::bsp::{self, Size, Written};

use super::*;

fn written(keys: Keys, game: Game) -> (Level, Written) {
    let lit = room().with_keys(keys).with_lamp(&[("light", "300"), ("_color", "255 128 0")]);
    let level = lit.with([block([64, 64, 64], [128, 128, 68], "wall")]).baked(game, |_| {}).0;
    let written = bsp::write(&level, Size::Smallest, &mut Log::default()).unwrap();
    (level, written)
}

fn theirs(written: &Written) -> qbsp::BspData {
    let input = qbsp::BspParseInput { bsp: &written.bsp, lit: None, settings: Default::default() };
    qbsp::BspData::parse(input).unwrap()
}

fn read_back(written: &Written) -> Level {
    bsp::read(&written.bsp, &mut Log::default()).unwrap().level
}

#[test]
fn a_point_of_the_grid_takes_a_light_as_a_face_towards_it_would() {
    let (_, written) = written(&[("_lightgrid", "1")], Game::Quake1);
    let grid = read_back(&written).light_grid.clone().unwrap();
    let place = Vec3::new(-96.0, 0.0, 128.0);
    assert_near(grid.light_at(place, |_| 1.0).unwrap().x, (300.0 - 96.0) * 0.5);
    assert_near(grid.light_at(Vec3::new(160.0, 160.0, 32.0), |_| 1.0).unwrap().x, 0.0);

    let theirs = theirs(&written).bspx.light_grid_octree.unwrap();
    assert_eq!(
        (theirs.size.to_array(), theirs.mins.to_array()),
        ([16, 16, 8], [-256.0, -256.0, 0.0])
    );
    assert_eq!(theirs.leafs.iter().map(|leaf| leaf.cells().len()).sum::<usize>(), 16 * 16 * 8);
}

#[test]
fn finer_lightmaps_keep_their_light_and_old_engines_get_classic_ones() {
    let cases: [Keys; 4] = [
        &[("_world_units_per_luxel", "4")],
        &[("_world_units_per_luxel", "4"), ("_novanilla", "1")],
        &[("_lmscale", "0.25")],
        &[("_lmshift", "2"), ("_novanilla", "1")],
    ];
    for (keys, game) in
        cases.into_iter().flat_map(|keys| [(keys, Game::Quake1), (keys, Game::HalfLife)])
    {
        let keys = [keys, &[("_lightrules", "quake")]].concat();
        let (level, written) = written(&keys, game);
        let read = read_back(&written);
        assert_eq!((&read.lightmaps, &read.luxels), (&level.lightmaps, &level.luxels));
        assert_near(floor(&read, 0, 0), (300.0 - 128.0) * 0.5);
        // The slab's shadow starts 126 units out, and a luxel of 16 would blur that.
        assert!(floor(&read, 120, 130) > 20.0 && floor(&read, 132, 136) == 0.0, "{keys:?}");
        if keys.len() == 2 {
            let mut old = read.into_data();
            old.faces.iter_mut().for_each(|face| face.own_lightmap = None);
            assert_near(floor(&Level::new(old).unwrap(), 0, 0), (300.0 - 128.0) * 0.5);
        }
    }
}

#[test]
fn another_reader_finds_each_decoupled_lightmap_and_each_normal() {
    for game in [Game::Quake1, Game::Quake2, Game::HalfLife] {
        let (level, written) =
            written(&[("_world_units_per_luxel", "8"), ("_wrnormals", "1")], game);
        let theirs = theirs(&written).bspx;
        let (lightmaps, normals) = (theirs.decoupled_lm.unwrap(), theirs.face_normals.unwrap());
        for (number, face) in level.faces.iter().enumerate() {
            let size = level.lightmap(face).map_or([0; 2], |own| own.size.to_array());
            assert_eq!(lightmaps[number].size.to_array().map(u32::from), size);
            let corner = &normals.face_vertices[normals.faces[number].vertex_start as usize];
            assert_eq!(
                normals.unique_vecs[corner.normal_idx as usize].to_array(),
                level.face_plane(face).normal.to_array()
            );
        }
    }
}

#[test]
fn directions_point_at_the_light_and_hdr_goes_past_white() {
    let (level, written) = written(&[("_lux", "1"), ("_hdr", "1"), ("_range", "4")], Game::Quake1);
    let point = Vec3::new(-128.0, 0.0, 0.0);
    let face = level.faces.iter().find(|face| covers(&level, face, point, Vec3::Z, 0.01)).unwrap();
    let lightmap = level.lightmap(face).unwrap();
    let luxel = lightmap.around(lightmap.place(point), 0)[0].0;
    // At 45 degrees, along the texture's right.
    let expected = [218, 128, 218];
    assert!(
        written.lux.unwrap()[8 + 3 * luxel..]
            .iter()
            .zip(expected)
            .all(|(found, it)| found.abs_diff(it) <= 1)
    );

    let word = u32::from_le_bytes(written.lit.unwrap()[8 + 4 * luxel..][..4].try_into().unwrap());
    let red = (word & 511) as f32 * ((word >> 27) as f32 - 24.0).exp2() * 128.0;
    assert!(
        (red - (300.0 - 181.0) * 0.854 * 4.0).abs() < 2.0 && level.luxels[luxel][0] == 255,
        "{red}"
    );
}

#[test]
fn soft_blurs_a_shadow_and_keeps_even_light() {
    let [sharp, soft] = ["0", "1"].map(|radius| written(&[("_soft", radius)], Game::Quake1).0);
    assert!(floor(&sharp, 128, 128) == 0.0 && floor(&soft, 128, 128) > 5.0);
    assert_near(floor(&soft, -128, -128), floor(&sharp, -128, -128));
}

#[test]
fn a_prop_shades_the_floor_and_not_the_air() {
    let mut search = TextureSearch::in_memory(Builtin::EMPTY);
    search
        .add_file("roof.obj", b"v -1 0 -1\nv 1 0 -1\nv 1 0.01 1\nv -1 0.01 1\nf 1 2 3 4\n".to_vec())
        .unwrap();
    search.add_file("lights.rad", b"floor 255 0 0 0\n".to_vec()).unwrap();
    let roof =
        entity("misc_model", &[("model", "roof.obj"), ("origin", "0 0 64"), ("height", "0.25")]);
    let map = room()
        .with_keys(&[("_propshadows", "1"), ("wad", "")])
        .with_lamp(&[])
        .with_entity(roof, []);
    let level =
        bspc::compile(&map.saved(), &mut search, &Options::default(), &(), &mut Log::default())
            .unwrap()
            .level;
    assert!(floor(&level, 0, 0) == 0.0 && floor(&level, 96, 0) > 0.0);
    assert!(level.light_grid.as_ref().unwrap().light_at(Vec3::Z * 32.0, |_| 1.0).unwrap().x > 90.0);
}
