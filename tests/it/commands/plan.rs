//! `bspc plan` and `bspc terrain`.

use super::Workspace;

fn with_villa() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("villa.png", include_bytes!("../../../maps/villa.png"));
    workspace
}

#[test]
fn our_villa_compiles_with_its_doors_and_no_warning() {
    let workspace = with_villa();
    workspace.write("villa.hgts", include_bytes!("../../../maps/villa.hgts"));
    let run = workspace.run("plan villa.png --preview seen.png --light fast", 0);
    assert!(
        run.stderr.contains("guessed a scale") && !run.stderr.contains("warning"),
        "{}",
        run.stderr
    );
    let level = workspace.level("villa.bsp");
    assert_eq!(level.entities.iter().filter(|keys| keys.classname() == "func_door").count(), 3);
    assert_eq!(image::load_from_memory(&workspace.read("seen.png")).unwrap().width(), 1280);
    workspace.run("check villa.bsp", 0);
}

#[test]
fn neither_the_plan_nor_its_heights_are_overwritten() {
    let workspace = with_villa();
    workspace.run("plan villa.png --write-heights", 0);
    assert!(String::from_utf8(workspace.read("villa.hgts")).unwrap().contains("224|32|32"));
    workspace.write("villa.hgts", "0|0|0 128\n1|2 64");
    workspace.run("plan villa.png --write-heights", 1);
    assert!(workspace.run("plan villa.png -o villa.map", 1).stderr.contains("villa.hgts:2"));
    workspace.write("villa.hgts", "");
    workspace.run("plan villa.png -o villa.png", 2);
    workspace.run("plan villa.png -o villa.map --preview villa.png", 1);
    assert_eq!(workspace.read("villa.png"), include_bytes!("../../../maps/villa.png"));
}

#[test]
fn a_saved_height_map_gives_the_same_land_as_its_seed() {
    let workspace = Workspace::new();
    for saved in ["land.png", "land.raw"] {
        workspace.run(&format!("terrain --seed 5 -o seeded.map --save {saved}"), 0);
        workspace.run(&format!("terrain {saved} -o read.map"), 0);
        assert!(workspace.read("seeded.map") == workspace.read("read.map"));
    }
}
