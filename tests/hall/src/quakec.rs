//! A very small Quake game, assembled here statement by statement, so that tests need no compiler.

use std::sync::Arc;

use world::Level;

/// A game in which every level's name stands for the one level.
pub struct Files {
    pub progs: Vec<u8>,
    pub level: Arc<Level>,
}

impl quake::GameFiles for Files {
    fn file(&self, name: &str) -> Option<Vec<u8>> {
        (name == "progs.dat").then(|| self.progs.clone())
    }

    fn level(&self, path: &str) -> Result<Arc<Level>, String> {
        if path.contains("missing") {
            Err("there is no such level".into())
        } else {
            Ok(self.level.clone())
        }
    }
}

// Operations, and the places of globals, as every progs.dat has them.
const DONE: u16 = 0;
const LOAD_F: u16 = 24;
const ADDRESS: u16 = 30;
const STORE_V: u16 = 32;
const STOREP_F: u16 = 37;
const STOREP_V: u16 = 38;
const CALL0: u16 = 51;
const GOTO: u16 = 61;
const RETURN: u16 = 1;
const SELF: u16 = 28;
const PARM1: u16 = 43;

/// Each with its type, of which 1 is a string, 2 a float, 3 a vector and 6 a function; and its place.
const FIELDS: [(&str, u32, u32); 20] = [
    ("spawnflags", 2, 89),
    ("modelindex", 2, 0),
    ("ltime", 2, 7),
    ("movetype", 2, 8),
    ("solid", 2, 9),
    ("origin", 3, 10),
    ("velocity", 3, 16),
    ("angles", 3, 19),
    ("classname", 1, 28),
    ("model", 1, 29),
    ("mins", 3, 33),
    ("maxs", 3, 36),
    ("size", 3, 39),
    ("touch", 6, 42),
    ("nextthink", 2, 46),
    ("health", 2, 48),
    ("view_ofs", 3, 62),
    ("v_angle", 3, 70),
    ("flags", 2, 76),
    ("message", 1, 99),
];

#[derive(Default)]
struct Program {
    statements: Vec<[u16; 4]>,
    functions: Vec<[u32; 9]>,
    strings: Vec<u8>,
    globals: Vec<u32>,
}

impl Program {
    fn constant(&mut self, words: [u32; 3]) -> u16 {
        self.globals.extend(words);
        self.globals.len() as u16 - 3
    }

    fn vector(&mut self, vector: [f32; 3]) -> u16 {
        self.constant(vector.map(f32::to_bits))
    }

    fn name(&mut self, text: &str) -> u32 {
        self.strings.extend(text.bytes().chain([0]));
        (self.strings.len() - text.len() - 1) as u32
    }

    fn string(&mut self, text: &str) -> u16 {
        let name = self.name(text);
        self.constant([name; 3])
    }

    fn declare(&mut self, name: &str, start: i32) -> u16 {
        let name = self.name(name);
        self.functions.push([start as u32, 0, 0, 0, name, 0, 0, 0, 0]);
        self.constant([self.functions.len() as u32 - 1; 3])
    }

    /// `body` is given the global that holds the function itself, which is also returned.
    fn function(&mut self, name: &str, body: impl FnOnce(&mut Self, u16)) -> u16 {
        let function = self.declare(name, self.statements.len() as i32);
        body(self, function);
        self.statements.push([DONE, 0, 0, 0]);
        function
    }

    /// One that the engine finds in the global at `place`.
    fn hook(&mut self, place: usize, body: impl FnOnce(&mut Self, u16)) {
        let function = self.function("hook", body);
        self.globals[place] = self.globals[usize::from(function)];
    }

    fn builtin(&mut self, number: i32, arguments: &[u16]) {
        let function = self.declare("builtin", -number);
        self.statements
            .extend((0..).zip(arguments).map(|(at, &value)| [STORE_V, value, 4 + 3 * at, 0]));
        self.statements.push([CALL0 + arguments.len() as u16, function, 0, 0]);
    }

    /// The global that holds the field's place, and whether it is a vector.
    fn field(&mut self, name: &str) -> (u16, bool) {
        let &(_, kind, place) =
            FIELDS.iter().find(|field| field.0 == name).expect("it is among the fields");
        (self.constant([place; 3]), kind == 3)
    }

    /// Of `self`. It gives the global that holds the value.
    fn get(&mut self, name: &str) -> u16 {
        let ((field, _), value) = (self.field(name), self.constant([0; 3]));
        self.statements.push([LOAD_F, SELF, field, value]);
        value
    }

    fn set(&mut self, name: &str, value: u16) {
        let (field, is_vector) = self.field(name);
        self.statements.push([ADDRESS, SELF, field, RETURN]);
        self.statements.push([if is_vector { STOREP_V } else { STOREP_F }, value, RETURN, 0]);
    }

    fn set_floats(&mut self, floats: &[(&str, f32)]) {
        for &(name, value) in floats {
            let value = self.vector([value; 3]);
            self.set(name, value);
        }
    }

    fn take_brush_model(&mut self) {
        let model = self.get("model");
        self.builtin(3, &[SELF, model]);
    }

    fn bytes(mut self) -> Vec<u8> {
        let fields = FIELDS.map(|(name, kind, place)| [kind | place << 16, self.name(name)]);
        let words =
            |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|it| it.to_le_bytes()).collect() };
        let lumps = [
            (
                self.statements.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
                self.statements.len(),
            ),
            (Vec::new(), 0),
            (words(fields.as_flattened()), fields.len()),
            (words(self.functions.as_flattened()), self.functions.len()),
            (self.strings.clone(), self.strings.len()),
            (words(&self.globals), self.globals.len()),
        ];
        let (mut header, mut body) = (vec![6, 5927], Vec::new());
        for (bytes, count) in lumps {
            header.extend([60 + body.len() as u32, count as u32]);
            body.extend(bytes);
        }
        header.push(105);
        [words(&header), body].concat()
    }
}

/// Its player starts at (0, 0, 25), with the health that they last left a level with, or 100.
///
/// | class | is |
/// | --- | --- |
/// | `ball` | a point that falls |
/// | `lift` | a brush model that moves by its `velocity` |
/// | `exit` | a trigger that leads to the level in its `message` |
/// | `command` | its `message`, given to the console |
/// | `endless_loop`, `endless_recursion`, `no_such_entity` | faults |
pub fn sample_game() -> Vec<u8> {
    let (statements, functions) = (vec![[0; 4]], vec![[0; 9]]);
    let mut game = Program { statements, functions, strings: vec![0], globals: vec![0; 92] };
    for place in 83..=89 {
        game.hook(place, |_, _| {});
    }
    game.hook(90, |game, _| {
        let full = game.vector([100.0; 3]);
        game.statements.push([STORE_V, full, PARM1, 0]);
    });
    game.hook(91, |game, _| {
        let health = game.get("health");
        game.statements.push([STORE_V, health, PARM1, 0]);
    });
    game.hook(88, |game, _| {
        game.set_floats(&[("movetype", 3.0), ("solid", 3.0)]);
        let [start, eye, low, high] =
            [[0.0, 0.0, 25.0], [0.0, 0.0, 22.0], [-16.0, -16.0, -24.0], [16.0, 16.0, 32.0]]
                .map(|it| game.vector(it));
        game.set("health", PARM1);
        game.set("origin", start);
        game.set("view_ofs", eye);
        game.builtin(4, &[SELF, low, high]);
    });
    game.function("worldspawn", |_, _| {});
    game.function("info_player_start", |_, _| {});
    game.function("ball", |game, _| {
        let model = game.string("progs/ball.mdl");
        game.builtin(20, &[model]);
        game.builtin(3, &[SELF, model]);
        game.set_floats(&[("movetype", 6.0)]);
    });
    game.function("lift", |game, _| {
        game.set_floats(&[("movetype", 7.0), ("solid", 4.0), ("nextthink", 1e6)]);
        game.take_brush_model();
    });
    let leave = game.function("leave", |game, _| {
        let level = game.get("message");
        game.builtin(70, &[level]);
    });
    game.function("exit", |game, _| {
        game.set_floats(&[("solid", 1.0)]);
        game.set("touch", leave);
        game.take_brush_model();
    });
    game.function("command", |game, _| {
        let (line, end) = (game.get("message"), game.string("\n"));
        game.builtin(46, &[line]);
        game.builtin(46, &[end]);
    });
    game.function("endless_loop", |game, _| game.statements.push([GOTO, 0, 0, 0]));
    game.function("endless_recursion", |game, itself| game.statements.push([CALL0, itself, 0, 0]));
    game.function("no_such_entity", |game, _| {
        let entity = game.constant([999_999; 3]);
        game.builtin(15, &[entity]);
    });
    game.bytes()
}
