//! The instructions of version 6.

/// Operands `a`, `b` and `c` are globals, or the distance of a jump. Results go to `c`, and what
/// is stored to `b`. Instructions that differ only in the type of one word are one here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Multiply,
    Dot,
    FloatTimesVector,
    VectorTimesFloat,
    Divide,
    Add,
    AddVectors,
    Subtract,
    SubtractVectors,
    Equal,
    EqualVectors,
    EqualStrings,
    EqualWords,
    Unequal,
    UnequalVectors,
    UnequalStrings,
    UnequalWords,
    AtMost,
    AtLeast,
    Less,
    Greater,
    /// Field `b` of entity `a`.
    Load,
    LoadVector,
    /// A pointer to field `b` of entity `a`.
    Address,
    Copy,
    CopyVector,
    /// Through the pointer `b`.
    Store,
    StoreVector,
    Return,
    Not,
    NotVector,
    NotString,
    NotWord,
    If,
    IfNot,
    /// With the number of arguments in `c`.
    Call,
    /// Shows frame `a`, and thinks `b` a tenth of a second later.
    State,
    Goto,
    And,
    Or,
    BitAnd,
    BitOr,
    /// Another engine's, with its number in `c`. A game may hold some that it never reaches here.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub op: Op,
    pub a: u16,
    pub b: u16,
    pub c: u16,
}

impl Statement {
    pub fn decode([code, a, b, c]: [u16; 4]) -> Self {
        let op = match code {
            0 | 43 => Op::Return,
            1 => Op::Multiply,
            2 => Op::Dot,
            3 => Op::FloatTimesVector,
            4 => Op::VectorTimesFloat,
            5 => Op::Divide,
            6 => Op::Add,
            7 => Op::AddVectors,
            8 => Op::Subtract,
            9 => Op::SubtractVectors,
            10 => Op::Equal,
            11 => Op::EqualVectors,
            12 => Op::EqualStrings,
            13 | 14 => Op::EqualWords,
            15 => Op::Unequal,
            16 => Op::UnequalVectors,
            17 => Op::UnequalStrings,
            18 | 19 => Op::UnequalWords,
            20 => Op::AtMost,
            21 => Op::AtLeast,
            22 => Op::Less,
            23 => Op::Greater,
            24 | 26..=29 => Op::Load,
            25 => Op::LoadVector,
            30 => Op::Address,
            31 | 33..=36 => Op::Copy,
            32 => Op::CopyVector,
            37 | 39..=42 => Op::Store,
            38 => Op::StoreVector,
            44 => Op::Not,
            45 => Op::NotVector,
            46 => Op::NotString,
            47 | 48 => Op::NotWord,
            49 => Op::If,
            50 => Op::IfNot,
            51..=59 => return Self { op: Op::Call, a, b, c: code - 51 },
            60 => Op::State,
            61 => Op::Goto,
            62 => Op::And,
            63 => Op::Or,
            64 => Op::BitAnd,
            65 => Op::BitOr,
            _ => return Self { op: Op::Unknown, a, b, c: code },
        };
        Self { op, a, b, c }
    }
}
