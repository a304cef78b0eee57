//! The lesson's maps, and the numbers that docs/teaching/lesson.md gives for them.

use bspc::VisQuality;
use explain::{Heuristic, Part, Recipe, Recording, Subject};
use formats::Log;
use formats::search::{Builtin, TextureSearch};
use glam::DVec3;
use world::Id;

use super::quick;

const LESSON: &str = include_str!("../../../../docs/teaching/lesson.md");
const CORNER: &str = include_str!("../../../../maps/lesson-corner.map");
const PILLARS: &str = include_str!("../../../../maps/lesson-pillars.map");
const ROOMS: &str = include_str!("../../../../maps/lesson-rooms.map");

fn recording(map: &str, heuristic: Heuristic) -> Recording {
    let (search, log) = (&mut TextureSearch::in_memory(Builtin::EMPTY), &mut Log::default());
    let map = formats::map::parse(map.as_bytes(), log).unwrap();
    let mut options = quick(Recipe::by(heuristic));
    options.vis = VisQuality::Full;
    Recording::new(&Subject::of_map(&map, search, log).unwrap(), &options, &(), log).unwrap()
}

#[track_caller]
fn assert_says(words: String) {
    let lesson = LESSON.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(lesson.contains(&words), "the lesson does not say: {words}");
}

#[test]
fn the_parts_take_45_minutes() {
    let rows = LESSON.lines().filter(|line| line.starts_with('|') && line.contains("](#"));
    let minutes = rows.map(|row| row.split('|').nth(1).unwrap().trim().parse::<u32>().unwrap());
    assert_eq!(minutes.sum::<u32>(), 45);
}

#[test]
fn the_answers_on_the_corner_are_true() {
    let corner = recording(CORNER, Heuristic::Standard);
    let counts = corner.counts;
    assert_says(format!("The map is {} brushes", corner.brushes.len()));
    assert_says(format!("The tree has {} nodes", counts.nodes));
    assert_says(format!("{} leaves, since", counts.leaves));
    assert_says(format!("You can stand in {}.", counts.open_leaves));
    for x in [128.0, 480.0] {
        let leaf = corner.leaf_at(DVec3::new(x, 320.0, 46.0));
        let way = corner.path(Part::Leaf(leaf)).into_iter();
        let way: Vec<_> = way.map(|(id, _)| corner.number(Part::Split(id)).to_string()).collect();
        let (way, end) = (way.join(", "), corner.describe(leaf));
        assert_says(format!("({x} 320 46) passes nodes {way} and ends in {end}."));
    }
}

#[test]
fn the_answers_on_the_pillars_are_true() {
    for heuristic in [Heuristic::Standard, Heuristic::Balance, Heuristic::Random] {
        let (name, it) = (heuristic.name(), recording(PILLARS, heuristic).counts);
        assert_says(format!("| {name} | {} | {} | {} |", it.nodes, it.depth, it.cuts));
    }
    let pillars = recording(PILLARS, Heuristic::Standard);
    let cutting = pillars.splits.iter().position(|split| !split.cuts.is_empty()).unwrap();
    assert_says(format!("Go to node {cutting} "));
    assert!(pillars.splits[Id::new(cutting)].candidates.iter().all(|tried| tried.cuts > 0));
}

#[test]
fn the_answers_on_the_rooms_are_true() {
    let rooms = recording(ROOMS, Heuristic::Standard);
    let counts = rooms.counts;
    assert_says(format!("{} open leaves and {} portals", counts.open_leaves, counts.portals));
    let leaky = recording(&ROOMS.replace("func_group", "func_wall"), Heuristic::Standard);
    assert!(leaky.flood.unwrap().leak.is_some() && leaky.visibility.is_none());
    assert_says(format!("from {} nodes to {},", counts.nodes, leaky.counts.nodes));

    let number = |leaf| rooms.number(Part::Leaf(leaf));
    let hidden_from = |from| {
        let (seen, leaves) = (rooms.visible_from(from), &rooms.leaves);
        let hidden = leaves.ids().filter(|&id| leaves[id].is_open() && !seen[id.index()]);
        hidden.map(|leaf| number(leaf).to_string()).collect::<Vec<_>>().join(" and ")
    };
    let (start, hall) = (rooms.leaf_at(rooms.start), rooms.leaf_at(DVec3::new(500.0, 240.0, 46.0)));
    assert_says(format!("You are somewhere in leaf {}.", number(start)));
    assert_says(format!("Leaves {}. A line", hidden_from(start)));
    assert_eq!(hidden_from(hall), "");
    assert_says(format!("all {} leaves in the PVS of leaf {}?", counts.open_leaves, number(hall)));
}

#[test]
fn a_student_who_follows_the_worksheet_gets_its_answers() {
    let (search, log) = (&mut TextureSearch::in_memory(Builtin::EMPTY), &mut Log::default());
    let subject =
        Subject::of_map(&formats::map::parse(ROOMS.as_bytes(), log).unwrap(), search, log);
    let rooms = recording(ROOMS, Heuristic::Standard);
    let files = explain::handout::make(&subject.unwrap(), &rooms, "rooms", 1);
    let text = |name: &str| &files.iter().find(|file| file.name == name).unwrap().text;
    let (sheet, answers) = (text("worksheet.html"), text("answers.html"));
    assert!(!sheet.contains("ends in"));
    let rows = sheet.split("<tr><td>").skip(1).map(|row| row.split("</td></tr>").next().unwrap());
    let rows: Vec<Vec<_>> = rows.map(|row| row.split("</td><td>").collect()).collect();
    for letter in ['P', 'Q', 'R'] {
        let point =
            sheet.split(&format!("{letter} = (")).nth(1).unwrap().split(')').next().unwrap();
        let point: Vec<f64> = point.split(' ').map(|it| it.parse().unwrap()).collect();
        let (mut next, mut way) = ("node 0", Vec::new());
        while let Some(number) = next.strip_prefix("node ") {
            let row = rows.iter().find(|row| row[0] == number).unwrap();
            let (axis, value) = row[1].split_once(" = ").unwrap();
            next =
                row[if point["xyz".find(axis).unwrap()] > value.parse().unwrap() { 2 } else { 3 }];
            way.push(number);
        }
        assert!(
            answers
                .contains(&format!("{letter} passes nodes {} and ends in {next}.", way.join(", ")))
        );
    }
}
