//! Telling the user what was guessed, and how to overrule it.

use formats::hgts::WallStyle;
use formats::{Coordinates, Diagnostic, Log};
use glam::DVec2;

use crate::Plan;
use crate::reading::Reading;
use crate::scale::{NARROWEST_DOOR, Sizes};
use crate::sheet::Page;
use crate::storey::Measures;
use formats::words::counted;

pub(crate) fn reading(readings: &[Reading], pages: &[Page], log: &mut Log) {
    let at = |diagnostic: Diagnostic, places: fn(&Reading) -> &[DVec2]| {
        let all = readings
            .iter()
            .zip(pages)
            .flat_map(|(it, page)| places(it).iter().map(|&at| page.in_file(at).round()));
        let all: Vec<String> = all.take(12).map(|at| format!("{}, {}", at.x, at.y)).collect();
        diagnostic.with_note(format!("on the plan, at {}", all.join("; ")))
    };
    let doubts: usize = readings.iter().map(|reading| reading.doubts.len()).sum();
    if doubts > 0 {
        let note = Diagnostic::note(
            "plan-doubts",
            format!("left out {} that may be wall", counted(doubts, "line")),
        );
        log.push(
            at(note, |it| &it.doubts)
                .with_help("--preview shows in red what was left out in doubt"),
        );
    }
    let doors: usize = readings.iter().map(|reading| reading.guessed_doors.len()).sum();
    if doors > 0 {
        let note = Diagnostic::note(
            "plan-doorways",
            format!("cut {} to rooms that had no way in", counted(doors, "doorway")),
        );
        log.push(at(note, |it| &it.guessed_doors));
    }
    let reading = &readings[0];
    if reading.is_ruin {
        log.push(Diagnostic::note(
            "plan-ruin",
            "the walls are drawn stone by stone, as a ruin's are (--ruin)",
        ));
    }
    let Some(style) = reading.style else { return };
    let style = match style {
        WallStyle::Solid => "the walls are drawn solid",
        WallStyle::Hollow => "the walls are drawn as double lines",
        WallStyle::Lines => "the walls are drawn as single lines",
        WallStyle::Scan => "the plan is a laser scan, with its floor in white",
        WallStyle::All => "every mark is a wall",
    };
    let ink = reading.threshold.map_or(String::new(), |(threshold, light_on_dark)| {
        let way = if light_on_dark { "lighter" } else { "darker" };
        format!(", in ink at least {threshold:.2} {way} than the paper")
    });
    log.push(Diagnostic::note("plan-walls", format!("{style}{ink} (--walls, --threshold)")));
}

/// `basis` is what the scale was guessed from, if it was.
pub(crate) fn scale(
    scale: f64,
    basis: Option<&str>,
    sizes: &Sizes,
    measures: Measures,
    log: &mut Log,
) {
    let door = sizes.door.map(|door| door * measures.unit);
    let doors = door.map_or(String::new(), |door| format!("doors {door:.0} wide and "));
    let sizes = format!("{doors}walls {} high (--scale, --wall-height)", measures.wall_height);
    log.push(match basis {
        Some(basis) => Diagnostic::note(
            "plan-scale",
            format!("guessed a scale of {scale} from {basis}, for {sizes}"),
        ),
        None if door.is_some_and(|door| door < 34.0) => {
            let better =
                super::scale::rounded(scale * NARROWEST_DOOR / door.unwrap_or(NARROWEST_DOOR));
            Diagnostic::warning("narrow-doors", format!("a scale of {scale} gives {sizes}"))
                .with_help(format!("the player is 32 wide: try --scale {better}"))
        }
        None => Diagnostic::note("plan-scale", format!("a scale of {scale} gives {sizes}")),
    });
}

pub(crate) fn rooms(plan: &Plan, log: &mut Log) {
    let widened: usize = plan.storeys.iter().map(|storey| storey.widened).sum();
    if widened > 0 {
        let message = format!("widened {} for the player", counted(widened, "narrow doorway"));
        log.push(Diagnostic::note("plan-widened", message));
    }
    let Some(&first) = plan.cut_off.first() else { return };
    let message =
        format!("{} cannot be reached from the start", counted(plan.cut_off.len(), "room"));
    let mut warning = Diagnostic::warning("unreachable-rooms", message).near(plan.locate(first));
    for &room in plan.cut_off.iter().take(8) {
        let pixel = plan.in_file(room).1.round();
        let place = Coordinates(plan.locate(room));
        warning =
            warning.with_note(format!("one is at {}, {} on the plan: {place}", pixel.x, pixel.y));
    }
    let help = match plan.cut_off.iter().any(|room| room.storey != plan.start.place.storey) {
        true => "leave a gap in a wall for a doorway, and join storeys with a colour for `stairs`",
        false => "leave a gap in a wall for a doorway; --preview marks each such room with a cross",
    };
    log.push(warning.with_help(help));
}
