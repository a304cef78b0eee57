//! `bspc plan` and `bspc terrain`.

use super::Desk;

fn with_villa() -> Desk {
    let desk = Desk::new();
    desk.write("villa.png", include_bytes!("../../../maps/villa.png"));
    desk
}

#[test]
fn our_villa_compiles_with_its_doors_and_no_warning() {
    let desk = with_villa();
    desk.write("villa.hgts", include_bytes!("../../../maps/villa.hgts"));
    let run = desk.run("plan villa.png --preview seen.png --light fast", 0);
    assert!(
        run.stderr.contains("guessed a scale") && !run.stderr.contains("warning"),
        "{}",
        run.stderr
    );
    let level = desk.level("villa.bsp");
    assert_eq!(level.entities.iter().filter(|keys| keys.classname() == "func_door").count(), 3);
    assert_eq!(image::load_from_memory(&desk.read("seen.png")).unwrap().width(), 1280);
    desk.run("check villa.bsp", 0);
}

#[test]
fn neither_the_plan_nor_its_heights_are_overwritten() {
    let desk = with_villa();
    desk.run("plan villa.png --write-heights", 0);
    assert!(String::from_utf8(desk.read("villa.hgts")).unwrap().contains("224|32|32"));
    desk.write("villa.hgts", "0|0|0 128\n1|2 64");
    desk.run("plan villa.png --write-heights", 1);
    assert!(desk.run("plan villa.png -o villa.map", 1).stderr.contains("villa.hgts:2"));
    desk.write("villa.hgts", "");
    desk.run("plan villa.png -o villa.png", 2);
    desk.run("plan villa.png -o villa.map --preview villa.png", 1);
    assert_eq!(desk.read("villa.png"), include_bytes!("../../../maps/villa.png"));
}

#[test]
fn a_saved_height_map_gives_the_same_land_as_its_seed() {
    let desk = Desk::new();
    for saved in ["land.png", "land.raw"] {
        desk.run(&format!("terrain --seed 5 -o seeded.map --save {saved}"), 0);
        desk.run(&format!("terrain {saved} -o read.map"), 0);
        assert!(desk.read("seeded.map") == desk.read("read.map"));
    }
}
