//! XGBoost's JSON. The types mirror the file, with only the fields that prediction needs.

use std::collections::BTreeMap;

use cp_core::logit;
use serde::Deserialize;
use serde_json::Value;

use super::assemble::{Source, assemble, at_most_in_32_bits, each_tree, entry, number};
use super::levels::{given_for, wrong};
use super::{GivenLevels, Imported, ImportedColumn, Result, damaged, label, unsupported};
use crate::{Ensemble, Scale, SplitRule, Tree};

#[derive(Deserialize)]
struct File {
    learner: Learner,
    #[serde(default)]
    version: Vec<u32>,
}

#[derive(Deserialize)]
struct Learner {
    #[serde(default)]
    attributes: BTreeMap<String, String>,
    #[serde(default)]
    feature_names: Vec<String>,
    #[serde(default)]
    feature_types: Vec<String>,
    gradient_booster: Booster,
    learner_model_param: Parameters,
    objective: Objective,
}

#[derive(Deserialize)]
struct Objective {
    name: String,
}

#[derive(Deserialize)]
struct Parameters {
    base_score: String,
    num_feature: String,
    num_target: Option<String>,
}

/// Older versions wrap a `gbtree` in a `dart`; newer ones keep its weights in the model.
#[derive(Deserialize)]
struct Booster {
    name: String,
    model: Option<Model>,
    gbtree: Option<Box<Booster>>,
    weight_drop: Option<Vec<f32>>,
}

#[derive(Deserialize)]
struct Model {
    trees: Option<Vec<SourceTree>>,
    gbtree_model_param: Option<Counts>,
    weight_drop: Option<Vec<f32>>,
    cats: Option<Categories>,
}

#[derive(Deserialize)]
struct Counts {
    num_trees: String,
    num_parallel_tree: Option<String>,
}

#[derive(Deserialize)]
struct Categories {
    enc: Vec<Levels>,
}

/// Whole numbers, or with `offsets` the bytes of texts.
#[derive(Deserialize)]
struct Levels {
    #[serde(default)]
    offsets: Vec<usize>,
    #[serde(alias = "utf8_bytes")]
    values: Vec<i64>,
}

/// Up to 1.5 it is a truth value.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`default_left` is neither a number nor a truth value")]
enum Flag {
    Number(u8),
    Truth(bool),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SourceTree {
    left_children: Vec<i32>,
    right_children: Vec<i32>,
    split_indices: Vec<u32>,
    split_conditions: Vec<Option<f32>>,
    default_left: Vec<Flag>,
    loss_changes: Vec<f32>,
    sum_hessian: Vec<f32>,
    split_type: Vec<u8>,
    categories: Vec<u32>,
    categories_nodes: Vec<usize>,
    categories_sizes: Vec<usize>,
}

/// XGBoost writes thresholds that are not JSON: `Infinity`, and in version 1 `NaN` for a category.
pub(super) fn as_json(text: &str) -> String {
    const LIST: &str = "\"split_conditions\":[";
    let mut parts = text.split(LIST);
    let mut json = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (list, rest) = part.split_at(part.find(']').unwrap_or(0));
        let list = list.replace("NaN", "null").replace("Infinity", &format!("{:e}", f32::MAX));
        json.extend([LIST, &list, rest]);
    }
    json
}

pub(super) fn parse(text: &str, given: &GivenLevels) -> Result<Imported> {
    let File { learner, version } = serde_json::from_str(text)?;
    let event = learner.setting("classes_").and_then(|classes| classes.get(1).map(label));
    let missing = learner.missing();
    let base = learner.base()?;
    let features = number("num_feature", &learner.learner_model_param.num_feature)?;
    let Booster { name, model, gbtree, weight_drop } = learner.gradient_booster;
    if name != "gbtree" && name != "dart" {
        return Err(unsupported(format!("XGBoost's booster `{name}`"), "train with `gbtree`"));
    }
    let Some(Model {
        trees: Some(mut sources),
        gbtree_model_param: Some(counts),
        weight_drop: weights,
        cats,
    }) = gbtree.map_or(model, |inner| inner.model)
    else {
        return Err(damaged("it has no trees"));
    };
    let weights = weight_drop.or(weights).unwrap_or_else(|| vec![1.0; sources.len()]);
    if sources.len() != number::<usize>("num_trees", &counts.num_trees)?
        || weights.len() != sources.len()
    {
        return Err(damaged("it lists the wrong number of trees"));
    }

    let mut notes = Vec::new();
    if let Some(best) = learner.attributes.get("best_iteration") {
        let best = number::<usize>("best_iteration", best)?.saturating_add(1);
        let all = sources.len();
        let kept = match (&counts.num_parallel_tree, learner.attributes.get("best_ntree_limit")) {
            (Some(parallel), _) => best.saturating_mul(number("num_parallel_tree", parallel)?),
            (None, Some(limit)) => number("best_ntree_limit", limit)?,
            (None, None) => best,
        };
        if kept < all && learner.attributes.contains_key("scikit_learn") {
            sources.truncate(kept);
            notes.push(format!(
                "The first {kept} of {all} trees are used, as by `XGBClassifier` after early stopping."
            ));
        } else if kept < all {
            notes.push(format!(
                "All {all} trees are used, as by Python's `Booster.predict`, although early stopping \
                 chose {kept}. To use only those, save the first {best} rounds."
            ));
        }
    }
    let trees = each_tree(sources.iter().zip(weights), |(tree, weight)| tree.convert(weight))?;
    let ensemble = Ensemble::new(trees, base, Scale::LogOdds, features)?;
    let mut columns = columns(features, learner.feature_names, &learner.feature_types)?;
    let tested =
        ensemble.total_by_feature(|split| f64::from(matches!(split.rule, SplitRule::OneOf(_))));
    columns.iter_mut().zip(tested).for_each(|(column, tests)| column.needs_levels |= tests > 0.0);
    match cats {
        // This version would have saved a data frame's levels, and no data frame has the type `q`:
        // the numbers in training were the codes.
        Some(Categories { enc })
            if enc.is_empty() && learner.feature_types.iter().any(|t| t == "q") =>
        {
            columns.iter_mut().for_each(|column| column.needs_levels = false);
        }
        Some(Categories { enc }) => add_labels(&mut columns, &enc, version < vec![3, 4], given)?,
        None => {}
    }
    let is_a_code = missing.as_ref().and_then(|code| code.parse().ok()).is_some_and(|code: f64| {
        let splits = ensemble.trees().iter().flat_map(Tree::splits);
        let last = splits.filter_map(|split| split.rule.codes().last()).max();
        last.is_some_and(|&last| (0.0..=f64::from(last) + 1.0).contains(&code))
    });
    if is_a_code {
        let what = "an XGBoost model whose `missing` is also the code of a level";
        return Err(unsupported(what, "train with NaN for missing"));
    }
    Ok(Imported { library: "XGBoost", ensemble, columns, event, missing, notes })
}

impl Learner {
    /// The text from the value of one of `XGBClassifier`'s settings on, which only version 1 saves.
    /// With its bare `NaN`, the whole is not JSON.
    fn after(&self, key: &str) -> Option<&str> {
        Some(self.attributes.get("scikit_learn")?.split_once(&format!("\"{key}\": "))?.1)
    }

    fn setting(&self, key: &str) -> Option<Value> {
        serde_json::Deserializer::from_str(self.after(key)?).into_iter().next()?.ok()
    }

    fn missing(&self) -> Option<String> {
        let code = self.after("missing")?.split([',', '}']).next()?;
        Some(code.parse().unwrap_or(f64::NAN).to_string())
    }

    /// The log-odds before any tree.
    fn base(&self) -> Result<f64> {
        let Parameters { base_score, num_target, .. } = &self.learner_model_param;
        let to_log_odds = match self.objective.name.as_str() {
            "binary:logistic" | "reg:logistic" => logit,
            "binary:logitraw" => std::convert::identity,
            other => {
                let what = format!("XGBoost's objective `{other}`");
                return Err(unsupported(what, "train with `binary:logistic`"));
            }
        };
        if num_target.as_ref().is_some_and(|targets| targets != "1") {
            return Err(unsupported("an XGBoost model of several outcomes", "train one for each"));
        }
        let score: f32 = number("base_score", base_score.trim_matches(['[', ']']))?;
        Ok(to_log_odds(score.into()))
    }
}

impl SourceTree {
    fn convert(&self, weight: f32) -> Result<Tree> {
        // The sets lie end to end.
        let (mut sets, mut rest) = (BTreeMap::new(), &self.categories[..]);
        for (&node, &size) in self.categories_nodes.iter().zip(&self.categories_sizes) {
            let set = rest.split_off(..size).ok_or_else(|| damaged("`categories` is too short"))?;
            sets.insert(node, set);
        }
        assemble(0, self.left_children.len(), |at| {
            let condition =
                entry("split_conditions", &self.split_conditions, at)?.unwrap_or(f32::NAN);
            let [left, right] =
                [self.left_children[at], entry("right_children", &self.right_children, at)?];
            if [left, right] == [-1, -1] {
                let cover = entry("sum_hessian", &self.sum_hessian, at)?.into();
                return Ok(Source::Leaf { value: f64::from(condition) * f64::from(weight), cover });
            }
            let children = [left, right].map(|child| usize::try_from(child).unwrap_or(usize::MAX));
            let default_left = entry("default_left", &self.default_left, at)?;
            let missing_left = matches!(default_left, Flag::Number(1..) | Flag::Truth(true));
            let (rule, missing_left, children) = match (self.split_type.get(at), sets.get(&at)) {
                (None | Some(0), None) => {
                    (at_most_in_32_bits(condition.next_down()), missing_left, children)
                }
                // XGBoost sends the listed categories right.
                (Some(1), Some(&set)) => {
                    (SplitRule::OneOf(set.into()), !missing_left, [children[1], children[0]])
                }
                _ => return Err(damaged(format!("node {at} has the wrong `split_type`"))),
            };
            let feature = entry("split_indices", &self.split_indices, at)?;
            let gain = entry("loss_changes", &self.loss_changes, at)?.into();
            Ok(Source::Split { feature, rule, missing_left, gain, children })
        })
    }
}

fn columns(count: usize, names: Vec<String>, types: &[String]) -> Result<Vec<ImportedColumn>> {
    if [names.len(), types.len()].iter().any(|&found| found != 0 && found != count) {
        return Err(damaged(format!("its names or types are not for {count} columns")));
    }
    let names = names.into_iter().chain((0..).map(|j| format!("f{j}"))).take(count);
    let column = |(j, name)| {
        let needs_levels = types.get(j).is_some_and(|kind| kind == "c" || kind == "categorical");
        ImportedColumn { needs_levels, ..ImportedColumn::named(name) }
    };
    Ok(names.enumerate().map(column).collect())
}

/// Versions that `miscount` take the offsets of texts in characters, and save only as many bytes.
/// Unless the texts are ASCII, the last are then lost, and what is left can only check the user's.
fn add_labels(
    columns: &mut [ImportedColumn],
    saved: &[Levels],
    miscount: bool,
    given: &GivenLevels,
) -> Result<()> {
    if !saved.is_empty() && saved.len() != columns.len() {
        return Err(damaged(format!("its categories are not for {} columns", columns.len())));
    }
    for (column, Levels { offsets, values }) in columns.iter_mut().zip(saved) {
        if offsets.is_empty() {
            // A category whose levels are absent from among others' was given as numbers.
            column.needs_levels = false;
            if !values.is_empty() {
                column.label(values.iter().map(i64::to_string).collect());
            }
            continue;
        }
        let bytes: Vec<u8> = values.iter().map(|&byte| byte as u8).collect();
        if offsets[0] != 0 || !offsets.is_sorted() || offsets.last() != Some(&bytes.len()) {
            return Err(damaged(format!("the levels of `{}` have wrong offsets", column.name)));
        }
        let text = |ends: &[usize]| String::from_utf8(bytes[ends[0]..ends[1]].to_vec()).ok();
        match offsets.windows(2).map(text).collect() {
            Some(labels) if bytes.is_ascii() || !miscount => column.label(labels),
            _ => {
                column.needs_levels = true;
                let (count, start) = (offsets.len() - 1, String::from_utf8_lossy(&bytes));
                let fits = |levels: &[String]| {
                    levels.len() == count && levels.concat().as_bytes().starts_with(&bytes)
                };
                if !given_for(&column.name, given).is_none_or(fits) {
                    let fault = format!(
                        "the file has {count}, which run together start `{}`; give them in that order",
                        cp_core::internal::excerpt(&start)
                    );
                    return Err(wrong(&column.name, fault));
                }
            }
        }
    }
    Ok(())
}
