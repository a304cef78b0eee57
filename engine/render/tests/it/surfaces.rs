//! Skies, liquids, fences, glass, animation and mip levels, and the look of the whole frame.

use glam::Vec3;
use render::{BrushModel, Camera, Picture, Renderer, Scene, Settings};
use world::{Id, Palette, SurfaceFlags, Texture};

use crate::levels::{BLUE, Builder, GREY, RED, busy_room, light_up, lit_room};
use crate::overlays::Props;
use crate::{ahead, assert_near, differing, draw, middle, renderer, rgb};

fn room_of(texture: impl Fn(&mut Builder) -> Id<Texture>) -> Renderer {
    let mut builder = Builder::new();
    let texture = texture(&mut builder);
    builder.room(texture);
    renderer(builder.finish())
}

fn at(time: f64) -> Scene<'static> {
    Scene { time, ..Scene::default() }
}

fn share(pixels: &[u32], color: [u8; 3]) -> f32 {
    pixels.iter().filter(|&&pixel| rgb(pixel) == color).count() as f32 / pixels.len() as f32
}

#[test]
fn further_faces_use_smaller_mip_levels() {
    let mut builder = Builder::new();
    let wall = builder.texture("wall", |mip, _, _| 10 + mip as u8);
    builder.pane(0.0, 64.0, wall);
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, _, _| [128; 3]);
    let mut renderer = renderer(level);
    for (distance, mip) in [(90.0, 0), (200.0, 1), (400.0, 2), (800.0, 3)] {
        let camera = Camera::new(Vec3::NEG_X * distance, 0.0, 0.0);
        assert_eq!(middle(&draw(&mut renderer, &camera, &at(0.0)))[0], 10 + mip);
    }
}

#[test]
fn a_layered_sky_shows_its_back_through_its_front_from_anywhere() {
    let layers = |_, x, y| match (x, y) {
        (64.., _) => BLUE,
        (_, ..16) => RED,
        _ => 0,
    };
    let mut renderer = room_of(|builder| builder.texture("sky", layers));
    let up = |position| Camera::new(position, -50.0, 30.0);
    let pixels = draw(&mut renderer, &up(Vec3::ZERO), &at(0.0));
    let (front, back) = (share(&pixels, [200, 0, 0]), share(&pixels, [0, 0, 200]));
    assert!((0.1..0.4).contains(&front) && front + back > 0.9999, "{front} {back}");
    assert_eq!(differing(&pixels, &draw(&mut renderer, &up(Vec3::splat(200.0)), &at(0.0))), 0);
    assert!(differing(&pixels, &draw(&mut renderer, &up(Vec3::ZERO), &at(2.0))) > 1000);
}

#[test]
fn a_sky_box_is_turned_as_in_quake_2() {
    let mut renderer = room_of(|builder| builder.plain("sky", GREY));
    // The top left quarter of each side is green.
    let side =
        |n: u8| Picture::new(2, 2, [255, 0, 0, 0].map(|green| [n, green, 0, 255]).as_flattened());
    renderer.set_sky_box(Some([0, 1, 2, 3, 4, 5].map(side)));
    let angles = [(0., 0.), (0., 180.), (0., 90.), (0., 270.), (-90., 0.), (90., 0.)];
    for (n, (pitch, yaw)) in (0..).zip(angles) {
        let pixels = draw(&mut renderer, &Camera::new(Vec3::ZERO, pitch, yaw), &at(0.0));
        assert_eq!([rgb(pixels[0]), rgb(pixels[pixels.len() - 1])], [[n, 255, 0], [n, 0, 0]]);
    }
}

#[test]
fn liquids_ripple_and_take_light_if_they_have_any() {
    let mut builder = Builder::new();
    let water = builder.texture("*water", |mip, x, _| if (x << mip) < 24 { RED } else { BLUE });
    builder.room(water);
    let unlit = builder.finish();
    let mut lit = unlit.clone();
    light_up(&mut lit, &[0], |_, _, _| [64; 3]);
    for (level, brightness) in [(unlit, 200), (lit, 100)] {
        let mut renderer = renderer(level);
        let [now, later] = [0.0, 1.0].map(|time| draw(&mut renderer, &ahead(), &at(time)));
        assert!((0.4..0.6).contains(&share(&now, [brightness, 0, 0])));
        assert!(differing(&now, &later) > now.len() / 10);
    }
}

#[test]
fn a_fence_shows_the_wall_through_its_holes() {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    let bars = builder
        .texture("{bars", |mip, x, _| if (x << mip) % 16 < 8 { RED } else { Palette::TRANSPARENT });
    builder.room(wall);
    builder.pane(100.0, 200.0, bars);
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, _, _| [64; 3]);
    let pixels = draw(&mut renderer(level), &ahead(), &at(0.0));
    let (bars, holes) = (share(&pixels, [100, 0, 0]), share(&pixels, [50; 3]));
    assert!((0.45..0.55).contains(&bars) && bars + holes > 0.9999, "{bars} {holes}");
}

#[test]
fn glass_and_water_are_blended_back_to_front() {
    let mut builder = Builder::new();
    let [wall, red, blue] = [("wall", GREY), ("glass", RED), ("*water", BLUE)]
        .map(|(name, index)| builder.plain(name, index));
    builder.level.entities[0].set("_wateralpha", 0.5);
    builder.room(wall);
    builder.pane(200.0, 50.0, blue);
    builder.model();
    builder.pane(0.0, 50.0, red).flags = SurfaceFlags::TRANS66;
    let mut renderer = renderer(builder.finish());
    let mut with_glass_at = |x| {
        let glass = [BrushModel { origin: Vec3::X * x, ..BrushModel::new(Id::new(1)) }];
        middle(&draw(&mut renderer, &ahead(), &Scene { brush_models: &glass, ..Scene::default() }))
    };
    assert_near(with_glass_at(300.0), [50, 50, 150]);
    assert_near(with_glass_at(100.0), [149, 17, 51]);
    assert_near(with_glass_at(220.0), [83, 17, 117]);
}

#[test]
fn textures_are_animated_by_name_and_by_chain() {
    let mut builder = Builder::new();
    let [first, _, _] = [("+0lamp", 10), ("+1LAMP", 11), ("+alamp", 20)]
        .map(|(name, index)| builder.plain(name, index));
    let [one, two] = [30, 31].map(|index| builder.plain("chain", index));
    builder.level.textures[one].next_frame = Some(two);
    builder.level.textures[two].next_frame = Some(one);
    builder.room(one);
    builder.model();
    builder.pane(100.0, 20.0, first);
    let mut renderer = renderer(builder.finish());
    for (time, frame, expected) in
        [(0.1, 0, [30, 10]), (0.3, 0, [31, 11]), (0.5, 0, [30, 10]), (0.3, 1, [31, 20])]
    {
        let button = [BrushModel { frame, ..BrushModel::new(Id::new(1)) }];
        let pixels = draw(&mut renderer, &ahead(), &Scene { brush_models: &button, ..at(time) });
        assert_eq!([rgb(pixels[0])[0], middle(&pixels)[0]], expected);
    }
}

#[test]
fn the_palette_look_uses_only_the_palette() {
    let level = busy_room();
    let colors = level.palette.colors;
    let mut renderer = renderer(level);
    let strays = |renderer: &mut Renderer| {
        let pixels = Props::new().with_scene(|scene| {
            draw(renderer, &ahead(), &Scene { tint: [0; 4], brightness: 0.0, ..*scene })
        });
        pixels.iter().filter(|&&pixel| !colors.contains(&rgb(pixel))).count()
    };
    assert!(strays(&mut renderer) > 1000);
    renderer.set_settings(Settings { palette_look: true, ..Settings::default() });
    assert_eq!(strays(&mut renderer), 0);
}

#[test]
fn a_tint_is_mixed_into_every_pixel() {
    let scene = Scene { tint: [0, 100, 200, 128], ..Scene::default() };
    let pixels = draw(&mut renderer(lit_room(GREY, [128; 3])), &ahead(), &scene);
    pixels.into_iter().for_each(|pixel| assert_near(rgb(pixel), [50, 100, 150]));
}

#[test]
fn a_second_look_creeps_over_the_first_and_each_face_goes_by_its_own_share() {
    let mut builder = Builder::new();
    let (red, blue) = (builder.plain("red", RED), builder.plain("blue", BLUE));
    builder.room(red);
    let level = builder.finish();
    let second = level.textures[blue].clone();
    let mut renderer = renderer(level);
    renderer
        .set_second_look(render::SecondLook { textures: vec![Some(second)], ..Default::default() });
    let mut changed_by =
        |second_look| draw(&mut renderer, &ahead(), &Scene { second_look, ..Scene::default() });
    let shares =
        [0, 90, 130, 170, 255].map(|second_look| share(&changed_by([second_look; 8]), [200, 0, 0]));
    assert!(shares[0] == 1.0 && shares[4] == 0.0, "{shares:?}");
    assert!(shares.is_sorted_by(|more, less| more > less), "{shares:?}");
    assert!(matches!(middle(&changed_by([255; 8])), [0, 0, 200..=255]));
    let alone = |turn| std::array::from_fn(|share| if share == turn { 255 } else { 0 });
    let changed: f32 = (0..8).map(|turn| 1.0 - share(&changed_by(alone(turn)), [200, 0, 0])).sum();
    assert!((changed - 1.0).abs() < 1e-4, "each pixel changes with one share only: {changed}");
    assert_eq!(share(&changed_by([0; 8]), [200, 0, 0]), 1.0);
}

#[test]
fn fog_leaves_of_each_pixel_what_opengl_would_at_its_depth() {
    let level = lit_room(GREY, [128; 3]);
    let wall = level.vertices.iter().fold(0.0, |most, vertex| vertex.x.max(most));
    let mut renderer = renderer(level);
    for thickness in [0.3f32, 1.0, 2.0, 9.0] {
        let fog = render::Fog { density: 64.0 * thickness / wall, color: Vec3::X, on_sky: 0.0 };
        let clear = middle(&draw(&mut renderer, &ahead(), &Scene::default()));
        let fogged = middle(&draw(&mut renderer, &ahead(), &Scene { fog, ..Scene::default() }));
        let left = (-thickness * thickness).exp();
        for ((clear, fogged), own) in clear.into_iter().zip(fogged).zip([255.0, 0.0, 0.0]) {
            let expected = f32::from(clear) * left + own * (1.0 - left);
            assert!(
                (f32::from(fogged) - expected).abs() < 4.0,
                "{thickness}: {fogged}, {expected}"
            );
        }
    }
}

#[test]
fn a_replacement_shows_detail_finer_than_its_texture_and_glows_in_the_dark() {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", GREY);
    builder.pane(0.0, 64.0, wall);
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, _, _| [64; 3]);

    let mut renderer = renderer(level);
    // Stripes that are a quarter of the texture's own texel wide.
    let stripes =
        |pair: [[u8; 4]; 2]| Picture::new(48 * 4, 64 * 4, &pair.as_flattened().repeat(48 * 64 * 8));
    let picture = stripes([[200, 0, 0, 255], [0, 0, 0, 255]]);
    let glow = Some(stripes([[0, 0, 0, 255], [0, 90, 0, 255]]));
    renderer.set_replacements(vec![Some(render::Replacement { picture, glow })]);
    let near = draw(&mut renderer, &Camera::new(Vec3::NEG_X * 8.0, 0.0, 0.0), &at(0.0));
    for color in [[100, 0, 0], [0, 90, 0]] {
        assert!((share(&near, color) - 0.5).abs() < 0.05, "{color:?}: {}", share(&near, color));
    }
}
