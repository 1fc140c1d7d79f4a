//! What five papers print, and a cohort simulated from each.
//!
//! No method is here: each paper's is in its example, written with the public API of `clinpred`.

pub mod lymphoma;
pub mod neuroblastoma;
pub mod neutropenia;
pub mod pneumonia;
pub mod stroke;

mod columns;
mod flags;
mod paper;
mod printed;
mod quick;

pub use flags::Flags;
pub use paper::Paper;
pub use quick::quick;
