//! A ruleset that is chosen by its name. Domineering is not among them, as it has its own solver.

use std::fmt;

use super::clobber::Clobber;
use super::col::Col;
use super::ruleset::Ruleset;
use super::toads_and_frogs::ToadsAndFrogs;
use crate::ParseError;
use crate::partizan::Side;
use crate::partizan::frame::Cells;

#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Game {
    Col(Col),
    Clobber(Clobber),
    ToadsAndFrogs(ToadsAndFrogs),
}

impl Game {
    pub fn read(name: &str, position: &str) -> Result<Self, ParseError> {
        match &*name.to_lowercase().replace([' ', '-', '_', '&'], "") {
            "col" => position.parse().map(Self::Col),
            "clobber" => position.parse().map(Self::Clobber),
            "toadsandfrogs" | "toadsfrogs" | "toads" => position.parse().map(Self::ToadsAndFrogs),
            _ => {
                let wanted = ["a game that forms can come from", "--from-game domineering 4x4"];
                let cause = "the games are domineering, col, clobber and toads-and-frogs";
                Err(ParseError::new(name, wanted, cause.into()))
            }
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Col(_) => "col",
            Self::Clobber(_) => "clobber",
            Self::ToadsAndFrogs(_) => "toads-and-frogs",
        }
    }

    fn ruleset(&self) -> &dyn Ruleset<Position = [Cells; 2]> {
        match self {
            Self::Col(col) => col,
            Self::Clobber(clobber) => clobber,
            Self::ToadsAndFrogs(strip) => strip,
        }
    }
}

impl Ruleset for Game {
    type Position = [Cells; 2];

    fn start(&self) -> [Cells; 2] {
        self.ruleset().start()
    }

    fn options(&self, position: &[Cells; 2], side: Side) -> Vec<[Cells; 2]> {
        self.ruleset().options(position, side)
    }

    fn components(&self, position: &[Cells; 2]) -> Vec<[Cells; 2]> {
        self.ruleset().components(position)
    }
}

/// The starting position.
impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Col(col) => col.fmt(formatter),
            Self::Clobber(clobber) => clobber.fmt(formatter),
            Self::ToadsAndFrogs(strip) => strip.fmt(formatter),
        }
    }
}
