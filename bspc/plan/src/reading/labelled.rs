//! From the network's labels to walls, doors and windows that make a building.

use formats::hgts::{Settings, WallStyle};
use glam::{DVec2, IVec2};

use super::{Fittings, Reading, doorways};
use crate::network::{Class, DOUBT, Labelling};
use crate::raster::{Grid, Mask, Piece, SIDES, centre, quantile};
use crate::sheet::{Page, lightness};
use crate::walls::{Walls, typical_width};
use crate::{ink, shape};

/// What has these log odds against the floor is plainly built.
const PLAIN: f32 = 2.0;
const MOST_MASSES: usize = 60;

/// `None` if it has found no building.
pub(super) fn read(page: &Page, labelling: &Labelling) -> Option<Reading> {
    let ink = ink::find(page, &Settings::default());
    let zoom = f64::from(page.zoom);
    let classes = Grid::from_fn(page.size(), |pixel| labelling.class(centre(pixel) / zoom) as u8);
    let [walls, doors, windows, stairs] = [Class::Wall, Class::Door, Class::Window, Class::Stairs]
        .map(|class| classes.map(|it| it == class as u8));
    let door = page.door;

    // A line in doubt is a wall if it runs from one wall to another, and so parts two rooms.
    let built = walls.or(&doors).or(&windows);
    let doubtful = Mask::from_fn(page.size(), |at| {
        !built[at] && labelling.shortfall(Class::Wall, centre(at) / zoom) < DOUBT
    });
    let doubtful = doubtful.minus(&built.grown_square(2 * page.grain as i32));
    let spans = |piece: &Piece| {
        let (from, to, reach) = shape::enclosing_band(&piece.hull());
        let on = (to - from).normalize_or_zero();
        let meets = |end: DVec2, way: DVec2| built.cast(end, way, 0.25 * door).is_some();
        reach < 0.15 * door && from.distance(to) > 0.3 * door && meets(from, -on) && meets(to, on)
    };
    let links = doubtful.filter(spans).grown_square(3 * page.grain as i32);
    let walls = Mask::from_fn(page.size(), |at| {
        walls[at]
            || links[at]
                && !built[at]
                && labelling.shortfall(Class::Wall, centre(at) / zoom) < DOUBT
    });

    // An opening that is mostly one thing is that throughout.
    let is_window =
        |piece: &Piece| piece.pixels().filter(|&at| windows[at]).count() as f64 / piece.area;
    let openings = doors.or(&windows);
    let mixed = openings
        .filter(|piece| piece.span() > 2.5 * door && (0.25..0.8).contains(&is_window(piece)));
    // Of the openings to the outside, most are windows.
    let outside = walls.or(&openings).filled(|_| true).inverted().grown_square(2);
    let lead = |at: IVec2| {
        [Class::Window, Class::Door]
            .map(|class| f64::from(labelling.shortfall(class, centre(at) / zoom)))
    };
    let may_be_window = |piece: &Piece| {
        piece.pixels().any(|at| outside[at])
            && piece.pixels().map(lead).map(|[window, door]| window - door).sum::<f64>()
                < DOUBT as f64 * piece.area
    };
    let windows = openings
        .filter(|piece| is_window(piece) > 0.5 || may_be_window(piece))
        .minus(&mixed)
        .or(&windows.and(&mixed));
    let doors = openings.minus(&windows);

    // A sliver of door or window in a wall is wall.
    let [doors, windows, slivers] = {
        let is_long = |piece: &Piece| piece.span() > 0.3 * door;
        let (long_doors, long_windows) = (doors.filter(is_long), windows.filter(is_long));
        let slivers = doors.or(&windows).minus(&long_doors).minus(&long_windows);
        [long_doors, long_windows, slivers]
    };
    let walls = walls.or(&slivers).filled(|hole| {
        hole.area < 0.06 * door * door && !hole.pixels().any(|at| doors[at] || windows[at])
    });
    // What stands alone must be plainly a wall.
    let is_plain = |at: IVec2| labelling.shortfall(Class::Floor, centre(at) / zoom) > PLAIN;
    let fabric = walls.or(&doors).or(&windows);
    let fabric = fabric.filter(|piece| {
        piece.span() > 2.5 * door
            || piece.pixels().filter(|&at| is_plain(at)).count() as f64 > 0.3 * piece.area
    });
    let kept = buildings(&fabric, &walls, &doors.or(&windows), door);
    let (mut walls, doors, windows) = (walls.and(&kept), doors.and(&kept), windows.and(&kept));
    if let Ok(ink) = &ink {
        // Among thin walls, a broad one with nothing drawn in it is the space behind a cupboard.
        let broad = walls.wider_than((0.3 * door).max(4.0 * typical_width(&walls)));
        let blank = broad.filter(|piece| {
            (piece.pixels().filter(|&at| ink.faint[at]).count() as f64) < 0.3 * piece.area
        });
        walls = walls.minus(&blank.grown_square(2).minus(&ink.faint.grown_square(1)));
        let masses = masses(&ink.marks, &kept, &walls, page);
        // A temple, say, is all masonry, and its ink tells more than the network does.
        if masses.pieces().iter().filter(|piece| piece.is_compact()).count() > MOST_MASSES {
            return None;
        }
        walls = walls.or(&masses);
        // Where walls are single lines, so is what runs round the very outside of them.
        if typical_width(&walls) < 0.2 * door {
            let (from, to, reach) = shape::enclosing_band(&shape::hull(
                kept.pieces().iter().flat_map(Piece::hull).collect(),
            ));
            let outline = shape::band(from, to, reach);
            let is_outermost =
                |at: IVec2| (-0.05..0.15).contains(&(shape::depth_in(&outline, centre(at)) / door));
            let rim =
                Mask::from_fn(page.size(), |at| ink.marks[at] && !kept[at] && is_outermost(at));
            walls = walls.or(&rim.filter(|line| {
                line.span() > 0.3 * door
                    && line.pixels().any(|at| SIDES.iter().any(|side| walls.get(at + side)))
            }));
        }
    }

    let floor = kept.closed(3.0 * door).filled(|_| true).minus(&kept).wider_than(door).count();
    let doorways = doors.pieces();
    // What looks like a photograph must show more.
    let is_sure = 4 * doubtful.or(&built).minus(&kept.grown_square(2)).count() < kept.count();
    let is_rich = doorways.len() >= 3 && floor > 2 * kept.count() && is_sure;
    let is_building =
        floor > kept.count() / 2 && walls.pieces().iter().any(|piece| piece.span() > 2.5 * door);
    if !is_building || ink.as_ref().is_err_and(|error| error.code == "blank-plan" || !is_rich) {
        return None;
    }

    let near = kept.or(&walls).grown_square((0.2 * door) as i32);
    let mut doubts = doubtful.or(&built).minus(&near).pieces();
    doubts.retain(|piece| piece.span() > 1.5 * door);
    doubts.sort_by(|a, b| b.span().total_cmp(&a.span()));

    let drawn = ink.map_or_else(|_| kept.clone(), |ink| ink.faint);
    let door = measured(&doorways, door);
    let mut reading = Reading {
        style: None,
        fittings: Some(Fittings { doors, windows, stairs, door }),

        doubts: doubts.iter().map(Piece::centre).collect(),
        ..Reading::of(Walls { mask: walls, style: WallStyle::All, swings: Vec::new() }, drawn, None)
    };
    doorways::join_rooms(&mut reading, &|at: DVec2| labelling.shortfall(Class::Door, at / zoom));
    Some(reading)
}

/// The width of the usual one of `doors`, if there are enough and it is near to the `guess`.
fn measured(doors: &[Piece], guess: f64) -> f64 {
    let widths = doors.iter().map(|door| {
        let (from, to, _) = shape::enclosing_band(&door.hull());
        from.distance(to)
    });
    let widths: Vec<f64> = widths.filter(|width| (0.6..1.6).contains(&(width / guess))).collect();
    quantile(widths.iter().copied(), 0.5).filter(|_| widths.len() >= 3).unwrap_or(guess)
}

/// The `fabric` less what is no part of a building: specks, a key, the bars of a web page.
fn buildings(fabric: &Mask, walls: &Mask, openings: &Mask, door: f64) -> Mask {
    let depths = fabric.depths();
    let is_column = |piece: &Piece| piece.is_compact() && piece.width(&depths) > 0.2 * door;
    let fabric = fabric.filter(|piece| {
        piece.pixels().any(|at| walls[at]) && (piece.span() > 0.9 * door || is_column(piece))
    });
    let clusters = fabric.grown_square((0.6 * door) as i32).pieces();
    let count = |cluster: &Piece, mask: &Mask| cluster.pixels().filter(|&at| mask[at]).count();
    let area = |cluster: &Piece| shape::area(&cluster.hull());
    let Some(main) = clusters.iter().max_by_key(|it| count(it, &fabric) + 20 * count(it, openings))
    else {
        return fabric;
    };
    let has_openings = count(main, openings) as f64 > 0.2 * door * door;
    let is_building = |it: &&Piece| {
        std::ptr::eq(*it, main)
            || area(it) > (0.05 * area(main)).max(16.0 * door * door)
                && (!has_openings || count(it, openings) > 0)
    };
    let hull = shape::hull(clusters.iter().filter(is_building).flat_map(Piece::hull).collect());
    let within = clusters.iter().filter(|it| {
        is_building(it) || area(it) < area(main) && shape::convex_contains(&hull, it.centre())
    });
    Mask::of(fabric.size, within).and(&fabric)
}

/// Columns and blocks. On a plan that is mostly solid walls, what else is filled in like them is solid too.
fn masses(marks: &Mask, fabric: &Mask, walls: &Mask, page: &Page) -> Mask {
    let light = |at: IVec2| f64::from(lightness(page.pixels[at / page.zoom]));
    let shade = quantile(walls.set_pixels().step_by(7).map(light), 0.5).unwrap_or(1.0);
    let alike = Mask::from_fn(marks.size, |at| marks[at] && (light(at) - shade).abs() < 0.15);
    let within = shape::hull(fabric.pieces().iter().flat_map(Piece::hull).collect());
    let is_mass = |piece: &Piece| {
        let (from, to, reach) = shape::enclosing_band(&piece.hull());
        piece.area > 0.7 * from.distance(to) * 2.0 * reach
            && from.distance(to) < reach * if reach > 0.3 * page.door { 5.0 } else { 3.0 }
            && shape::convex_contains(&within, piece.centre())
    };
    let floors = alike.minus(fabric).wider_than(1.2 * page.door).grown_square(3);
    let floors = alike
        .minus(fabric)
        .filter(|piece| piece.pixels().any(|at| floors[at]) && piece.span() > 3.0 * page.door);
    let alike = alike.minus(&floors);
    let heavy = alike.wider_than((0.1 * page.door).max(2.2 * page.grain));
    if shade > 0.3
        || 3 * marks.minus(fabric).minus(&heavy.grown_square(page.grain as i32)).count()
            > heavy.count()
    {
        return Mask::new(marks.size);
    }
    let is_built = |piece: &Piece| {
        piece.pixels().any(|at| walls[at]) || piece.span() > 0.15 * page.door && is_mass(piece)
    };
    heavy
        .filter(is_built)
        .minus(&fabric.grown_square(page.grain as i32))
        .wider_than(2.2 * page.grain)
        .grown_square(page.grain as i32)
        .and(&alike)
}
