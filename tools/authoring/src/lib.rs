//! Authoring, with no user interface: what the `pluvia` command and the demo's editor both do to a scene.
//!
//! It serves those two programs, and its interface may change in any release.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod bake_state;
pub mod baking;
pub mod cleaning;
pub mod doctor;
pub mod document;
pub mod edit;
pub mod field_view;
pub mod ledger;
pub mod overview;
pub mod picking;
pub mod project;
mod recovery;
pub mod tiers;
pub mod tree;
pub mod trial;
pub mod units;
pub mod words;
