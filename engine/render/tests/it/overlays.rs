//! Meshes, particles, billboards and lines.

use fastrand::Rng;
use glam::{Affine3A, DVec3, Vec2, Vec3};
use render::{Billboard, Blend, BrushModel, Camera, Light, Line, Mesh, Particle, Picture, Scene};
use world::{Id, SurfaceFlags};

use crate::levels::{BLUE, Builder, GREY, light_up, lit_room, random_camera, spread};
use crate::ray_caster::RayCaster;
use crate::{HEIGHT, WIDTH, ahead, assert_near, draw, draw_sized, middle, renderer, rgb};

const QUARTERS: [[u8; 4]; 4] =
    [[200, 0, 0, 255], [0, 200, 0, 255], [0, 0, 200, 255], [90, 90, 0, 255]];
const CORNERS: [Vec3; 4] = [
    Vec3::new(0., 1., 1.),
    Vec3::new(0., -1., 1.),
    Vec3::new(0., -1., -1.),
    Vec3::new(0., 1., -1.),
];

/// A square of side 2 in the plane x = 0, which faces -x.
fn card(skin: &Picture, transform: Affine3A) -> Mesh<'_> {
    Mesh {
        transform,
        positions: &CORNERS,
        normals: &[Vec3::NEG_X; 4],
        uvs: &[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
        triangles: &[[0, 2, 1], [0, 3, 2], [0, 1, 99]],
        skin,
        two_sided: false,
        fullbright: true,
        highlight: false,
        alpha: 1.0,
        shading: render::Shading::Soft,
    }
}

fn standing(x: f32, half: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::X * x) * Affine3A::from_scale(Vec3::splat(half))
}

fn plain(rgba: [u8; 4]) -> Picture {
    Picture::new(1, 1, &rgba)
}

/// Some of everything that a scene can hold, all over a room.
pub struct Props {
    picture: Picture,
    pub places: Vec<Vec3>,
}

impl Props {
    pub fn new() -> Self {
        let mut rng = Rng::with_seed(9);
        let rgba: Vec<u8> = (0..21 * 13 * 4).map(|_| rng.u8(..)).collect();
        Self {
            picture: Picture::new(21, 13, &rgba),
            places: (0..40).map(|_| spread(&mut rng, 400.0)).collect(),
        }
    }

    pub fn with_scene<T>(&self, show: impl FnOnce(&Scene) -> T) -> T {
        let (places, picture, color) =
            (self.places.iter().copied(), &self.picture, [250, 120, 30, 200]);
        let blend = |at: Vec3| if at.z > 0.0 { Blend::Add } else { Blend::Alpha };
        let mesh = |at: Vec3| {
            let transform = Affine3A::from_translation(at)
                * Affine3A::from_rotation_z(at.x)
                * standing(0.0, 30.0);
            Mesh { two_sided: true, fullbright: false, ..card(picture, transform) }
        };
        let particle =
            |at: Vec3| Particle { position: -at, radius: at.y / 20.0, color, blend: blend(at) };
        let billboard = |at: Vec3| Billboard {
            center: at * 0.7,
            size: at.truncate() / 4.0,
            picture,
            color,
            blend: blend(at),
        };
        let line = |at: Vec3| Line {
            ends: [at, Vec3::Z * 90.0],
            color: [9; 3],
            through_walls: at.x > 0.0,
        };
        show(&Scene {
            time: 1.3,
            styles: &[1.0, 0.4],
            brush_models: &[BrushModel { angles: self.places[1], ..BrushModel::new(Id::new(1)) }],
            lights: &[Light { position: self.places[0], radius: 600.0, color: Vec3::ONE }],
            meshes: &places.clone().map(mesh).collect::<Vec<_>>(),
            billboards: &places.clone().map(billboard).collect::<Vec<_>>(),
            particles: &places.clone().map(particle).collect::<Vec<_>>(),
            lines: &places.take(6).map(line).collect::<Vec<_>>(),
            tint: [20, 40, 90, 30],
            fog: render::Fog { density: 0.1, color: Vec3::new(0.2, 0.4, 0.3), on_sky: 0.5 },
            brightness: 0.3,
            second_look: [90, 0, 0, 0, 255, 0, 0, 140],
        })
    }
}

#[test]
fn a_ray_caster_sees_the_same_texels_of_a_mesh_that_cuts_through_the_walls() {
    let transform =
        Affine3A::from_rotation_y(0.6) * Affine3A::from_rotation_z(0.4) * standing(120.0, 300.0);
    // The ray caster gets the mesh as a face.
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    builder.room(wall);
    builder.model();
    builder.polygon(CORNERS.map(|corner| transform.transform_point3(corner).as_dvec3()), wall);
    let level = builder.finish();
    let quarter = |n: usize| QUARTERS[n % 32 / 16 + n / 32 / 16 * 2];
    let skin = Picture::new(32, 32, (0..32 * 32).map(quarter).collect::<Vec<_>>().as_flattened());
    let expected = |hit: Option<(Id<_>, DVec3)>| match hit.unwrap() {
        (face, _) if face.index() < 6 => 0x64_6464,
        (_, point) => {
            let own = transform.inverse().transform_point3(point.as_vec3());
            u32::from_be_bytes(QUARTERS[usize::from(own.y < 0.0) + 2 * usize::from(own.z < 0.0)])
                >> 8
        }
    };
    let (mut renderer, mut rng, mut seen) = (renderer(level.clone()), Rng::with_seed(1), 0);
    for _ in 0..40 {
        let camera = random_camera(&mut rng);
        let pixels = draw(
            &mut renderer,
            &camera,
            &Scene { meshes: &[card(&skin, transform)], ..Scene::default() },
        );
        let caster =
            RayCaster::new(&level, &[BrushModel::new(Id::new(1))], &camera, (WIDTH, HEIGHT));
        assert_eq!(caster.faults(&pixels, 0.1, expected), 0, "{camera:?}");
        seen += usize::from(pixels.iter().any(|&pixel| pixel != 0x64_6464));
    }
    assert!(seen > 3);
}

#[test]
fn the_nearest_mesh_shows_unless_it_faces_away_or_has_a_hole() {
    let mut renderer = renderer(lit_room(GREY, [128; 3]));
    let [red, green, hole] = [QUARTERS[0], QUARTERS[1], [9, 9, 9, 0]].map(plain);
    let (near, far) = (card(&red, standing(50.0, 9.0)), card(&green, standing(60.0, 20.0)));
    let mut see = |meshes: &[Mesh]| {
        middle(&draw(&mut renderer, &ahead(), &Scene { meshes, ..Scene::default() }))
    };
    assert_eq!([see(&[near, far]), see(&[far, near])], [[200, 0, 0]; 2]);
    assert_eq!(see(&[Mesh { skin: &hole, ..near }, far]), [0, 200, 0]);
    let turned = Mesh { transform: near.transform * Affine3A::from_rotation_z(3.0), ..near };
    assert_eq!(
        [see(&[turned]), see(&[Mesh { two_sided: true, ..turned }])],
        [[100; 3], [200, 0, 0]]
    );
    let mirrored = near.transform * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0));
    assert_eq!(see(&[Mesh { transform: mirrored, ..near }]), [200, 0, 0]);
}

#[test]
fn a_mesh_takes_the_light_of_the_floor_and_of_moving_lights() {
    let mut level = lit_room(GREY, [0, 0, 200]);
    let floor = level.faces.iter().find(|face| level.face_plane(face).normal.z > 0.5).unwrap();
    let (first, count) = (floor.lightmap.unwrap() as usize, level.lightmap_extent(floor).count());
    level.luxels[first..first + count].fill([128, 0, 0]);
    let (mut renderer, skin) = (renderer(level), plain([100, 100, 100, 255]));
    let meshes = [Mesh { fullbright: false, ..card(&skin, standing(50.0, 9.0)) }];
    let mut see = |lights| {
        middle(&draw(
            &mut renderer,
            &ahead(),
            &Scene { meshes: &meshes, lights, ..Scene::default() },
        ))
    };
    let [red, green, blue] = see(&[]);
    assert!(red > 70 && green < 20 && blue < 20, "{red} {green} {blue}");
    let [before, behind] =
        [30.0, 70.0].map(|x| [Light { position: Vec3::X * x, radius: 200.0, color: Vec3::Y }]);
    assert!(see(&before)[1] > 2 * see(&behind)[1]);
}

#[test]
fn particles_are_round_sorted_and_hidden_by_walls() {
    let mut renderer = renderer(lit_room(GREY, [128; 3]));
    let particle =
        |x: f32, color, blend| Particle { position: Vec3::X * x, radius: x / 5.0, color, blend };
    let mut see = |particles: &[Particle]| {
        draw(&mut renderer, &ahead(), &Scene { particles, ..Scene::default() })
    };
    let (red, green) =
        (particle(50.0, QUARTERS[0], Blend::Alpha), particle(90.0, QUARTERS[1], Blend::Alpha));
    assert_eq!([middle(&see(&[red, green])), middle(&see(&[green, red]))], [[200, 0, 0]; 2]);
    let area = see(&[red]).iter().filter(|&&pixel| rgb(pixel) != [100; 3]).count() as f32;
    assert!((area / (std::f32::consts::PI * (WIDTH as f32 / 10.0).powi(2)) - 1.0).abs() < 0.05);
    assert_near(middle(&see(&[particle(50.0, [250, 100, 0, 128], Blend::Add)])), [225, 150, 100]);
    assert_eq!(middle(&see(&[particle(300.0, QUARTERS[0], Blend::Alpha)])), [100; 3]);
}

#[test]
fn glass_dims_only_the_particles_behind_it() {
    let mut builder = Builder::new();
    let blue = builder.plain("glass", BLUE);
    builder.pane(100.0, 50.0, blue).flags = SurfaceFlags::TRANS66;
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, _, _| [128; 3]);
    let mut renderer = renderer(level);
    for (x, expected) in [(90.0, [200, 0, 0]), (110.0, [68, 0, 132])] {
        let particles = [Particle {
            position: Vec3::X * x,
            radius: 9.0,
            color: QUARTERS[0],
            blend: Blend::Alpha,
        }];
        assert_near(
            middle(&draw(
                &mut renderer,
                &ahead(),
                &Scene { particles: &particles, ..Scene::default() },
            )),
            expected,
        );
    }
}

#[test]
fn a_billboard_stands_upright_from_any_side() {
    let mut renderer = renderer(lit_room(GREY, [128; 3]));
    let picture =
        Picture::new(2, 2, [QUARTERS[0], QUARTERS[1], QUARTERS[2], [9, 9, 9, 0]].as_flattened());
    let billboard = Billboard {
        center: Vec3::Y * 100.0,
        size: Vec2::splat(60.0),
        picture: &picture,
        color: [255; 4],
        blend: Blend::Alpha,
    };
    let pixels = draw(
        &mut renderer,
        &Camera::new(Vec3::ZERO, 0.0, 90.0),
        &Scene { billboards: &[billboard], ..Scene::default() },
    );
    let quarters = [(0, 0), (40, 0), (0, 40), (40, 40)]
        .map(|(x, y)| rgb(pixels[(HEIGHT / 2 - 20 + y) * WIDTH + WIDTH / 2 - 20 + x]));
    assert_eq!(quarters, [[200, 0, 0], [0, 200, 0], [0, 0, 200], [100; 3]]);
}

#[test]
fn a_hidden_line_shows_faintly_if_asked_to() {
    let mut renderer = renderer(lit_room(GREY, [128; 3]));
    let mut see = |x: f32, through_walls| {
        let ends = [Vec3::new(x - 900.0, 9000.0, 0.0), Vec3::new(x + 900.0, -9000.0, 0.0)];
        let lines = [Line { ends, color: [255, 100, 100], through_walls }];
        middle(&draw(&mut renderer, &ahead(), &Scene { lines: &lines, ..Scene::default() }))[0]
    };
    assert_eq!([see(200.0, false), see(300.0, false)], [255, 100]);
    assert!((120..200).contains(&see(300.0, true)));
}

#[test]
fn of_a_scene_that_is_too_full_the_furthest_is_left_out() {
    let (red, blue) = (plain([255, 0, 0, 255]), plain([0, 0, 255, 255]));
    let mut renderer = renderer(lit_room(GREY, [0; 3]));
    let spare = vec![Vec3::ZERO; 1_000_000];
    let heavy = Mesh { positions: &spare, triangles: &[], ..card(&blue, standing(20.0, 1.0)) };
    let glow = |x, picture| Billboard {
        center: Vec3::X * x,
        size: Vec2::splat(999.0),
        picture,
        color: [255; 4],
        blend: Blend::Add,
    };
    for (crowd, expected) in [(0, 255), (1, 0)] {
        let meshes = &[vec![card(&red, standing(50.0, 20.0))], vec![heavy; 8 * crowd]].concat();
        let billboards = &[vec![glow(50.0, &red)], vec![glow(20.0, &blue); 500 * crowd]].concat();
        for scene in
            [Scene { meshes, ..Scene::default() }, Scene { billboards, ..Scene::default() }]
        {
            let seen = rgb(draw_sized(&mut renderer, &ahead(), &scene, (32, 32))[16 * 32 + 16]);
            assert!(seen[0].abs_diff(expected) < 9, "{seen:?}");
        }
    }
}
