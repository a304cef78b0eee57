//! Exercises on this very level, each of which can be done from what is on the sheet.

use glam::DVec3;
use world::{DPlane, Id};

use super::choice::shown;
use super::page::fill_in;
use super::picture::{Artist, in_frame, rulers};
use super::svg::{Escaped, INK, Paint, Svg};
use super::table::{Table, short_name};
use super::view::PICTURE;
use super::{File, Handout};
use crate::diagram::{CHOSEN, plane_name};
use crate::{Leaf, Part, Recording, Step};

/// A point is this far from each plane on its way, so that the rounded equations agree on its side.
const CLEARANCE: f64 = 2.0;
const MOST_PLACES: usize = 3;

struct Exercise {
    title: &'static str,
    question: String,
    /// Markup of our own.
    material: String,
    answer: String,
}

/// A lettered point in an open leaf.
struct Place {
    letter: char,
    point: DVec3,
    leaf: Id<Leaf>,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [x, y, z] = (self.point + 0.0).to_array();
        write!(f, "{} = ({x} {y} {z})", self.letter)
    }
}

impl Handout<'_> {
    pub(super) fn worksheet(&self) -> [File; 2] {
        let (recording, places) = (self.recording, places(self.recording));
        let exercises = [
            Some(counting(recording)),
            (!places.is_empty()).then(|| locating(recording, &places, self.plan_of(&places))),
            ordering(recording, &places),
            choosing(recording),
            self.seeing(&places),
        ];
        ["worksheet", "answers"].map(|kind| {
            let body = exercises.iter().flatten().zip(1..).fold(String::new(), |body, (it, number)| {
                let Exercise { title, question, material, answer } = it;
                let end = match kind {
                    "answers" => format!(r#"<p class="answer">{answer}</p>"#),
                    _ => r#"<p class="blank"></p>"#.to_owned(),
                };
                body + &format!("<section><h2>{number}. {title}</h2><p>{question}</p>{material}{end}</section>\n")
            });
            let values = [("name", Escaped(self.name).to_string()), ("kind", kind.into()), ("body", body)];
            File { name: format!("{kind}.html"), text: fill_in(include_str!("worksheet.html"), &values) }
        })
    }

    fn artist(&self) -> Artist<'_> {
        Artist { recording: self.recording, scenery: &self.sceneries[0], in_page: false }
    }

    fn plan_of(&self, places: &[Place]) -> String {
        let (mut svg, lens) = (Svg::default(), &self.sceneries[0].lens);
        self.artist().backdrop(&mut svg, lens);
        rulers(&mut svg, lens);
        for place in places {
            let at = in_frame(lens, lens.point(place.point));
            let tries = [0.0, 44.0, -44.0].map(|down| at + glam::DVec2::Y * down);
            svg.tag(tries, &place.letter.to_string(), Paint::fill(CHOSEN).edged(INK, 1.5));
        }
        format!("<figure>{}</figure>", svg.html(PICTURE, "The plan"))
    }

    fn seeing(&self, places: &[Place]) -> Option<Exercise> {
        let recording = self.recording;
        let size = |leaf| recording.visible_from(leaf).into_iter().filter(|&seen| seen).count();
        let least = places.iter().min_by_key(|place| size(place.leaf))?;
        if places.iter().all(|place| size(place.leaf) == size(least.leaf)) {
            return None;
        }
        let sizes: Vec<_> =
            places.iter().map(|it| format!("{} has {}", it.letter, size(it.leaf))).collect();
        let picture = self.artist().draw(Step::Pvs(least.leaf)).html(PICTURE, "The smallest PVS");
        Some(Exercise {
            title: "What can be seen?",
            question:
                "A leaf's PVS is all the open leaves that a straight line from it may reach. \
                Draw lines of sight on the plan. Which lettered point's leaf has the smallest PVS?"
                    .into(),
            material: String::new(),
            answer: format!(
                "{}. Of the {} open leaves, {}.</p><figure>{picture}</figure><p>",
                least.letter,
                recording.counts.open_leaves,
                sizes.join(", "),
            ),
        })
    }
}

/// Roomy leaves that lie apart. One of them sees the least.
fn places(recording: &Recording) -> Vec<Place> {
    let point_in = |leaf: Id<Leaf>| {
        let point = (recording.leaves[leaf].center / 4.0).round() * 4.0;
        let is_clear = recording.path(Part::Leaf(leaf)).into_iter().all(|(split, side)| {
            let exact = recording.splits[split].plane;
            let rounded = DPlane::new((exact.normal * 100.0).round() / 100.0, exact.dist);
            [exact, rounded].iter().all(|it| it.distance(point) * [1.0, -1.0][side] > CLEARANCE)
        });
        is_clear.then_some((leaf, point))
    };
    let mut open: Vec<_> =
        recording.leaves.ids().filter(|&id| recording.leaves[id].is_open()).collect();
    open.sort_by_key(|&id| -recording.leaves[id].bounds.size().truncate().min_element() as i64);
    let roomy: Vec<_> = open.into_iter().take(12).filter_map(point_in).collect();
    let seen = |leaf| recording.visible_from(leaf).into_iter().filter(|&seen| seen).count();
    let mut chosen = Vec::from_iter(roomy.iter().copied().min_by_key(|it| seen(it.0)));
    while chosen.len() < MOST_PLACES {
        let apart = |point: DVec3| chosen.iter().map(|it| it.1.distance(point) as i64).min();
        let free = roomy.iter().filter(|it| !chosen.contains(it));
        let Some(&next) = free.max_by_key(|it| apart(it.1)) else { break };
        chosen.push(next);
    }
    chosen.sort_by_key(|it| it.1.as_ivec3().to_array());
    chosen
        .into_iter()
        .zip('P'..)
        .map(|((leaf, point), letter)| Place { letter, point, leaf })
        .collect()
}

fn counting(recording: &Recording) -> Exercise {
    let (nodes, leaves) = (recording.counts.nodes, recording.counts.leaves);
    Exercise {
        title: "Count the leaves",
        question: format!(
            "The level starts as one cell, and each node splits a cell in two. \
             Its tree has {nodes} nodes. How many leaves has it?"
        ),
        material: String::new(),
        answer: format!("{leaves}: each split adds one cell to the first."),
    }
}

fn locating(recording: &Recording, places: &[Place], plan: String) -> Exercise {
    let way = |place: &Place| recording.path(Part::Leaf(place.leaf)).into_iter().map(|it| it.0);
    let mut nodes: Vec<_> = places.iter().flat_map(way).collect();
    nodes.sort();
    nodes.dedup();
    let number = |split| recording.number(Part::Split(split)).to_string();
    let name = |part| match part {
        Part::Split(split) => format!("node {}", number(split)),
        Part::Leaf(leaf) => recording.describe(leaf),
    };
    let rows = nodes.iter().map(|&id| {
        let [front, back] = recording.splits[id].children.map(name);
        vec![number(id), plane_name(recording.splits[id].plane), front, back]
    });
    let answers = places.iter().map(|place| {
        let way: Vec<_> = way(place).map(number).collect();
        let end = recording.describe(place.leaf);
        format!("{} passes nodes {} and ends in {end}.", place.letter, way.join(", "))
    });
    let points: Vec<_> = places.iter().map(Place::to_string).collect();
    Exercise {
        title: "Find the leaf",
        question: format!(
            "Which leaf is each point in: {}? Start at the first node. Put the point's x, y and z \
             into the equation, and go to the front if its left side is the larger. \
             The table has all the nodes that you will need.",
            points.join(", ")
        ),
        material: plan + &Table::new(&["node", "plane", "front", "back"], rows.collect()).html(),
        answer: answers.collect::<Vec<_>>().join(" "),
    }
}

fn ordering(recording: &Recording, places: &[Place]) -> Option<Exercise> {
    let parting = |a: &Place, b: &Place| {
        let [a, b] = [a, b].map(|place| recording.path(Part::Leaf(place.leaf)));
        a.into_iter()
            .zip(b)
            .enumerate()
            .find(|(_, (a, b))| a != b)
            .map(|(depth, (a, _))| (depth, a.0))
    };
    // Of three leaves, two go furthest down the tree together.
    let [p, q, r] = places else { return None };
    let trios = [(p, q, r), (q, r, p), (r, p, q)];
    let (eye, near, far) = trios.into_iter().max_by_key(|(a, b, _)| parting(a, b))?;
    let node = recording.number(Part::Split(parting(near, far)?.1));
    let [eye, near, far] = [eye, near, far].map(|place| place.letter);
    Some(Exercise {
        title: "Front to back",
        question: format!(
            "You stand at {eye}. At each node the renderer takes your side first. By the same table, \
             does it come first to the leaf of {} or to that of {}, and which node decides?",
            near.min(far),
            near.max(far),
        ),
        material: String::new(),
        answer: format!(
            "That of {near}. Their ways part at node {node}, where {near} is on your side."
        ),
    })
}

fn choosing(recording: &Recording) -> Option<Exercise> {
    let cost = |tried: &crate::Candidate| {
        tried.score.parts().iter().map(|it| hundredths(it.1)).sum::<i64>()
    };
    let (id, split) = recording.splits.ids().zip(recording.splits.iter()).filter(|(_, split)| {
        matches!(&split.candidates[..], [best, next, ..] if cost(best) < cost(next))
    }).min_by_key(|(_, split)| split.candidates.iter().all(|it| it.cuts == 0))?;
    let mut tried: Vec<_> = shown(split).map(|(_, tried, _)| tried).collect();
    tried.sort_by_key(|it| plane_name(it.plane));
    let parts = split.candidates[0].score.parts().map(|it| it.0);
    let is_used = |part: &usize| tried.iter().any(|it| hundredths(it.score.parts()[*part].1) != 0);
    let used: Vec<_> = (0..parts.len()).filter(is_used).collect();
    let decimal = |hundredths: i64| format!("{:.2}", hundredths as f64 / 100.0);
    let rows = tried.iter().zip('A'..).map(|(it, letter)| {
        let numbers = used.iter().map(|&part| decimal(hundredths(it.score.parts()[part].1)));
        [format!("{letter}  {}", short_name(it))].into_iter().chain(numbers).collect()
    });
    let head: Vec<_> = ["plane"].into_iter().chain(used.iter().map(|&part| parts[part])).collect();
    let costs: Vec<_> = tried
        .iter()
        .zip('A'..)
        .map(|(it, letter)| format!("{letter} {}", decimal(cost(it))))
        .collect();
    let (_, best) = tried.iter().zip('A'..).min_by_key(|(it, _)| cost(it))?;
    Some(Exercise {
        title: "Choose a plane",
        question: format!(
            "These planes were tried at node {}. A plane's cost is the sum of its row, and the \
             cheapest is best. Which is that?",
            recording.number(Part::Split(id))
        ),
        material: Table::new(&head, rows.collect()).html(),
        answer: format!("{best}. The costs are {}.", costs.join(", ")),
    })
}

fn hundredths(number: f32) -> i64 {
    (number * 100.0).round() as i64
}
