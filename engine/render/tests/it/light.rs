//! Lightmaps, styles and moving lights, and the cache that holds their result.

use glam::{DQuat, DVec2, DVec3, Vec3};
use render::{BrushModel, Camera, Light, Scene};

use crate::levels::{Builder, GLOWING, GREY, light_up, lit_room};
use crate::ray_caster::RayCaster;
use crate::{HEIGHT, WIDTH, ahead, assert_near, draw, draw_sized, middle, renderer, rgb};

#[test]
fn light_of_128_is_normal_and_255_doubles() {
    let pixels = draw(&mut renderer(lit_room(GREY, [128, 255, 32])), &ahead(), &Scene::default());
    assert_eq!(middle(&pixels), [100, 199, 25]);
}

#[test]
fn glowing_texels_ignore_light() {
    let level = lit_room(GLOWING, [0, 255, 9]);
    let own = level.palette.colors[usize::from(GLOWING)];
    assert_eq!(middle(&draw(&mut renderer(level), &ahead(), &Scene::default())), own);
}

#[test]
fn light_is_blended_between_luxels_at_every_mip_level() {
    let slope = |u: f32, v: f32| [128.0 + u / 4.0, 128.0 + v / 4.0, 128.0 - (u + v) / 8.0];
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    builder.pane(256.0, 256.0, wall);
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, u, v| slope(u as f32, v as f32).map(|light| light as u8));
    let mut renderer = renderer(level.clone());
    for side in [600, 300, 150, 75] {
        let pixels = draw_sized(&mut renderer, &ahead(), &Scene::default(), (side, side));
        let caster = RayCaster::new(&level, &[], &ahead(), (side, side));
        for (x, y) in (0..side).map(|n| (n, n * 7 % side)) {
            let (_, point) = caster.cast(DVec2::new(x as f64, y as f64) + 0.5).unwrap();
            let texel = level.surfaces.first().unwrap().texel(point.as_vec3());
            let expected =
                slope(texel.x, texel.y).map(|light| (light * 100.0 / 128.0).round() as u8);
            assert_near(rgb(pixels[y * side + x]), expected);
        }
    }
}

#[test]
fn a_surface_is_built_again_only_when_one_of_its_styles_changes() {
    let mut level = lit_room(GREY, [0; 3]);
    light_up(&mut level, &[0, 2], |style, _, _| if style == 0 { [64; 3] } else { [64, 0, 0] });
    let (mut renderer, mut pixels) = (renderer(level), vec![0; WIDTH * HEIGHT]);
    let camera = Camera { fov: 40.0, ..ahead() };
    let mut check = |styles: &[f32], built, color| {
        let stats = renderer.render(
            &camera,
            &Scene { styles, ..Scene::default() },
            &mut pixels,
            WIDTH,
            HEIGHT,
        );
        assert_eq!((stats.surfaces_built, middle(&pixels)), (built, color), "{styles:?}");
    };
    check(&[], 1, [100, 50, 50]);
    check(&[1.0, 0.0], 0, [100, 50, 50]);
    check(&[1.0, 0.0, 2.0], 1, [150, 50, 50]);
    check(&[0.0, 0.0, 2.0], 1, [100, 0, 0]);
}

#[test]
fn a_moving_light_lights_what_it_faces_within_its_radius() {
    let mut renderer = renderer(lit_room(GREY, [0; 3]));
    let mut wall_with_light_at = |x| {
        let lights =
            [Light { position: Vec3::X * x, radius: 200.0, color: Vec3::new(1.0, 0.5, 0.0) }];
        middle(&draw(&mut renderer, &ahead(), &Scene { lights: &lights, ..Scene::default() }))
    };
    assert_near(wall_with_light_at(255.0), [100, 50, 0]);
    assert!((20..80).contains(&wall_with_light_at(156.0)[0]));
    assert_eq!(wall_with_light_at(50.0), [0; 3]);
    assert_eq!(wall_with_light_at(270.0), [0; 3]);
}

#[test]
fn a_brush_model_is_lit_where_it_stands_and_can_be_highlighted() {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    builder.room(wall);
    builder.model();
    builder.cuboid(DVec3::ZERO, DVec3::splat(64.0), DQuat::IDENTITY, wall);
    let model = builder.model();
    light_up(&mut builder.level, &[0], |_, _, _| [0; 3]);
    let mut renderer = renderer(builder.level);
    let placed =
        BrushModel { origin: Vec3::X * 150.0, angles: Vec3::Y * 90.0, ..BrushModel::new(model) };
    let lights = [Light { position: Vec3::X * 85.0, radius: 150.0, color: Vec3::ONE }];
    let mut see = |placed, lights| {
        middle(&draw(
            &mut renderer,
            &ahead(),
            &Scene { brush_models: &[placed], lights, ..Scene::default() },
        ))
    };
    assert_near(see(placed, &lights), [99; 3]);
    assert_eq!(see(placed, &[]), [0; 3]);
    assert_eq!(see(BrushModel { highlight: true, ..placed }, &[]), [50; 3]);
}

#[test]
fn the_cache_stays_within_its_bound() {
    const PANES: usize = 20;
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    for pane in 0..PANES {
        let corner = |(y, z)| DVec3::new(100.0, pane as f64 * 4000.0 + y, z);
        builder.polygon(
            [(500., 500.), (-500., 500.), (-500., -500.), (500., -500.)].map(corner),
            wall,
        );
    }
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, _, _| [128; 3]);
    let (mut renderer, mut pixels) = (renderer(level), vec![0; WIDTH * HEIGHT]);
    for pane in (0..PANES).chain(0..3) {
        let camera = Camera::new(Vec3::Y * pane as f32 * 4000.0, 0.0, 0.0);
        let stats = renderer.render(&camera, &Scene::default(), &mut pixels, WIDTH, HEIGHT);
        assert!((4_000_000..=48 << 20).contains(&stats.cache_bytes), "{stats:?}");
        assert_eq!(middle(&pixels), [100; 3]);
    }
}
