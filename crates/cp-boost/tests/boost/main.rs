//! Tests of the public interface.

mod boosting;
mod cart;
mod forest;
mod import;
mod monotone;
