//! Texture lock, against the formulas of id's compiler worked out afresh from the text.

use glam::{DMat3, DVec2, UVec2, dvec2};

use super::*;

/// The texel at `point` of the face on this line, by `TexinfoForBrushTexture` or by Valve's axes.
fn texel(line: &str, point: DVec3) -> DVec2 {
    let words = line.split("//").next().unwrap().split(' ');
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let vector = |at: usize| DVec3::from_slice(&numbers[at..]);
    if let [_, _, _, s_shift, _, _, _, t_shift, _, s_scale, t_scale, ..] = numbers[9..]
        && line.contains('[')
    {
        return dvec2(
            vector(9).dot(point) / s_scale + s_shift,
            vector(13).dot(point) / t_scale + t_shift,
        );
    }
    let normal = (vector(0) - vector(3)).cross(vector(6) - vector(3)).abs();
    let (u, v) = match normal.max_element() {
        most if normal.z == most => (point.x, point.y),
        most if normal.x == most => (point.y, point.z),
        _ => (point.x, point.z),
    };
    let (sin, cos) = numbers[11].to_radians().sin_cos();
    let turned = dvec2(cos * u + sin * v, sin * u - cos * v);
    turned / dvec2(numbers[12], numbers[13]) + dvec2(numbers[9], numbers[10])
}

/// How far any texel at a corner of brush `number` has slipped after `by`.
fn slip(file: &str, number: usize, by: DAffine3) -> f64 {
    let mut document = open(file);
    let old = document.brushes().nth(number).unwrap().1.clone();
    document.apply(&transform(Item::Brush(old.id), by)).unwrap();
    let (moved, mut worst) = (text(&document), 0.0_f64);
    for side in &old.sides {
        let line = old.faces[side.face].line as usize - 1;
        let [before, after] = [file, &moved].map(|text| text.lines().nth(line).unwrap());
        for &corner in side.winding.iter() {
            let there = by.transform_point3(corner);
            assert!(document.brush(old.id).unwrap().corners().any(|it| it.distance(there) < 1e-4));
            worst = worst.max(texel(before, corner).distance(texel(after, there)));
        }
    }
    worst
}

fn about_somewhere(matrix: DMat3) -> DAffine3 {
    DAffine3::from_mat3_translation(matrix, dvec3(1000.5, -72.0, 13.0))
}

fn any_transforms() -> impl Iterator<Item = DAffine3> {
    let mut rng = fastrand::Rng::with_seed(3);
    (0..40).map(move |_| {
        let [turn, size] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| rng.f64() * 4.0 - 2.0)));
        let size = DMat3::from_diagonal(size + size.signum() * 0.25);
        about_somewhere(DMat3::from_axis_angle(turn.normalize(), turn.length()) * size)
    })
}

#[test]
fn valve_textures_stay_put_under_any_transform() {
    let room = text(&Document::room()).replace("] 0 1 1", "] 0 0.5 -2").replace(" 0 ] [", " 7 ] [");
    any_transforms().for_each(|by| assert!(slip(&room, 2, by) < 1e-3, "{by}"));
}

#[test]
fn standard_textures_stay_put_wherever_they_need_no_shear() {
    let quarter = std::f64::consts::FRAC_PI_2;
    let matrices = [
        DMat3::IDENTITY,
        DMat3::from_rotation_z(quarter),
        DMat3::from_rotation_z(2.0 * quarter),
        DMat3::from_diagonal(DVec3::splat(1.5)),
        DMat3::from_diagonal(dvec3(-1.0, 1.0, 1.0)),
    ];
    for (number, matrix) in (0..3).flat_map(|number| matrices.map(|matrix| (number, matrix))) {
        assert!(slip(SAMPLE, number, about_somewhere(matrix)) < 1e-3, "{number}: {matrix}");
    }
    // The door's textures are upright, so its sides need none in these either.
    let stretch = DMat3::from_diagonal(dvec3(2.0, 1.0, 0.5));
    for matrix in [DMat3::from_rotation_z(0.4), DMat3::from_rotation_x(quarter), stretch] {
        assert!(slip(SAMPLE, 2, about_somewhere(matrix)) < 1e-3, "{matrix}");
    }
}

#[test]
fn in_every_dialect_the_middle_of_a_face_keeps_its_texel() {
    let matrix = "( ( 0.01 0.002 3 ) ( 0 0.02 0.5 ) ) wall";
    let primitive = SAMPLE.replace("door 0 0 0 1 1", matrix);
    let primitive = primitive.replace("{\n( 0 128 0 )", "{\nbrushDef\n{\n( 0 128 0 )");
    let primitive = primitive.replace("}\n// entity 3", "}\n}\n// entity 3");
    let quark = SAMPLE.replace("door 0 0 0 1 1", "door 0 0 0 1 1 //TX1");
    for (file, is_exact) in [(SAMPLE, false), (&*primitive, true), (&*quark, true)] {
        for by in any_transforms() {
            let mut document = open(file);
            let old = document.brushes().last().unwrap().1.clone();
            document.apply(&transform(Item::Brush(old.id), by)).unwrap();
            let new = document.brush(old.id).unwrap();
            for side in &old.sides {
                let corners = side.winding.iter().copied().filter(|_| is_exact);
                for point in corners.chain([side.winding.center()]) {
                    let [before, after] =
                        [(&old, point), (new, by.transform_point3(point))].map(|(brush, point)| {
                            let axes = brush.faces[side.face].texture_axes(UVec2::splat(64));
                            DVec2::from(axes.map(|axis| axis.dot(point.extend(1.0))))
                        });
                    assert!(before.distance(after) < 0.01, "{before} {after}");
                }
            }
        }
    }
}

#[test]
fn a_full_turn_in_steps_ends_on_the_grid() {
    let mut document = Document::room();
    let (first, turn) = (text(&document), DAffine3::from_rotation_z(15f64.to_radians()));
    for _ in 0..24 {
        document.apply(&transform(brush(&document, 3), turn)).unwrap();
    }
    assert_eq!(text(&document), first);
}
