//! `bspc explain`

use super::{Workspace, room};

const FIGURES: [&str; 5] = ["brushes", "splits", "tree", "portals", "pvs"];

fn text(workspace: &Workspace, name: &str) -> String {
    String::from_utf8(workspace.read(name)).unwrap()
}

#[test]
fn a_map_and_its_level_each_give_a_page_and_figures_with_their_numbers() {
    let workspace = Workspace::with(&room());
    workspace.run("compile room.map", 0);
    for level in ["room.map", "room.bsp"] {
        // Six walls give six nodes, with solid behind each and the room in front of the last.
        let said = workspace.run(&format!("explain {level} -o {level}.out"), 0).stdout;
        assert!(said.ends_with("6 nodes, 7 leaves, 0 portals\n"), "{said}");
        let page = text(&workspace, &format!("{level}.out/index.html"));
        assert_eq!(page.matches(r#"data-chapter="Splits""#).count(), 6);
        assert!(!page.replace("http://www.w3.org/2000/svg", "").contains("http"));
        let figures = FIGURES.map(|name| text(&workspace, &format!("{level}.out/{name}.svg")));
        assert!(figures[0].contains("6 brushes") && figures[2].contains("6 nodes and 7 leaves"));
    }
}

#[test]
fn a_built_in_level_is_explained_from_an_empty_folder() {
    let workspace = Workspace::new();
    workspace.run("explain lesson-corner -o out", 0);
    assert!(text(&workspace, "out/index.html").contains("<title>Lesson 1"));
}

#[test]
fn text_from_the_map_stays_text() {
    let mut map = room();
    map.entities[0].keys.set("message", "</title><script>alert(1)</script>&{{script}}\u{1}");
    map.entities[0].brushes.pop();
    map.entities[1].keys.set("classname", "<img src=x onerror='a'>");
    map.entities.truncate(2);
    let workspace = Workspace::with(&map);
    assert!(workspace.run("explain room.map -o out", 0).stderr.contains("the level leaks"));
    let (page, flood) = (text(&workspace, "out/index.html"), text(&workspace, "out/flood.svg"));
    assert_eq!((page.matches("<script").count(), page.matches("use strict").count()), (1, 1));
    for file in [page, flood] {
        assert!(file.contains("&#60;img src=x") && file.contains("&#60;/title&#62;"));
        assert!(!file.contains("<img src=x") && !file.contains('\u{1}'));
    }
}

#[test]
fn the_numbers_of_leaves_outside_a_leaking_level_stay_in_the_picture() {
    let mut map = room();
    map.entities[0].brushes.pop();
    map.entities[0].keys.set("message", "No\\nroof");
    let workspace = Workspace::with(&map);
    workspace.run("explain room.map -o out", 0);
    let figure = text(&workspace, "out/portals.svg");
    assert!(figure.contains("No roof"));
    // The patch under a number is 42 high. The picture is 660, of which its ruler takes 44.
    let patches = figure.split("<rect ").filter_map(|rect| rect.split_once(r#"height="42""#));
    let tops: Vec<f64> =
        patches.map(|(rect, _)| rect.split('"').nth(3).unwrap().parse().unwrap()).collect();
    assert!(tops.len() > 4 && tops.iter().all(|top| (0.0..=574.0).contains(top)), "{tops:?}");
}

#[test]
fn splits_past_the_limit_are_folded() {
    let workspace = Workspace::with(&room());
    workspace.run("explain room.map -o out --splits 2 --heuristic largest-wall", 0);
    let page = text(&workspace, "out/index.html");
    assert_eq!(page.matches(r#"data-chapter="Splits""#).count(), 2);
    assert!(page.contains("4 splits folded away"));
}

#[test]
fn an_earlier_handout_is_replaced_and_a_persons_own_page_is_kept() {
    let workspace = Workspace::with(&room());
    workspace.write("index.html", "My course");
    assert!(workspace.run("explain room.map -o .", 0).stderr.contains("index.html.old1"));
    assert_eq!(text(&workspace, "index.html.old1"), "My course");

    workspace.run("explain room.map -o out", 0);
    workspace.run("explain room.map -o out --splits 2", 0);
    assert!(text(&workspace, "out/index.html").contains("4 splits folded away"));
}

#[test]
fn a_bad_level_is_named_and_nothing_is_written() {
    let workspace = Workspace::new();
    workspace.write("bad.map", "{ \"classname\" \"worldspawn\" { ( 0 0");
    workspace.write("bad.bsp", "IBSP");
    for name in ["bad.map", "bad.bsp", "missing.map"] {
        assert!(workspace.run(&format!("explain {name} -o out"), 1).stderr.contains(name));
    }
    assert!(!workspace.path("out").exists());
}
