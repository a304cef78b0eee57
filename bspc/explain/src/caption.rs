//! The steps of a recording, and what each of them shows, in a sentence or two.

use formats::Coordinates;
use world::{Contents, Id};

use crate::diagram::plane_name;
use crate::{Fate, Flood, Leaf, Origin, Part, Reason, Recording, Split};
use formats::words::counted;

/// A longer flood is shown several waves at a step.
const FLOOD_STEPS: u32 = 8;

/// The numbers that a split's table has for each plane that was tried, and what they count.
pub const SPLIT_COLUMNS: [&str; 4] = ["front", "back", "cuts", "cost"];
pub const SPLIT_NOTE: &str = "Front and back count the planes left on each side, and cuts the walls \
     cut in two. The cost guesses how many nodes will follow.";

/// One thing to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Brushes,
    /// The polygons that go into the tree.
    Walls,
    Split(Id<Split>),
    /// The finished tree.
    Tree,
    Portals,
    /// The flood, up to and with this wave.
    Flood(u32),
    /// What the flood found: the inside, or the leak.
    Verdict,
    /// What this leaf may see.
    Pvs(Id<Leaf>),
}

impl Recording {
    /// Every step, in order. The PVS is that of the leaf where the player starts.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = vec![Step::Brushes, Step::Walls];
        steps.extend(self.splits.ids().map(Step::Split));
        steps.extend([Step::Tree, Step::Portals]);
        if let Some(flood) = &self.flood {
            let (last, shown) = (flood.waves - 1, flood.waves.min(FLOOD_STEPS));
            steps.extend((0..shown).map(|step| Step::Flood(step * last / (shown - 1).max(1))));
        }
        steps.extend([Step::Verdict, Step::Pvs(self.leaf_at(self.start))]);
        steps
    }

    /// A few words to head `step`.
    pub fn title(&self, step: Step) -> String {
        match (step, &self.flood) {
            (Step::Brushes, _) => "The brushes".to_owned(),
            (Step::Walls, _) => "The walls".to_owned(),
            (Step::Split(id), _) => {
                format!(
                    "Node {}: {}",
                    self.number(Part::Split(id)),
                    plane_name(self.splits[id].plane)
                )
            }
            (Step::Tree, _) => "The finished tree".to_owned(),
            (Step::Portals, _) => "The portals".to_owned(),
            (Step::Flood(_), Some(Flood { waves: 1, .. })) => "The flood".to_owned(),
            (Step::Flood(wave), Some(flood)) => {
                format!("The flood, wave {} of {}", wave + 1, flood.waves)
            }
            (Step::Verdict, Some(Flood { leak: Some(_), .. })) => "A leak".to_owned(),
            (Step::Verdict, Some(flood)) if flood.is_sealed() => "Sealed".to_owned(),
            (Step::Flood(_) | Step::Verdict, _) => "The outside".to_owned(),
            (Step::Pvs(leaf), _) => format!("The PVS of leaf {}", self.number(Part::Leaf(leaf))),
        }
    }

    /// One or two plain sentences on `step`.
    pub fn caption(&self, step: Step) -> String {
        match (step, &self.flood) {
            (Step::Brushes, _) => self.of_brushes(),
            (Step::Walls, _) => self.of_walls(),
            (Step::Split(id), _) => {
                format!("{} {}", why(&self.splits[id]), self.effect(&self.splits[id]))
            }
            (Step::Tree, _) => self.of_tree(),
            (Step::Portals, _) => self.of_portals(),
            (Step::Flood(wave), Some(flood)) => of_wave(flood, wave),
            (Step::Verdict, Some(flood)) => of_verdict(flood),
            (Step::Flood(_) | Step::Verdict, None) => {
                "A compiler floods a map from outside, and makes solid all that the flood reaches. \
                 A .bsp keeps only the result, so open the .map to watch the flood."
                    .to_owned()
            }
            (Step::Pvs(leaf), _) => self.of_pvs(leaf),
        }
    }

    fn of_brushes(&self) -> String {
        let brushes = counted(self.brushes.len(), "brush");
        match self.origin {
            Origin::Compiled => format!(
                "The map is made of {brushes}. Each is a convex solid: all that lies behind each \
                 of its planes."
            ),
            _ if self.brushes.is_empty() => "This .bsp does not keep the brushes that it was made \
                of. What you see are its faces, the polygons that the game draws."
                .to_owned(),
            _ => format!(
                "This .bsp keeps {brushes}, for things to collide with. Each is a convex solid: \
                 all that lies behind each of its planes."
            ),
        }
    }

    fn of_walls(&self) -> String {
        let walls = counted(self.walls.len(), "wall");
        let source = match &self.flood {
            None => "The file's faces, joined where they lie flat together,",
            Some(flood) if flood.is_sealed() => "The sides of brushes that face the inside",
            Some(_) => "The sides of brushes that no other brush covers",
        };
        format!(
            "{source} make {walls}, counting floors and ceilings. Space is split along their planes \
             until no cell has a wall in it."
        )
    }

    fn effect(&self, split: &Split) -> String {
        let [front, back] = split.children.map(|child| match child {
            Part::Split(below) if self.splits[below].walls == 0 => "more to split".to_owned(),
            Part::Split(below) => counted(self.splits[below].walls, "wall"),
            Part::Leaf(leaf) => self.describe(leaf),
        });
        let cuts = match split.cuts.len() {
            0 => "no wall".to_owned(),
            cuts => format!("{} in two", counted(cuts, "wall")),
        };
        format!("It cuts {cuts}, and has {front} in front and {back} behind.")
    }

    /// `solid`, `open leaf 3`, `leaf 4 (water)`.
    pub fn describe(&self, leaf: Id<Leaf>) -> String {
        const NAMES: [(Contents, &str); 5] = [
            (Contents::WINDOW, "glass or fence"),
            (Contents::LAVA, "lava"),
            (Contents::SLIME, "slime"),
            (Contents::WATER, "water"),
            (Contents::MIST, "mist"),
        ];
        let (contents, number) = (self.leaves[leaf].contents, self.number(Part::Leaf(leaf)));
        match NAMES.iter().find(|(kind, _)| contents.contains(*kind)) {
            _ if contents.contains(Contents::SOLID) => "solid".to_owned(),
            _ if contents.contains(Contents::SKY) => "sky".to_owned(),
            Some((_, name)) => format!("leaf {number} ({name})"),
            None => format!("open leaf {number}"),
        }
    }

    fn of_tree(&self) -> String {
        let counts = &self.counts;
        format!(
            "The tree has {} and {}, {} of them open. Finding the leaf that a point is in takes at \
             most {}.",
            counted(counts.nodes, "node"),
            counted(counts.leaves, "leaf"),
            counts.open_leaves,
            counted(counts.depth, "plane test"),
        )
    }

    fn of_portals(&self) -> String {
        let found = match self.counts.portals {
            0 => "Here no two open leaves meet, so there is none".to_owned(),
            portals => format!(
                "This level has {} between its {}",
                counted(portals, "portal"),
                counted(self.counts.open_leaves, "open leaf"),
            ),
        };
        format!("A portal is the polygon where two open leaves meet. {found}.")
    }

    fn of_pvs(&self, leaf: Id<Leaf>) -> String {
        if self.visibility.is_none() || self.leaves[leaf].cluster.is_none() {
            let cause = match &self.flood {
                Some(Flood { leak: Some(_), .. }) => "A level that leaks gets no",
                _ if self.visibility.is_none() => "This level has no",
                _ => "A solid leaf has no",
            };
            return format!(
                "{cause} potentially visible set (PVS). So no leaf can be ruled out beforehand, \
                 and every frame has more to do."
            );
        }
        let seen = self.visible_from(leaf).into_iter().filter(|&seen| seen).count();
        let (open, number) = (self.counts.open_leaves, self.number(Part::Leaf(leaf)));
        let rest = match open - seen {
            1.. if self.least_seeing() == Some(leaf) => {
                format!(
                    "No leaf has a smaller one, and the renderer skips the other {}",
                    open - seen
                )
            }
            0 => "So from here it hides nothing".to_owned(),
            hidden => format!("While you stand there, the renderer skips the other {hidden}"),
        };
        format!(
            "Lines through the portals of leaf {number} may reach {seen} of the {}: its \
             potentially visible set (PVS). {rest}.",
            counted(open, "open leaf"),
        )
    }
}

/// Why `split` has its plane.
fn why(split: &Split) -> String {
    let plane = plane_name(split.plane);
    let cost = |rank: usize| format!("{:.2}", split.candidates[rank].score.total());
    let tried = split.candidates.len();
    let whose = match split.reason {
        Reason::Wafer => {
            return format!("This cell is too thin to hold a wall, but a brush ends at {plane}.");
        }
        Reason::Cheapest => None,
        Reason::Picked => Some(format!("You picked {plane}")),
        Reason::Kept => Some(format!("{plane} is kept, as it leads to your pick")),
        Reason::Stored => Some(format!("The file splits this cell at {plane}")),
    };
    match (whose, split.chosen) {
        (Some(whose), None) => format!("{whose}, though no wall is left in it."),
        (Some(whose), Some(rank)) if cost(rank) == cost(0) => {
            format!("{whose}; bspc finds no cheaper plane.")
        }
        (Some(whose), Some(rank)) => {
            let best = plane_name(split.candidates[0].plane);
            format!("{whose}; it costs {}, and bspc would take {best} at {}.", cost(rank), cost(0))
        }
        (None, _) if tried < 2 => format!("{plane} is the only plane to choose."),
        (None, _) if cost(0) == cost(1) => {
            format!("Of {tried} planes tried, {plane} ties for the least cost, {}.", cost(0))
        }
        (None, _) => {
            format!(
                "Of {tried} planes tried, {plane} costs least: {} against {}.",
                cost(0),
                cost(1)
            )
        }
    }
}

fn of_wave(flood: &Flood, wave: u32) -> String {
    let wet = flood.count(|fate| matches!(fate, Fate::Outside(came) if came <= wave));
    let wet = counted(wet, "leaf");
    let end = if wave + 1 == flood.waves { ", and can go no further" } else { "" };
    if wave == 0 {
        return format!(
            "To tell inside from outside, bspc first builds a rough tree and floods it. The flood \
             starts in the {wet} at the edge of the map{end}."
        );
    }
    format!("The flood passes through portals, but never through solid. It has filled {wet}{end}.")
}

fn of_verdict(flood: &Flood) -> String {
    if let Some(leak) = &flood.leak {
        let entity: String = formats::text::readable(&leak.entity).chars().take(40).collect();
        let way = match leak.trail.len() {
            ..=2 => "with nothing in its way".to_owned(),
            _ => format!("through a gap near {}", Coordinates(leak.gap)),
        };
        return format!(
            "The flood reached the {entity} at {}, {way}. So inside cannot be told from outside, \
             and all of it stays in the tree.",
            Coordinates(leak.trail[0]),
        );
    }
    if !flood.is_sealed() {
        return "No entity stands in the open, so nothing says which side is the inside. \
                All of the map stays in the tree."
            .to_owned();
    }
    "The flood reached no entity, so the level is sealed. All that no entity can get to is made \
     solid, and the walls that face it are left out of the tree."
        .to_owned()
}
