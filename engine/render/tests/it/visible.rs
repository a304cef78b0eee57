//! Each pixel shows the face, and the texel, that its ray meets first.

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3};
use render::{BrushModel, Camera, Observer, Projected, Scene, Settings};
use world::{Child, ClusterSet, Face, Id, LevelData, Visibility};

use crate::levels::{Builder, GREY, leaf, light_up, random_camera, spread};
use crate::ray_caster::{RayCaster, VOID, color, color_by_face};
use crate::{HEIGHT, WIDTH, ahead, draw, draw_sized, renderer};

/// A room full of boxes, and a brush model of three more.
fn boxes(rng: &mut Rng) -> LevelData {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    builder.room(wall);
    builder.clutter(8, rng, wall);
    builder.model();
    builder.clutter(3, rng, wall);
    let mut level = builder.finish();
    color_by_face(&mut level);
    level
}

#[test]
fn a_ray_caster_sees_the_same_faces() {
    let mut rng = Rng::with_seed(1);
    let level = boxes(&mut rng);
    let mut renderer = renderer(level.clone());
    for turn in 0..24 {
        let mut camera = random_camera(&mut rng);
        if turn % 4 == 0 {
            camera.position *= 3.0; // Often outside the world.
        }
        let (origin, angles) = (spread(&mut rng, 200.0), spread(&mut rng, 360.0));
        let models = [BrushModel { origin, angles, ..BrushModel::new(Id::new(1)) }];
        let pixels =
            draw(&mut renderer, &camera, &Scene { brush_models: &models, ..Scene::default() });
        let caster = RayCaster::new(&level, &models, &camera, (WIDTH, HEIGHT));
        // The boxes have T-junctions, through which a pixel may now and then slip.
        assert!(caster.wrong_faces(&level, &pixels) <= 1, "{camera:?}");
    }
}

#[test]
fn any_size_of_frame_works() {
    let level = boxes(&mut Rng::with_seed(2));
    let mut renderer = renderer(level.clone());
    for size in [(1, 1), (0, 5), (5, 0), (1, 40), (40, 1), (15, 17), (16, 16), (33, 31), (2111, 3)]
    {
        let pixels = draw_sized(&mut renderer, &ahead(), &Scene::default(), size);
        assert_eq!(
            RayCaster::new(&level, &[], &ahead(), size).wrong_faces(&level, &pixels),
            0,
            "{size:?}"
        );
    }
}

#[test]
fn faces_that_share_their_corners_leave_no_crack() {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    let turn = DQuat::from_rotation_x(0.3) * DQuat::from_rotation_z(0.7);
    let center = DVec3::new(3000.0, -2000.0, 1000.0);
    builder.cuboid(center, DVec3::splat(-256.0), turn, wall);
    let (mut renderer, mut rng) = (renderer(builder.finish()), Rng::with_seed(3));
    for _ in 0..300 {
        // Most of these are a quarter of a unit from a wall.
        let within = spread(&mut rng, 900.0).clamp(Vec3::splat(-255.75), Vec3::splat(255.75));
        let position = (center + turn * within.as_dvec3()).as_vec3();
        let camera = Camera { position, ..random_camera(&mut rng) };
        assert!(
            !draw_sized(&mut renderer, &camera, &Scene::default(), (640, 480)).contains(&VOID),
            "{camera:?}"
        );
    }
}

#[test]
fn texels_lie_where_perspective_puts_them() {
    let block = |x: usize, y: usize| (x / 8 + y / 8 * 6 + 4) as u8;
    let mut builder = Builder::new();
    let wall = builder.texture("wall", |mip, x, y| block(x << mip, y << mip));
    builder.room(wall);
    let unlit = builder.finish();
    let mut lit = unlit.clone();
    light_up(&mut lit, &[0], |_, _, _| [128; 3]);
    for level in [unlit, lit] {
        let (mut renderer, mut rng) = (renderer(level.clone()), Rng::with_seed(4));
        for size in [(640, 480), (640, 480), (320, 240), (320, 240)] {
            let camera = Camera { position: spread(&mut rng, 300.0), ..random_camera(&mut rng) };
            let pixels = draw_sized(&mut renderer, &camera, &Scene::default(), size);
            let faults = RayCaster::new(&level, &[], &camera, size).faults(&pixels, 0.75, |hit| {
                let (face, point) = hit.unwrap();
                let texel = level.surfaces[level.faces[face].surface].texel(point.as_vec3());
                color(
                    &level,
                    block(texel.x.rem_euclid(48.0) as usize, texel.y.rem_euclid(64.0) as usize),
                )
            });
            assert!(faults * 1000 <= pixels.len(), "{faults} pixels from {camera:?}");
        }
    }
}

/// Two closed rooms along x, each a cluster that sees only itself.
fn two_rooms() -> LevelData {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    builder.pane(300.0, 1.0, wall);
    for x in [0.0, 600.0] {
        builder.cuboid(DVec3::X * x, DVec3::splat(-256.0), DQuat::IDENTITY, wall);
    }
    let (mut level, mut visibility) = (builder.finish(), Visibility::default());
    for cluster in 0..2 {
        let faces = level.leaf_faces.push_all((1..7).map(|n| Id::new(cluster * 6 + n)));
        let room = level.leaves.push(leaf(Some(cluster as u32), faces));
        // A room's six nodes are stored innermost first.
        level.nodes[Id::new(cluster * 6)].children[0] = Child::Leaf(room);
        let mut row = ClusterSet::new(2);
        row.insert(cluster as u32);
        visibility.push(&row);
    }
    level.visibility = Some(visibility);
    color_by_face(&mut level);
    level
}

#[test]
fn the_pvs_drops_faces_but_changes_no_pixel() {
    let mut renderer = renderer(two_rooms());
    let mut draw = |camera: &Camera, pvs| {
        let mut pixels = vec![0; WIDTH * HEIGHT];
        renderer.set_settings(Settings { pvs, ..Settings::default() });
        let stats = renderer.render(camera, &Scene::default(), &mut pixels, WIDTH, HEIGHT);
        let far_room = world::Bounds::new(Vec3::new(590.0, 0.0, 0.0), Vec3::new(610.0, 9.0, 9.0));
        (pixels, stats.faces_in_pvs, renderer.may_see(far_room))
    };
    for (x, faces, sees_far_room) in [(0.0, 6, false), (600.0, 6, true), (280.0, 13, true)] {
        let camera = Camera::new(Vec3::X * x, 10.0, 20.0);
        let (with, without) = (draw(&camera, true), draw(&camera, false));
        assert_eq!((with.1, with.2, without.1), (faces, sees_far_room, 13));
        assert!(with.0 == without.0);
    }
}

#[derive(Default)]
struct Recorder {
    limit: Option<usize>,
    drawn: Vec<Id<Face>>,
}

impl Observer for Recorder {
    fn face(&mut self, face: Id<Face>, in_view: bool) -> bool {
        let draw = in_view && self.limit != Some(self.drawn.len());
        self.drawn.extend(draw.then_some(face));
        draw
    }
}

#[test]
fn an_observer_can_stop_a_frame_halfway() {
    let mut renderer = renderer(boxes(&mut Rng::with_seed(1)));
    let whole = draw(&mut renderer, &ahead(), &Scene::default());
    let mut watch = |mut recorder: Recorder| {
        let mut pixels = vec![0; WIDTH * HEIGHT];
        renderer.render_observed(
            &ahead(),
            &Scene::default(),
            &mut pixels,
            WIDTH,
            HEIGHT,
            &mut recorder,
        );
        (pixels, recorder.drawn.len())
    };
    let (all, count) = watch(Recorder::default());
    assert!(all == whole);
    let mut holes = Vec::new();
    for limit in 0..count {
        // Front to back, no pixel changes once it is drawn.
        let (part, _) = watch(Recorder { limit: Some(limit), ..Recorder::default() });
        assert!(part.iter().zip(&whole).all(|(part, whole)| *part == VOID || part == whole));
        holes.push(part.iter().filter(|&&pixel| pixel == VOID).count());
    }
    holes.dedup();
    assert!(holes[0] == whole.len() && holes.len() > 3, "{holes:?}");
}

/// Draws the face of one number alone, and notes the pixels of its spans.
struct Loner(usize, Vec<bool>);

impl Observer for Loner {
    fn face(&mut self, face: Id<Face>, in_view: bool) -> bool {
        in_view && face.index() == self.0
    }

    fn polygon(&mut self, _: Id<Face>, polygon: Projected) {
        for (row, columns) in polygon.spans() {
            columns.for_each(|column| self.1[row as usize * WIDTH + column as usize] = true);
        }
    }
}

#[test]
fn the_spans_that_an_observer_is_given_are_the_pixels_that_the_bands_paint() {
    let level = boxes(&mut Rng::with_seed(1));
    let (faces, mut renderer) = (level.faces.len(), renderer(level));
    let (camera, scene) = (Camera::new(Vec3::ZERO, 10.0, 25.0), Scene::default());
    let (mut pixels, mut all) = (vec![0; WIDTH * HEIGHT], 0);
    for face in 0..faces {
        let mut loner = Loner(face, vec![false; WIDTH * HEIGHT]);
        renderer.render_observed(&camera, &scene, &mut pixels, WIDTH, HEIGHT, &mut loner);
        assert!(pixels.iter().map(|&pixel| pixel != VOID).eq(loner.1.iter().copied()));
        all += loner.1.iter().filter(|&&covered| covered).count();
    }
    assert!(all > pixels.len());
}
