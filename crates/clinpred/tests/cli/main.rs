//! The `clinpred` binary, used as a person or a script would use it.

mod calculator;
mod docs;
mod folder;
mod http;
mod mistakes;
mod predict;
mod real;
mod run;
mod scene;
mod validate;
