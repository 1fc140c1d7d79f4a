//! The flags on decisions and added value, which `run` and `validate` share.

use cp_study::Protocol;

#[derive(clap::Args)]
#[command(next_help_heading = "Decisions and added value")]
pub struct DecisionFlags {
    /// The range of risks at which one might act, such as 5%,30%; or the very risks to tabulate
    #[arg(long, value_name = "LOW,HIGH", value_delimiter = ',', value_parser = share)]
    thresholds: Vec<f64>,
    /// For a case-control sample, the population's prevalence, such as 0.02 or 2%
    #[arg(long, value_name = "X", value_parser = share)]
    prevalence: Option<f64>,
    /// Markers whose added value to the model is judged: columns, or formulas such as "log(crp)"
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    add: Vec<String>,
}

impl DecisionFlags {
    /// Each flag that is given replaces the protocol's own setting.
    pub fn apply(self, protocol: &mut Protocol) {
        protocol.prevalence = self.prevalence.or(protocol.prevalence);
        if !self.thresholds.is_empty() {
            protocol.validation.thresholds = self.thresholds;
        }
        if !self.add.is_empty() {
            protocol.validation.markers = self.add;
        }
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    // Moving the decimal point in the text makes 7% exactly the number 0.07.
    text.trim().replace('%', "e-2").parse().map_err(|_| "write it as 0.05 or as 5%")
}
