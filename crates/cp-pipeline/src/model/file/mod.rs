//! The model file.

mod trial;

use cp_boost::GivenLevels;
use cp_metrics::Recalibrated;
use serde::{Deserialize, Serialize};

use super::{ModelCard, SavedModel, import, published};
use crate::explain::Background;
use crate::fitted::{Combination, Member, Predictor, StoredMember};
use crate::{Error, Registry, Result};

/// The version of the file that this release writes. It adds only optional fields to version 1.
const FORMAT: u32 = 2;
/// The key that holds the version, and marks the file as ours.
const MARK: &str = "\"clinpred_model\"";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    clinpred_model: u32,
    card: ModelCard,
    background: Option<Background>,
    update: Option<Recalibrated>,
    combination: Combination,
    members: Vec<StoredMember>,
}

#[derive(Deserialize)]
struct Version {
    clinpred_model: u32,
}

impl SavedModel {
    /// The model as versioned JSON. Loading it gives the same predictions, bit for bit.
    pub fn to_json(&self) -> Result<String> {
        let file = File {
            clinpred_model: FORMAT,
            card: self.card.clone(),
            background: self.background.clone(),
            update: self.predictor.update.clone(),
            combination: self.predictor.combination.clone(),
            members: self.predictor.members.iter().map(Member::store).collect::<Result<_>>()?,
        };
        Ok(serde_json::to_string(&file).map_err(cp_data::Error::other)?)
    }

    /// Loads a model of ours, a published one in TOML, or a binary classifier that LightGBM, XGBoost
    /// or CatBoost saved as text.
    pub fn parse(text: &str, registry: &Registry) -> Result<SavedModel> {
        SavedModel::read(text.as_bytes(), &GivenLevels::new(), registry)
    }

    /// Loads a model's file, which may also be XGBoost's UBJSON. An imported model is refused until
    /// it is given any `levels` that its file lacks.
    ///
    /// The model is tried out whole, so that a later error is the fault of the data.
    pub fn read(bytes: &[u8], levels: &GivenLevels, registry: &Registry) -> Result<SavedModel> {
        let text = String::from_utf8_lossy(bytes);
        let model = match text.contains(MARK) {
            true if levels.is_empty() => SavedModel::from_json(bytes, registry)?,
            true => return Err(Error::Protocol("it names its own levels; give it none".into())),
            false if published::is_meant(&text) => {
                Error::require(levels.is_empty(), "list its levels in its file, under [levels]")?;
                published::read(&text)?
            }
            false => import::read(bytes, levels)?,
        };
        trial::run(&model).map_err(|fault| {
            // What follows the cause is a remedy for data.
            let cause = fault.to_string().split("; ").next().unwrap_or_default().to_owned();
            damaged(format!("its parts disagree: {cause}"))
        })?;
        Ok(model)
    }

    fn from_json(bytes: &[u8], registry: &Registry) -> Result<SavedModel> {
        match serde_json::from_slice::<Version>(bytes).map_err(damaged)?.clinpred_model {
            0 => return Err(damaged("there is no format 0")),
            1..=FORMAT => {}
            format => {
                let fault = format!("it has format {format}, which needs a newer clinpred");
                return Err(Error::ModelFile(fault));
            }
        }
        let File { card, background, update, combination, members, .. } =
            serde_json::from_slice(bytes).map_err(damaged)?;
        if !combination.fits(members.len()) {
            return Err(damaged("its members and their weights differ in number"));
        }
        let load = |member| Member::load(member, registry);
        let members = members.into_iter().map(load).collect::<Result<_>>()?;
        Ok(SavedModel { card, background, predictor: Predictor { members, combination, update } })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::ModelFile(format!("it is incomplete or damaged ({cause}); copy or save it again"))
}
