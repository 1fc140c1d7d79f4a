//! The `clinpred` binary, used as a person or a script would use it.

mod calculator;
mod docs;
mod files;
mod folder;
mod honesty;
mod http;
mod imported;
mod mistakes;
mod points;
mod predict;
mod privacy;
mod published;
mod real;
mod regression;
mod run;
mod samplesize;
mod scene;
mod validate;
