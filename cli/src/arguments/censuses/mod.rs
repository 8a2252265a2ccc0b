//! Each census's arguments. They become JSON parameters, which the census itself checks.

mod cram;
mod domineering;
mod forms;
mod quotients;
mod recipes;
mod semigroups;
mod staircase;
mod sylver;

use clap::Subcommand;
use serde_json::Value;

use crate::failure::Failure;

#[derive(Subcommand)]
#[command(subcommand_value_name = "CENSUS", subcommand_help_heading = "Censuses")]
pub enum CensusArguments {
    Staircase(staircase::Arguments),
    Quotients(quotients::Arguments),
    Semigroups(semigroups::Arguments),
    Sylver(sylver::Arguments),
    CramSums(cram::Sums),
    Cram(cram::Boards),
    Forms(forms::Arguments),
    Domineering(domineering::Arguments),
    Recipes(recipes::Arguments),
}

impl CensusArguments {
    /// The census's name, and its parameters.
    pub fn parameters(&self) -> Result<(&'static str, Value), Failure> {
        match self {
            Self::Staircase(arguments) => Ok(("staircase", arguments.parameters())),
            Self::Quotients(arguments) => Ok(("quotients", arguments.parameters()?)),
            Self::Semigroups(arguments) => Ok(("semigroups", arguments.parameters())),
            Self::CramSums(arguments) => Ok(("cram-sums", arguments.parameters()?)),
            Self::Cram(arguments) => Ok(("cram", arguments.parameters()?)),
            Self::Sylver(arguments) => Ok(("sylver", arguments.parameters())),
            Self::Forms(arguments) => Ok(("forms", arguments.parameters()?)),
            Self::Domineering(arguments) => Ok(("domineering", arguments.parameters()?)),
            Self::Recipes(arguments) => Ok(("recipes", arguments.parameters()?)),
        }
    }
}
