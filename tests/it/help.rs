//! What the three programs say about themselves.

use std::process::Command;

const PROGRAMS: [&str; 3] = [
    env!("CARGO_BIN_EXE_bspc"),
    env!("CARGO_BIN_EXE_halfspace"),
    env!("CARGO_BIN_EXE_halfspace-server"),
];

fn stdout(program: &str, words: &[&str]) -> String {
    let output = Command::new(program).args(words).output().unwrap();
    assert!(output.status.success(), "{program} {words:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_command_has_an_example_and_is_completed_in_a_shell() {
    for program in PROGRAMS {
        let (help, script) =
            (stdout(program, &["--help"]), stdout(program, &["completions", "fish"]));
        assert!(help.contains("\nExamples:"), "{program}");
        let listed = help.split_once("Commands:\n").unwrap().1.lines();
        let commands = listed.map_while(|line| line.split_whitespace().next());
        for command in commands.filter(|&command| command != "help") {
            assert!(stdout(program, &[command, "--help"]).contains("\nExample"), "{command}");
            assert!(script.contains(&format!("-a \"{command}\"")), "{command}");
        }
    }
}
