use super::*;

fn read(text: &str) -> Result<Vec<Rule>, Diagnostic> {
    let rules = parse(text.as_bytes(), &mut Log::default())?.rules;
    Ok(rules.into_iter().map(|rule| Rule { line: 0, ..rule }).collect())
}

#[test]
fn every_spelling_of_a_red_wall_is_the_same() {
    let red = Rule { height: Some(128.0), ..Rule::new([255, 0, 0], Meaning::Wall) };
    for text in [
        "255|0|0 128",
        "255 0 0\t128 # red",
        "\u{FEFF}r,g,b,height\r\n255,0,0,128\r\n,,,\r\n",
        "#ff0000 128 // a wall",
        "#add a wall here\n; or here\n#F00 128.0",
        "0xFF0000: wall 128",
        "ff0000;128",
        "rgb(255, 0, 0) = 128 ; the outer wall",
        "255|0|0 64\r255|0|0|128",
    ] {
        assert_eq!(read(text).unwrap(), std::slice::from_ref(&red), "{text}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let rules = read("1|2|3 stairs 64 north planks\n#fff 0\n9 9 9 floor floor\n").unwrap();
    assert_eq!((rules[0].meaning, rules[0].yaw), (Meaning::Stairs, Some(90.0)));
    assert_eq!(rules[1].meaning, Meaning::Floor);
    assert_eq!(rules[2].texture.as_deref(), Some("floor"));
    assert_eq!(
        read(&write(&Decisions { rules: rules.clone(), ..Decisions::default() })).unwrap(),
        rules
    );
}

#[test]
fn a_bad_line_is_named() {
    for bad in [
        "256|0|0 1",
        "1|2|3",
        "red 128",
        "1|2|3 12,5",
        "1|2|3 1e9",
        "version 3",
        "scale x",
        "draw 0 1 1 2 2 3",
        "crop 1 1 0 5",
        "storey ../a.png",
        "room 1 2",
    ] {
        assert_eq!(read(&format!("0|0|0 8\n{bad}")).unwrap_err().line, Some(2), "{bad}");
    }
}

#[test]
fn every_decision_is_read_back() {
    let text = "version 2\n0|0|0 160 wall guess\nscale 2.25\nmetres 30\nceiling 160\nroof no\nruin yes\nwalls hollow\n\
        threshold 0.3\npaper dark\ncrop 1 2 300 400\nfloor 2\npage 3\nlayer A WALL\nstorey first floor.png\n\
        room 1 20 30.5 kind=office Büro 1 // east\nroom 2 5 5\ndraw 1 0.1 2 3 4 5 255|0|0\ndraw 1 1 2 3 4 5\nerase 2 1 2 3 4 5\n";
    let read = |text: &str| parse(text.as_bytes(), &mut Log::default()).unwrap();
    let (first, mut again) = (read(text), read(&write(&read(text))));
    again.rules[0].line = 2;
    assert_eq!(again, first);
    assert_eq!(
        (first.rooms[0].name.as_str(), first.rooms[0].kind),
        ("Büro 1 // east", Some(RoomKind::Office))
    );
    assert_eq!(
        first.strokes.iter().map(|it| it.pen).collect::<Vec<_>>(),
        [Pen::Colour([255, 0, 0]), Pen::Wall, Pen::Eraser]
    );
    assert_eq!(first.storeys, ["first floor.png"]);
    assert_eq!(first.settings.crop, Some([1.0, 2.0, 300.0, 400.0]));
}
