//! Every figure of a report, as a function from plain data to a [`Figure`](crate::Figure).

mod bars;
mod calibration;
mod curves;
mod effect;
mod flow;
mod heat_map;
mod lines;
mod nomogram;
mod points;
mod radar;
mod shap;
mod shap_patient;

pub use bars::{BoxRow, ForestRow, bars, box_plot, comparison_bars, forest_plot};
pub use calibration::{CalibrationData, calibration};
pub use curves::{decision_curve, decision_curve_between, precision_recall, roc};
pub use effect::{EffectLabels, effects};
pub use flow::{FlowStep, flow};
pub use heat_map::{confusion_matrix, correlation_map, rank_map};
pub use lines::{Axes, instability, lines, profile, scatter};
pub use nomogram::nomogram;
pub use points::{ChartRow, risk_by_total, score_chart};
pub use radar::radar;
pub use shap::{ShapVariable, beeswarm, dependence};
pub use shap_patient::{Contribution, PatientShap, force, narrow_waterfall, waterfall};

use crate::Colour;

/// One model's data in a figure that compares models.
#[derive(Clone, Debug)]
pub struct Series<'a, T> {
    /// Its entry in the legend.
    pub name: &'a str,
    /// Its colour; give a model the same one in every figure.
    pub colour: Colour,
    /// What is drawn.
    pub data: T,
}
