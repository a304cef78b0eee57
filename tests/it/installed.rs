//! Levels from the .pak files of an installed game.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn halfspace(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_halfspace"));
    command.args(line.split(' ')).current_dir(folder).output().unwrap()
}

/// A header, the files, and a directory of 64 bytes for each.
fn pak(files: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    let word = |number: usize| (number as u32).to_le_bytes();
    for (name, bytes) in files {
        directory.extend(format!("{name:\0<56}").bytes());
        directory.extend([word(12 + body.len()), word(bytes.len())].concat());
        body.extend(*bytes);
    }
    [&b"PACK"[..], &word(12 + body.len()), &word(directory.len()), &body, &directory].concat()
}

/// A .bsp of a room that is `height` high, which is left in `folder` too.
fn room(folder: &Path, height: i32, target: &str) -> Vec<u8> {
    let mut map = crate::commands::room();
    map.entities[0].brushes[5] =
        crate::commands::cuboid([-144, -144, height], [144, 144, 144], "stone");
    fs::write(folder.join(format!("{height}.map")), map.to_text()).unwrap();
    let mut bspc = Command::new(env!("CARGO_BIN_EXE_bspc"));
    bspc.args(["compile", &format!("{height}.map"), "--target", target]).current_dir(folder);
    assert!(bspc.output().unwrap().status.success());
    fs::read(folder.join(format!("{height}.bsp"))).unwrap()
}

#[test]
fn a_packed_level_looks_as_its_loose_file_does() {
    for (target, base, first) in [("quake1", "ID1", "start"), ("quake2", "baseq2", "base1")] {
        let folder = tempfile::tempdir().unwrap();
        let here = folder.path();
        let [low, high] = [104, 128].map(|height| room(here, height, target));
        let write = |name: &str, files: &[(&str, &[u8])]| {
            let path = here.join("game").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, pak(files)).unwrap();
        };
        let first = format!("maps/{first}.bsp");
        write(&format!("{base}/PAK0.PAK"), &[("maps/a.bsp", &low), (&first, &high)]);
        write(&format!("{base}/pak1.pak"), &[("maps/b_box.bsp", b""), ("MAPS/A.BSP", &high)]);
        write("mod/pak0.pak", &[("maps/b_box.bsp", b""), ("maps/own.bsp", &low)]);
        write("rules/pak0.pak", &[("progs.dat", b"")]);
        let frame = |level: &str| {
            let run = halfspace(here, &format!("shot {level} -o frame.png --size 48x32"));
            assert!(run.status.success(), "{level}: {}", String::from_utf8_lossy(&run.stderr));
            fs::read(here.join("frame.png")).unwrap()
        };
        let [low, high] = ["104.bsp", "128.bsp"].map(frame);
        assert_ne!(low, high);
        for level in ["game", &format!("game/{base}"), "game/A", "a --textures game"] {
            assert!(frame(level) == high, "{level}");
        }
        // A mod takes the levels that it lacks from the base game.
        for level in ["game/mod/a", "a --game game/mod", "game/rules --walk"] {
            assert!(frame(level) == high, "{level}");
        }
        for level in ["game/mod", "game/mod/maps/own.bsp", &format!("game/{base}/PAK0.PAK/a")] {
            assert!(frame(level) == low, "{level}");
        }
    }
}

#[test]
fn a_game_without_the_level_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    let whole = pak(&[("maps/start.bsp", b"junk")]);
    fs::write(folder.path().join("junk.pak"), &whole).unwrap();
    fs::write(folder.path().join("cut.pak"), &whole[..40]).unwrap();
    for (level, words) in [
        ("empty", "no levels"),
        ("empty/e1m1", "empty/e1m1"),
        ("junk.pak", "junk.pak/maps/start.bsp"),
        ("cut.pak", "cut.pak"),
    ] {
        let run = halfspace(folder.path(), &format!("shot {level} -o frame.png"));
        let said = String::from_utf8_lossy(&run.stderr).replace('\\', "/");
        assert!(run.status.code() == Some(1) && said.contains(words), "{level}: {said}");
    }
}
