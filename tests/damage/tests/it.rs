//! A moment of each fuzzer, the same every time.

use std::panic::catch_unwind;

use damage::{Case, spoil, targets};

/// Every seed must be taken, and no damage to one may panic.
fn check(name: &str, cases: usize) {
    let target = targets::ALL.into_iter().find(|target| target.name == name).unwrap();
    let (seeds, mut rng) = ((target.seeds)(), fastrand::Rng::with_seed(1));
    for (number, seed) in seeds.iter().enumerate() {
        assert!(Case::from_bytes(&seed.to_bytes()) == *seed);
        (target.run)(seed).unwrap_or_else(|error| panic!("seed {number} is refused: {error}"));
    }
    for mut case in seeds.into_iter().cycle().take(cases) {
        spoil(&mut case, &mut rng);
        if catch_unwind(|| (target.run)(&case).is_ok()).is_err() {
            let path = format!("{}/damage-{name}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, case.to_bytes()).unwrap();
            panic!("to run the case again: cargo fuzz run --sanitizer none {name} {path}");
        }
    }
}

macro_rules! tests {
    ($($name:ident: $cases:literal),*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name), $cases);
        })*
    };
}

tests!(text: 3000, asset: 1000, model: 5000, level: 60, compile: 30, plan: 4, play: 100, protocol: 100, quake: 200);
