//! The explorer, driven by its keys and buttons, against brute force and the plain queries.

use bspc::LightQuality;
use explain::Heuristic;
use formats::search::{Builtin, TextureSearch};
use glam::DVec3;
use hall::{Hall, TARGETS, block};
use render::{Renderer, Scene};
use ui::words::grouped;
use ui::{Canvas, Font, Input, Key, Lens, Painter};
use world::{Bounds, Child, Contents, Face, Id};

use super::tree::Part;
use super::*;

/// A hall with three walls across it, to wind between, and a pillar that is turned.
fn maze() -> Hall {
    let corners = [[60, 300], [160, 340], [120, 440], [20, 400]];
    let points = corners.map(|[x, y]| [0, 200].map(|z| DVec3::from([x, y, z].map(f64::from))));
    Hall::new().solid([
        block([-512, 160, 0], [384, 176, 512], "wall"),
        block([-384, -112, 0], [512, -96, 512], "wall"),
        block([-512, -320, 0], [384, -304, 512], "wall"),
        formats::map::MapBrush::hull(points.as_flattened(), "wall").unwrap(),
    ])
}

struct Class {
    explorer: Explorer,
    renderer: Renderer,
    font: Font,
    size: [usize; 2],
    pixels: Vec<u32>,
}

impl Class {
    fn new(target: world::Game) -> Self {
        Self::at(&maze().0, target, Vec3::new(-300.0, 300.0, 46.0))
    }

    fn at(map: &formats::map::Map, target: world::Game, eye: Vec3) -> Self {
        let mut options = bspc::Options::default();
        (options.target, options.light, options.explorable) =
            (Some(target), LightQuality::None, true);
        let search = &mut TextureSearch::in_memory(Builtin::EMPTY);
        let compiled = bspc::compile(map, search, &options, &(), &mut Default::default()).unwrap();
        let (level, eye) = (Arc::new(compiled.level), Camera::new(eye, 5.0, 10.0));
        Self {
            renderer: Renderer::new(level.clone(), render::Settings::default()),
            explorer: Explorer::new(level, compiled.subject, eye),
            font: Font::default(),
            size: [800, 500],
            pixels: Vec::new(),
        }
        .then(&[])
    }

    fn settle(&mut self) {
        self.pixels.resize(self.size[0] * self.size[1], 0);
        let canvas = &mut Canvas::new(&mut self.pixels, self.size[0]);
        self.explorer.settle(&mut Painter { canvas, font: &mut self.font }, &mut self.renderer);
    }

    fn then(mut self, keys: &[Key]) -> Self {
        self.press(keys);
        self
    }

    fn press(&mut self, keys: &[Key]) {
        self.settle();
        for &key in keys {
            self.explorer.handle(Input::Press(key), false);
            self.explorer.handle(Input::Release(key), false);
            self.settle();
        }
    }

    fn click(&mut self, pixel: Vec2) {
        self.explorer.handle(Input::Point(pixel), false);
        self.press(&[Key::MouseLeft]);
    }

    fn click_button(&mut self, is_it: impl Fn(&Action) -> bool) {
        self.click(self.explorer.buttons.find(is_it).expect("it is on the screen").center());
    }

    fn column(&self, column: usize) -> Vec<&str> {
        self.explorer.slide.table.rows.iter().map(|row| &*row.cells[column]).collect()
    }
}

fn somewhere(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(random.f32() - 0.5, random.f32() - 0.5, random.f32() / 4.0) * 1100.0
}

/// Where a ray meets a face from its front, as a multiple of `way`.
fn meets(level: &Level, face: &Face, from: Vec3, way: Vec3) -> Option<f32> {
    let plane = level.face_plane(face);
    let along = plane.distance(from) / -plane.normal.dot(way);
    let (at, corners) = (from + way * along, level.face_points(face));
    let mut edges = corners.clone().zip(corners.cycle().skip(1));
    let is_inside = edges.all(|(a, b)| (at - a).cross(b - a).dot(plane.normal) >= 0.0);
    (plane.distance(from) > 0.0 && along > 0.0 && is_inside).then_some(along)
}

#[test]
fn the_counts_of_a_frozen_frame_are_the_renderers_and_those_of_brute_force() {
    for target in TARGETS {
        let mut class = Class::new(target).then(&[Key::Key4, Key::F]);
        let (level, eye) = (class.explorer.level.clone(), class.explorer.cameras.eye());
        let size = class.explorer.panes[0].size();
        let (width, height) = (size.x as usize, size.y as usize);
        let mut plain = Renderer::new(level.clone(), render::Settings::default());
        let stats = plain.render(&eye, &Scene::default(), &mut class.pixels, width, height);

        let own = level.leaves[level.leaf_at(eye.position)].cluster.unwrap();
        let row = level.visibility.as_ref().unwrap().row(own);
        let seen =
            level.leaves.iter().filter(|leaf| leaf.cluster.is_some_and(|it| row.contains(it)));
        let mut in_pvs: Vec<_> = seen.flat_map(|leaf| &level.leaf_faces[leaf.faces]).collect();
        in_pvs.sort();
        in_pvs.dedup();
        let lens = Lens::new(&eye, Rect::new(IVec2::ZERO, size));
        let rays =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| lens.ray(it * size.as_vec2()));
        let sides = [0, 1, 2, 3].map(|side| rays[side].cross(rays[(side + 1) % 4]));
        let sides = sides.map(|inwards| world::Plane::new(inwards, inwards.dot(eye.position)));
        let in_view = in_pvs.iter().map(|&&face| &level.faces[face]).filter(|face| {
            let bounds = Bounds::around(level.face_points(face));
            sides.iter().all(|side| side.distances(bounds).1 >= 0.0)
                && level.face_plane(face).distance(eye.position) > 0.0
        });
        let expected = [level.faces.len(), in_pvs.len(), in_view.count()];
        assert_eq!(expected, [stats.faces, stats.faces_in_pvs, stats.faces_in_view]);
        assert!(expected.is_sorted_by(|a, b| a > b), "each stage removes some: {expected:?}");
        let left = class.column(2);
        assert_eq!([left[0], left[1], left[3]], expected.map(grouped));
    }
}

#[test]
fn build_and_a_frozen_frame_agree_on_the_leaves_of_the_pvs() {
    for target in TARGETS {
        let mut class = Class::new(target).then(&[Key::Key2, Key::End]);
        let key: Vec<usize> = class.column(1).iter().map(|it| it.parse().unwrap()).collect();
        let (seen, open) = (key[0] + key[1], key.iter().sum::<usize>());
        let words = format!(" {seen} of the {open} open leaves");
        assert!(seen < open && class.explorer.slide.caption.contains(&words));

        class.press(&[Key::Key4, Key::F, Key::Home, Key::Right]);
        let Explorer { slide, level_tree: tree, .. } = &class.explorer;
        assert!(slide.caption.contains(&words), "{words}: {}", slide.caption);
        let leaves = tree.parts.ids().filter(|&part| tree.contents(part).is_some());
        let lit = leaves.filter(|&leaf| slide.part_tint(leaf) == slide.part_tint(Tree::ROOT));
        assert_eq!(lit.count(), seen);
    }
}

#[test]
fn draw_claims_no_saving_where_nothing_is_hidden() {
    let mut class = Class::new(TARGETS[0]).then(&[Key::Key4]);
    for (x, words) in [(-480.0, "no face is behind another"), (-2000.0, "No wall is in view")] {
        class.explorer.cameras = Cameras::new(Camera::new(Vec3::new(x, 300.0, 46.0), 0.0, 180.0));
        class.settle();
        assert!(class.explorer.slide.caption.contains(words), "{:?}", class.explorer.words());
    }
}

#[test]
fn play_goes_from_the_first_step_to_the_last_and_stops() {
    let mut class = Class::new(TARGETS[0]).then(&[Key::Key3]);
    class.explorer.handle(Input::Press(Key::P), false);
    let last = class.explorer.slide.last_step;
    for step in 0..last {
        assert_eq!((class.explorer.step(), class.explorer.playing.is_some()), (step, true));
        (0..2).for_each(|_| class.explorer.advance(0.751, Wish::default()));
    }
    assert!(last > 3 && class.explorer.step() >= last && class.explorer.playing.is_none());
}

#[test]
fn overdraw_and_the_leaf_at_each_pixel_are_those_that_rays_find() {
    let mut class = Class::new(TARGETS[0]);
    let Explorer { level, level_tree, scene, .. } = &class.explorer;
    let (observed, mut wrong, mut tried) = (&scene.observed, 0, 0);
    let layers = observed.layers();
    for (run, leaf) in observed.runs_by_leaf(level_tree, |face| pick::normal_of(level, face)) {
        for column in run.columns.clone().filter(|column| (column + 3 * run.row) % 29 == 0) {
            let way = observed.lens.ray(Vec2::new(column as f32, run.row as f32) + 0.5);
            let hit = |face: Id<Face>| {
                Some((meets(level, &level.faces[face], observed.lens.eye, way)?, face))
            };
            let hits: Vec<_> = class.renderer.faces_in_pvs().filter_map(hit).collect();
            let &(along, face) = hits.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let before = observed.lens.eye + way * along + pick::normal_of(level, face) * 0.25;
            let found = (
                usize::from(layers[run.row as usize * observed.width() + column as usize]),
                observed.polygons[run.polygon as usize].face,
                level_tree.parts[leaf].number,
            );
            wrong += usize::from(found != (hits.len(), face, Some(level.leaf_at(before).index())));
            tried += 1;
        }
    }
    // A ray exactly along an edge may go either way.
    assert!(tried > 4000 && wrong < tried / 500, "{wrong} of {tried}");
    assert!(layers.contains(&2));

    class.press(&[Key::Key4]);
    let race = &class.explorer.slow_motion;
    let [ours, painters] = race.painted();
    assert_eq!(ours, race.pictures[0].picture.len(), "each pixel is painted once");
    assert!(painters > ours && race.pictures[0].picture[..] == race.pictures[1].picture[..]);
    class.press(&[Key::Home, Key::Right, Key::Right]);
    let [near, far] = &class.explorer.slow_motion.pictures;
    assert!(near.polygons.len() == 2 && far.polygons.len() == 2);
    assert!(near.polygons.iter().all(|it| far.polygons.iter().all(|other| it.face != other.face)));
}

#[test]
fn locate_tests_each_plane_on_the_way_to_the_leaf_of_the_plain_query() {
    let Explorer { level, level_tree, .. } = Class::new(TARGETS[0]).explorer;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let point = somewhere(&mut random);
        let slide = tools::locate::slide(&level, &level_tree, point, usize::MAX);
        let mut at = Child::Node(level.world().root);
        for row in &slide.table.rows[..slide.last_step] {
            let Child::Node(node) = at else { panic!("a leaf is tested") };
            let distance = level.planes[level.nodes[node].plane].distance(point);
            assert_eq!(
                [&row.cells[0], &row.cells[2]],
                [&node.index().to_string(), &format!("{distance:+.1}")]
            );
            at = level.nodes[node].children[usize::from(row.cells[3] == "back")];
        }
        assert_eq!(at, Child::Leaf(level.leaf_at(point)));
        assert_eq!(slide.focus, Some(level_tree.leaf_at(point.as_dvec3())));
    }
}

#[test]
fn a_trace_gives_the_plain_answer_and_visits_each_leaf_on_its_way() {
    let mut random = fastrand::Rng::with_seed(2);
    for target in TARGETS {
        let Explorer { level, level_tree, mut collide, .. } = Class::new(target).explorer;
        for round in 0..300 {
            collide.ends = [(); 2].map(|()| somewhere(&mut random));
            collide.set_box(&level, round % 2 == 1);
            let tree = collide.tree().unwrap_or(&level_tree);
            let (trace, visits) = collide.follow(&level, tree);
            assert_eq!(trace, level.trace(&collide.sweep()));
            let visited: Vec<_> = visits.iter().map(|visit| visit.part).collect();
            for part in (1..50).filter(|_| !trace.start_solid).map(|it| it as f32 / 50.0) {
                let point = collide.ends[0].lerp(trace.end, part).as_dvec3();
                assert!(tree.path(tree.leaf_at(point)).iter().all(|it| visited.contains(it)));
            }
            if !collide.is_box && !trace.start_solid {
                let last = tree.contents(visited[visited.len() - 1]).unwrap();
                assert_eq!(last.contains(Contents::SOLID), trace.hit());
            }
        }
    }
}

#[test]
fn what_is_picked_in_one_view_lights_up_in_the_others() {
    let mut class = Class::new(TARGETS[0]);
    let level = class.explorer.level.clone();
    let is_lit = |class: &Class, at: Vec2| {
        let [_, red, green, blue] =
            class.pixels[at.y as usize * class.size[0] + at.x as usize].to_be_bytes();
        red > 200 && green > 200 && blue < 150
    };
    let in_diagram = |class: &Class, part: Id<Part>| {
        let place = class.explorer.diagram.place_of(part).expect("it is unfolded, and in view");
        Vec2::new(place.center().x, place.min.y as f32 + 1.0)
    };
    let on_wall = Vec3::new(-100.0, 176.0, 46.0);
    let lens = Lens::new(&class.explorer.cameras.eye(), class.explorer.panes[0]);
    class.click(lens.project(on_wall).unwrap().truncate());
    let Some(pick @ Pick::Wall(face)) = class.explorer.pick else { panic!("no wall is picked") };
    assert!(meets(&level, &level.faces[face], lens.eye, on_wall - lens.eye).is_some());
    let node = pick.part(&level, class.explorer.tree());
    let number = class.explorer.tree().parts[node].number.unwrap();
    assert!(level.nodes[Id::new(number)].faces.ids().any(|it| it == face));
    assert!(is_lit(&class, in_diagram(&class, node)));

    class.press(&[Key::Escape]);
    class.click(class.explorer.plan.pixel(on_wall));
    assert_eq!(class.explorer.pick, Some(pick));

    let in_corridor = Vec3::new(-200.0, 30.0, 46.0);
    class.click(class.explorer.plan.pixel(in_corridor));
    let Some(Pick::Part(leaf)) = class.explorer.pick else { panic!("no leaf is picked") };
    assert_eq!(class.explorer.tree().parts[leaf].number, Some(level.leaf_at(in_corridor).index()));
    let place = in_diagram(&class, leaf);
    assert!(is_lit(&class, place));
    class.explorer.pick = None;
    class.click(place);
    assert_eq!(class.explorer.pick, Some(Pick::Part(leaf)));
    assert!(class.explorer.slide.space_tint(leaf).is_some());

    class.click_button(|action| *action == Action::Fit(Pane::Diagram));
    class.explorer.handle(Input::Point(in_diagram(&class, Tree::ROOT)), false);
    class.press(&[Key::MouseRight]);
    assert_eq!(class.explorer.diagram.place_of(leaf), None, "the root is folded");
}

#[test]
fn build_grows_the_levels_own_tree_and_another_when_a_plane_is_picked() {
    let mut class = Class::new(TARGETS[1]).then(&[Key::Key2, Key::Right]);
    let planes = |tree: &Tree| -> Vec<_> {
        tree.parts.ids().map(|part| tree.fork(part).map(|(plane, _)| plane.as_f32())).collect()
    };
    let whole = planes(&class.explorer.level_tree);
    for leaves in 1..=whole.len().div_ceil(2) {
        assert_eq!(class.explorer.tree().leaves_below(Tree::ROOT), leaves);
        class.press(&[Key::Right]);
    }
    assert_eq!(planes(class.explorer.tree()), whole);

    class.click_button(|action| *action == Action::Rebuild(Some(Heuristic::Random)));
    assert_ne!(planes(class.explorer.tree()), whole);
    assert_eq!(class.column(0), ["as loaded", "random"]);
    assert_eq!(
        class.column(1)[1],
        planes(class.explorer.tree()).iter().flatten().count().to_string()
    );

    class.click_button(|action| *action == Action::Rebuild(None));
    class.press(&[Key::Home, Key::Right, Key::Right]);
    let Some(action @ Action::SplitOn(plane)) = class.explorer.slide.table.rows[2].action else {
        panic!("a candidate cannot be picked")
    };
    assert_ne!(Some(plane.as_f32()), whole[0]);
    class.click_button(|it| *it == action);
    assert_eq!(planes(class.explorer.tree())[0], Some(plane.upright().as_f32()));
    assert_eq!(class.explorer.tree().leaves_below(Tree::ROOT), 2, "it is still at the first split");
}

#[test]
fn any_input_in_a_window_of_any_size_leaves_a_caption() {
    use Key::*;
    let keys = [Key1, Key2, Key3, Key4, Key5, V, F, P, N, H, Left, Right, Home, End, Equal, Minus];
    let (mut class, mut random) = (Class::new(TARGETS[0]), fastrand::Rng::with_seed(3));
    for size in [[1, 1], [3, 200], [200, 3], [90, 70], [240, 420], [480, 270]] {
        class.size = size;
        for _ in 0..120 {
            let pixel = Vec2::new(random.f32() * size[0] as f32, random.f32() * size[1] as f32);
            let inputs = match random.u32(..6) {
                0 | 1 => vec![Input::Press(keys[random.usize(..keys.len())])],
                2 => vec![Input::Wheel(random.f32() * 60.0 - 30.0)],
                3 => vec![
                    Input::Press(MouseLeft),
                    Input::Point(pixel * 3.0),
                    Input::Release(MouseLeft),
                ],
                _ => vec![Input::Point(pixel), Input::Press(MouseLeft), Input::Release(MouseLeft)],
            };
            inputs.into_iter().for_each(|input| class.explorer.handle(input, false));
            class.settle();
            assert!(class.explorer.slide.caption.ends_with('.'), "{:?}", class.explorer.words());
        }
    }
}

#[test]
fn on_a_projector_no_step_of_the_lesson_has_text_under_18_pixels_or_cut_off() {
    for map in [
        include_str!("../../../maps/lesson-corner.map"),
        include_str!("../../../maps/lesson-pillars.map"),
        include_str!("../../../maps/lesson-rooms.map"),
    ] {
        let map = formats::map::parse(map.as_bytes(), &mut Default::default()).unwrap();
        let start = map.entities.iter().find(|it| it.keys.classname() == "info_player_start");
        let eye = start.unwrap().keys.origin().unwrap().as_vec3() + Vec3::Z * 22.0;
        let mut class = Class::at(&map, TARGETS[0], eye);
        class.size = [1280, 720];
        class.press(&[Key::L]);
        class.font.written = Some(Vec::new());
        for tool in [Key::Key2, Key::M, Key::Key3, Key::M, Key::Key4, Key::F, Key::Key5, Key::H] {
            class.press(&[tool, Key::Home]);
            (0..class.explorer.slide.last_step).for_each(|_| class.press(&[Key::Right]));
        }
        let written = class.font.written.unwrap();
        let mut faults: Vec<_> = written.iter().filter(|it| it.em < 18.0 || !it.is_whole).collect();
        faults.sort_by_key(|it| &it.text);
        faults.dedup_by_key(|it| &it.text);
        assert!(written.len() > 1000 && faults.is_empty(), "{faults:?}");
    }
}

#[test]
fn picks_can_be_had_again_after_another_tree() {
    let mut class = Class::new(TARGETS[0]).then(&[Key::Key2, Key::Right, Key::Right]);
    let other = class.explorer.slide.table.rows[1].action.unwrap();
    class.explorer.perform(other);
    class.settle();
    let picked = class.explorer.slide.title.clone();
    class.click_button(|it| *it == Action::Rebuild(None));
    assert_ne!(class.explorer.slide.title, picked);
    class.click_button(|it| *it == Action::OwnPicks);
    assert_eq!(class.explorer.slide.title, picked);
}
