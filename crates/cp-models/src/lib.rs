#![doc = include_str!("../README.md")]

mod additive;
mod error;
mod input;
mod knn;
mod logistic;
mod mlp;
mod naive_bayes;
mod penalised;
mod points;
mod ridge;
mod svm;

pub use additive::{AdditiveModel, Curve, Shape, Term};
pub use cp_core::{Direction, Item, Learner, Model, Points, Samples, Seed};
pub use error::Error;
pub use knn::{Knn, KnnModel, Vote};
pub use logistic::Logistic;
pub use mlp::{Layer, Mlp, MlpModel};
pub use naive_bayes::NaiveBayes;
pub use penalised::{CrossValidation, ElasticNet, Measure, PenaltyPath, SplineLogistic};
pub use points::{PointsModel, PointsScore};
pub use ridge::Ridge;
pub use svm::{Kernel, Svm, SvmModel};
