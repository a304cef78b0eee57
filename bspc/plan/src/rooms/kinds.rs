//! What a room's name says of it, and how each kind is floored and furnished.

use formats::hgts::RoomKind::{self, *};

/// Parts of names, in the languages that plans come in. The first that fits counts.
const WORDS: [(RoomKind, &str); 11] = [
    (
        Bathroom,
        "bath,toilet,wc,shower,restroom,washroom,ensuite,en-suite,lavatory,bad,dusch,bain,baño,bagno,aseo,туалет,ванн,санузел,浴,卫生",
    ),
    (Bedroom, "bed,guest,dorm,schlaf,chambre,camera,sovrum,спальн,卧,寝,洋室"),
    (Kitchen, "kitchen,pantry,küche,cuisine,cocina,cucina,kök,кухн,厨,台所"),
    (
        Dining,
        "dining,canteen,cafe,café,refectory,meeting,conference,essz,mensa,manger,comedor,столов,餐,会议",
    ),
    (Library, "librar,reading,biblio,библиот,图书,図書"),
    (Laboratory, "lab,workshop,werkstatt,лаборат,实验"),
    (Classroom, "class,lecture,seminar,auditor,klasse,hörsaal,aula,класс,аудитор,教室"),
    (
        Office,
        "office,study,staff,büro,arbeit,bureau,oficina,despacho,ufficio,кабинет,офис,办公,书房",
    ),
    (
        Living,
        "living,lounge,sitting,family,reception,common,wohn,salon,salón,séjour,soggiorno,гостин,客厅,リビング",
    ),
    (
        Store,
        "stor,garage,utility,closet,laundry,plant,boiler,cellar,lager,keller,almac,склад,гараж,кладов",
    ),
    (
        Hall,
        "hall,corridor,lobby,foyer,entr,landing,atrium,flur,diele,couloir,pasillo,коридор,холл,走廊,廊下,玄関",
    ),
];

pub(super) fn of(name: &str) -> Option<RoomKind> {
    let name = name.to_lowercase();
    // A short part must start its word: a badge is no Bad, and a slab no lab.
    let has = |part: &str| match part.len() {
        ..=4 if part.is_ascii() => {
            name.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(part))
        }
        _ => name.contains(part),
    };
    WORDS.iter().find(|(_, parts)| parts.split(',').any(has)).map(|it| it.0)
}

pub(super) fn floor(kind: RoomKind) -> Option<&'static str> {
    match kind {
        Bathroom | Laboratory => Some("tiles"),
        Bedroom | Office | Library => Some("carpet"),
        Kitchen => Some("checker"),
        Classroom | Dining => Some("planks"),
        Living => Some("parquet"),
        Hall => Some("marble"),
        Store => Some("concrete"),
        Bare => None,
    }
}

/// Built-in models that stand together. Each has its place ahead and to the left, and its turn.
pub(super) struct Set {
    pub models: &'static [(&'static str, f64, f64, f64)],
    /// How far it reaches ahead and to the side, from its middle.
    pub reach: [f64; 2],
}

const fn set(models: &'static [(&'static str, f64, f64, f64)], ahead: f64, aside: f64) -> Set {
    Set { models, reach: [ahead, aside] }
}

const BED: Set = set(&[("bed", 0.0, 0.0, 0.0)], 34.0, 24.0);
const BATH: Set = set(&[("bath", 0.0, 0.0, 0.0)], 15.0, 30.0);
const SOFA: Set = set(&[("sofa", 0.0, 0.0, 0.0), ("lamp", -4.0, 46.0, 0.0)], 16.0, 56.0);
const ARMCHAIR: Set = set(&[("armchair", 0.0, 0.0, 0.0)], 15.0, 17.0);
const SHELF: Set = set(&[("shelf", 0.0, 0.0, 0.0)], 7.0, 22.0);
const SHELVES: Set = set(&[("shelf", 0.0, -21.0, 0.0), ("shelf", 0.0, 21.0, 0.0)], 7.0, 43.0);
const PLANT: Set = set(&[("plant", 0.0, 0.0, 0.0)], 12.0, 12.0);
const BENCH: Set = set(&[("bench", 0.0, 0.0, 0.0)], 9.0, 29.0);
const BARREL: Set = set(&[("barrel", 0.0, 0.0, 0.0)], 14.0, 14.0);
const COUNTER: Set = set(&[("table", 0.0, 0.0, 0.0)], 19.0, 33.0);
const DESK: Set = set(&[("table", -6.0, 0.0, 0.0), ("chair", 16.0, 0.0, 180.0)], 25.0, 33.0);
const TABLE: Set = set(
    &[
        ("table", 0.0, 0.0, 0.0),
        ("chair", 22.0, -13.0, 180.0),
        ("chair", 22.0, 13.0, 180.0),
        ("chair", -22.0, -13.0, 0.0),
        ("chair", -22.0, 13.0, 0.0),
    ],
    31.0,
    33.0,
);

/// What stands against the walls, and what stands on the open floor, and how many times at most.
pub(super) fn furniture(kind: RoomKind) -> (&'static [Set], Option<(&'static Set, usize)>) {
    match kind {
        Bathroom => (&[BATH, PLANT], None),
        Bedroom => (&[BED, SHELF, ARMCHAIR], None),
        Kitchen => (&[COUNTER, SHELF], Some((&TABLE, 1))),
        Dining => (&[PLANT, SHELF], Some((&TABLE, 6))),
        Library => (&[SHELVES, SHELVES, SHELVES, SHELVES, ARMCHAIR], Some((&TABLE, 2))),
        Laboratory => (&[COUNTER, COUNTER, SHELVES], Some((&COUNTER, 4))),
        Classroom => (&[SHELF, PLANT], Some((&DESK, 12))),
        Office => (&[DESK, SHELF, PLANT], None),
        Living => (&[SOFA, ARMCHAIR, SHELF, PLANT], None),
        Store => (&[SHELVES, BARREL], None),
        Hall => (&[BENCH, PLANT], None),
        Bare => (&[], None),
    }
}
