//! Each census's arguments. They become JSON parameters, which the census itself checks.

mod companies;
mod cram;
mod domineering;
mod forms;
mod nim_values;
mod quotients;
mod recipes;
mod semigroups;
mod staircase;
mod sylver;
mod sylver_positions;

use clap::Subcommand;
use serde_json::Value;

use crate::failure::Failure;

/// Makes a subcommand of each census, from a clap struct that has a method `parameters`.
macro_rules! censuses {
    ($($name:literal => $variant:ident($arguments:ty),)*) => {
        #[derive(Subcommand)]
        #[command(subcommand_value_name = "CENSUS", subcommand_help_heading = "Censuses")]
        pub enum CensusArguments {
            $(#[command(name = $name)] $variant($arguments),)*
        }

        impl CensusArguments {
            /// The census's name, and its parameters.
            pub fn parameters(&self) -> Result<(&'static str, Value), Failure> {
                match self { $(Self::$variant(it) => Ok(($name, it.parameters()?)),)* }
            }
        }
    };
}

censuses! {
    "staircase" => Staircase(staircase::Arguments),
    "quotients" => Quotients(quotients::Arguments),
    "nim-values" => NimValues(nim_values::Arguments),
    "semigroups" => Semigroups(semigroups::Arguments),
    "sylver" => Sylver(sylver::Arguments),
    "sylver-positions" => SylverPositions(sylver_positions::Arguments),
    "cram-sums" => CramSums(cram::Sums),
    "cram" => Cram(cram::Boards),
    "forms" => Forms(forms::Arguments),
    "domineering" => Domineering(domineering::Arguments),
    "companies" => Companies(companies::Arguments),
    "recipes" => Recipes(recipes::Arguments),
}

impl CensusArguments {
    /// Leaves out work that is done unasked, where it would take far longer than these tables.
    pub fn narrow_to(&mut self, tables: &[String]) {
        if let Self::Domineering(arguments) = self {
            arguments.no_values |= tables == ["hottest"];
        }
    }
}
