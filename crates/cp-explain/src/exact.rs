//! The method that suits a model's structure.

use cp_boost::Ensemble;
use cp_core::{Contribution, Result, Scale, Structure, check_rows};
use cp_models::MlpModel;
use ndarray::ArrayView2;

use crate::{Background, Shap, TreeShap, deep_shap, linear};

/// SHAP values from inside any model that states its [`Structure`]: [`TreeShap`] for trees, each
/// term less its mean for a sum of terms, and [DeepSHAP](deep_shap) for a network.
pub struct ExactShap {
    method: Method,
    scale: Scale,
}

enum Method {
    Trees(Box<TreeShap>),
    Terms(f64, Vec<Box<dyn Contribution>>),
    /// Unlike other terms, points take missing values.
    Points(f64, Vec<Box<dyn Contribution>>),
    Layers(MlpModel, Background),
}

impl ExactShap {
    /// Prepares for a model of so many `features`. There is no such method for an opaque model, nor
    /// for a network without a `background`.
    pub fn new(
        structure: Structure,
        features: usize,
        background: Option<Background>,
    ) -> Result<Option<ExactShap>> {
        let (method, scale) = match (structure, background) {
            (Structure::Trees { trees, base, scale }, _) => {
                let ensemble = Ensemble::new(trees.to_vec(), base, scale, features)?;
                (Method::Trees(Box::new(TreeShap::new(&ensemble)?)), scale)
            }
            (Structure::Terms { intercept, terms, scale }, _) => {
                (Method::Terms(intercept, terms), scale)
            }
            (Structure::Points(score), _) => {
                (Method::Points(score.intercept, score.terms()), Scale::LogOdds)
            }
            (Structure::Layers(layers), Some(background)) => {
                let network = MlpModel::try_from(layers.to_vec())?;
                (Method::Layers(network, background), Scale::LogOdds)
            }
            _ => return Ok(None),
        };
        Ok(Some(ExactShap { method, scale }))
    }

    /// What its values add up to.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The method, as a phrase for a report.
    pub fn describe(&self) -> &'static str {
        match self.method {
            Method::Trees(_) => "exact path-dependent TreeSHAP",
            Method::Terms(..) | Method::Points(..) => "exact additive SHAP",
            Method::Layers(..) => "DeepSHAP against a synthetic background",
        }
    }

    /// The values of each row of `x`.
    pub fn values(&self, x: ArrayView2<f64>) -> Result<Shap> {
        match &self.method {
            Method::Trees(trees) => trees.values(x),
            Method::Terms(intercept, terms) => {
                check_rows(x, terms.len())?;
                linear::of_terms(*intercept, terms, self.scale, x)
            }
            Method::Points(intercept, terms) => linear::of_terms(*intercept, terms, self.scale, x),
            Method::Layers(network, background) => deep_shap(network, background, x),
        }
    }
}
