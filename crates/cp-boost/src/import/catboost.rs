//! CatBoost's JSON. The types mirror the file, with only the fields that prediction needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::assemble::{Source, assemble, at_most_in_32_bits, each_tree, entry};
use super::{Imported, ImportedColumn, Result, damaged, label, unsupported};
use crate::{Ensemble, Scale, SplitRule, Tree};

/// CatBoost trains on these as `0` and `1`.
const TRUTHS: [&str; 2] = ["False", "True"];

#[derive(Deserialize)]
struct File {
    features_info: Features,
    #[serde(default)]
    model_info: Value,
    oblivious_trees: Option<Vec<Oblivious>>,
    trees: Option<Vec<Nested>>,
    scale_and_bias: (f64, Vec<f64>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Features {
    float_features: Vec<Feature>,
    categorical_features: Vec<Feature>,
    text_features: Vec<IgnoredAny>,
    embedding_features: Vec<IgnoredAny>,
    cat_features_hash: Option<Vec<Hashed>>,
}

#[derive(Deserialize)]
struct Feature {
    flat_feature_index: u32,
    #[serde(default)]
    feature_id: String,
    /// Older versions have only this.
    #[serde(default)]
    feature_name: String,
    #[serde(default)]
    nan_value_treatment: String,
    /// The hashes of the levels that it is tested for.
    #[serde(default)]
    values: Vec<i64>,
}

#[derive(Deserialize)]
struct Hashed {
    hash: i64,
    value: String,
}

/// A tree with one test for each level. Test `i` gives bit `i` of the leaf's index.
#[derive(Deserialize)]
struct Oblivious {
    splits: Option<Vec<Test>>,
    leaf_values: Vec<f64>,
    leaf_weights: Vec<f64>,
}

#[derive(Deserialize)]
struct Nested {
    split: Option<Test>,
    left: Option<Box<Nested>>,
    right: Option<Box<Nested>>,
    value: Option<Value>,
    weight: Option<f64>,
}

#[derive(Deserialize)]
#[serde(tag = "split_type")]
enum Test {
    FloatFeature { float_feature_index: usize, border: f32 },
    OneHotFeature { cat_feature_index: usize, value: i64 },
    OnlineCtr,
}

/// What a tree's tests and leaves refer to.
struct Context<'a> {
    features: &'a Features,
    /// The code of each category, by its 32-bit hash, which the file gives with or without a sign.
    codes: BTreeMap<u32, u32>,
    /// The label of each code, for all columns.
    labels: Arc<[String]>,
    /// For each categorical column, whether it may have held truth values.
    truths: Vec<bool>,
    /// The labels of such a column, and the codes of `TRUTHS` among them.
    with_truths: Arc<[String]>,
    truth_codes: [u32; 2],
    scale: f64,
}

pub(super) fn parse(text: &str) -> Result<Imported> {
    let file: File = serde_json::from_str(text)?;
    let (features, (scale, bias)) = (&file.features_info, &file.scale_and_bias);
    let event = event(&file.model_info)?;
    let &[base] = &bias[..] else {
        return Err(unsupported("a CatBoost model of several outcomes", "train one for each"));
    };
    if !(features.text_features.is_empty() && features.embedding_features.is_empty()) {
        return Err(unsupported("CatBoost's text or embedding features", "train without them"));
    }
    let context = Context::new(features, *scale);
    let trees = match (&file.oblivious_trees, &file.trees) {
        (Some(trees), None) => each_tree(trees, |tree| context.oblivious(tree))?,
        (None, Some(trees)) => each_tree(trees, |tree| context.nested(tree))?,
        _ => return Err(damaged("it does not have one list of trees")),
    };
    let columns = context.columns()?;
    let ensemble = Ensemble::new(trees, base, Scale::LogOdds, columns.len())?;
    Ok(Imported { library: "CatBoost", ensemble, columns, event, missing: None, notes: Vec::new() })
}

/// Checks that the model is a binary classifier, and names its second class if it can.
fn event(info: &Value) -> Result<Option<String>> {
    let classes = info["class_params"]["class_names"].as_array().map_or(&[][..], Vec::as_slice);
    let what = match info["params"]["loss_function"]["type"].as_str() {
        Some("Logloss" | "CrossEntropy") => return Ok(classes.get(1).map(label)),
        None if classes.len() == 2 => return Ok(Some(label(&classes[1]))),
        None => "a CatBoost model that names neither its loss nor two classes".into(),
        Some(loss) => format!("CatBoost's loss `{loss}`"),
    };
    Err(unsupported(what, "train with `Logloss`"))
}

fn is_bit(label: &str) -> bool {
    label == "0" || label == "1"
}

impl<'a> Context<'a> {
    fn new(features: &'a Features, scale: f64) -> Self {
        let hashed = features.cat_features_hash.as_deref().unwrap_or_default();
        let codes: BTreeMap<_, _> = hashed.iter().map(|level| level.hash as u32).zip(0..).collect();
        let labels: Arc<[_]> = hashed.iter().map(|level| level.value.clone()).collect();
        let tests_bit = |&hash: &i64| {
            codes.get(&(hash as u32)).is_some_and(|&code| is_bit(&labels[code as usize]))
        };
        let has_bits = labels.iter().any(|label| is_bit(label));
        let truths = features.categorical_features.iter();
        let truths = truths.map(|f| has_bits && f.values.iter().all(tests_bit)).collect();
        let mut all = labels.to_vec();
        let truth_codes = TRUTHS.map(|truth| {
            all.iter().position(|label| label == truth).unwrap_or_else(|| {
                all.push(truth.into());
                all.len() - 1
            }) as u32
        });
        Context { features, codes, labels, truths, with_truths: all.into(), truth_codes, scale }
    }

    fn columns(&self) -> Result<Vec<ImportedColumn>> {
        let Features { float_features, categorical_features, .. } = self.features;
        let labels =
            |&truth: &bool| Some(if truth { &self.with_truths } else { &self.labels }.clone());
        let numeric = float_features.iter().map(|feature| (feature, None));
        let categorical = categorical_features.iter().zip(self.truths.iter().map(labels));
        let mut all: Vec<_> = numeric.chain(categorical).collect();
        all.sort_by_key(|(feature, _)| feature.flat_feature_index);
        let column = |((feature, labels), j): ((&Feature, _), u32)| {
            if feature.flat_feature_index != j {
                return Err(damaged(format!("it does not describe column {j} once")));
            }
            let names = [&feature.feature_id, &feature.feature_name];
            let name = names.into_iter().find(|name| !name.is_empty()).cloned();
            Ok(ImportedColumn {
                labels,
                ..ImportedColumn::named(name.unwrap_or_else(|| j.to_string()))
            })
        };
        all.into_iter().zip(0..).map(column).collect()
    }

    /// Nodes are numbered as in a heap, from 1. As in CatBoost's SHAP, the last test is the root.
    fn oblivious(&self, tree: &Oblivious) -> Result<Tree> {
        let (tests, leaves) = (tree.splits.as_deref().unwrap_or(&[]), tree.leaf_values.len());
        if !leaves.is_power_of_two() || leaves.ilog2() as usize != tests.len() {
            return Err(damaged(format!("it has {leaves} leaves for {} splits", tests.len())));
        }
        assemble(1, 2 * leaves, |id| match id.checked_sub(leaves) {
            Some(leaf) => {
                let cover = entry("leaf_weights", &tree.leaf_weights, leaf)?;
                Ok(Source::Leaf { value: tree.leaf_values[leaf] * self.scale, cover })
            }
            None => self.split(&tests[tests.len() - 1 - id.ilog2() as usize], 2 * id),
        })
    }

    fn nested(&self, root: &Nested) -> Result<Tree> {
        let (mut nodes, mut first_children) = (vec![root], Vec::new());
        while let Some(&node) = nodes.get(first_children.len()) {
            first_children.push(nodes.len());
            nodes.extend([&node.left, &node.right].into_iter().flat_map(Option::as_deref));
        }
        assemble(0, nodes.len(), |id| match (nodes[id], nodes[id].value.as_ref()) {
            (Nested { split: Some(test), left: Some(_), right: Some(_), .. }, None) => {
                self.split(test, first_children[id])
            }
            (&Nested { split: None, weight: Some(cover), .. }, Some(value)) => {
                let value = value.as_f64().ok_or_else(|| damaged("a leaf is not one number"))?;
                Ok(Source::Leaf { value: value * self.scale, cover })
            }
            _ => Err(damaged("a node is neither a split nor a leaf")),
        })
    }

    /// A split whose children are `no`, for rows that fail the test, and the node after it.
    fn split(&self, test: &Test, no: usize) -> Result<Source> {
        let unknown = || damaged("a split tests a column that it does not describe");
        let (feature, rule, missing_left, children) = match *test {
            Test::FloatFeature { float_feature_index: index, border } => {
                let feature = self.features.float_features.get(index).ok_or_else(unknown)?;
                let missing_left = feature.nan_value_treatment != "AsTrue";
                (feature, at_most_in_32_bits(border), missing_left, [no, no + 1])
            }
            Test::OneHotFeature { cat_feature_index: index, value } => {
                let feature = self.features.categorical_features.get(index).ok_or_else(unknown)?;
                let code = self.codes.get(&(value as u32)).ok_or_else(|| {
                    let remedy = "pass the training data to `save_model` as `pool`";
                    unsupported("a CatBoost model saved without its category labels", remedy)
                })?;
                let label = self.labels[*code as usize].as_str();
                let mut codes = vec![*code];
                if self.truths[index] && is_bit(label) {
                    codes.push(self.truth_codes[usize::from(label == "1")]);
                    codes.sort_unstable();
                }
                // A file cannot tell an empty label from a missing value.
                (feature, SplitRule::OneOf(codes.into()), label.is_empty(), [no + 1, no])
            }
            Test::OnlineCtr => {
                let remedy = "train with `one_hot_max_size` above the number of levels";
                return Err(unsupported("CatBoost's target statistics (CTR)", remedy));
            }
        };
        let feature = feature.flat_feature_index;
        Ok(Source::Split { feature, rule, missing_left, gain: 0.0, children })
    }
}
