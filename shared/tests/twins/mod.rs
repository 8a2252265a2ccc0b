//! The slow twins: each subject straight from its definitions. The censuses' tests use them too.

#![allow(dead_code, reason = "some parts are for those")]

pub mod cram;
pub mod domineering;
pub mod measures;
pub mod octal;
pub mod presented;
pub mod rulesets;
pub mod trees;
