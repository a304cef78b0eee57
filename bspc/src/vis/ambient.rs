//! Quake 1's ambient sound: water murmurs and the wind blows wherever their faces may be seen.

use world::{Entity, Face, Id, LevelData, SurfaceFlags};

pub fn fill(level: &mut LevelData, world: &Entity) {
    let Some(visibility) = &level.visibility else { return };
    let silent: Vec<_> = level.provenance.groups.iter().map(|it| it.is_set("_noambient")).collect();
    let is_silent =
        |face: Id<Face>| level.provenance.group_of_face(face.index()).is_some_and(|it| silent[it]);
    let [has_water, has_slime, has_wind, has_lava] = ["water", "slime", "sky", "lava"]
        .map(|sound| !world.is_set("_noambient") && !world.is_set(&format!("_noambient{sound}")));
    // For each cluster, one bit for each of the four sounds.
    let mut sources = vec![0u8; visibility.clusters()];
    for leaf in level.leaves.iter() {
        let Some(cluster) = leaf.cluster else { continue };
        for &face in level.leaf_faces[leaf.faces].iter().filter(|&&face| !is_silent(face)) {
            let surface = &level.surfaces[level.faces[face].surface];
            let name = &level.textures[surface.texture].name;
            let starts = |start: &str| {
                name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
            };
            // Engines have no sound for slime or lava. Other compilers give slime that of water.
            let water = has_water && (starts("*water") || starts("*04water"))
                || has_slime && starts("*slime");
            let wind = has_wind && surface.flags.contains(SurfaceFlags::SKY);
            let lava = has_lava && starts("*lava");
            sources[cluster as usize] |=
                u8::from(water) | u8::from(wind) << 1 | u8::from(lava) << 3;
        }
    }
    let heard =
        |cluster| visibility.row(cluster).iter().fold(0, |all, seen| all | sources[seen as usize]);
    let (rows, mut by_row) = ((0..).zip(&visibility.offsets), rustc_hash::FxHashMap::default());
    let heard: Vec<u8> =
        rows.map(|(it, row)| *by_row.entry(row).or_insert_with(|| heard(it))).collect();
    for leaf in level.leaves.iter_mut() {
        let sounds = leaf.cluster.map_or(0, |cluster| heard[cluster as usize]);
        leaf.ambient = [0, 1, 2, 3].map(|sound| (sounds >> sound & 1) * u8::MAX);
    }
}
