//! A variant written as a change to a protocol, in place of the keys of a study file.

use cp_pipeline::internal::fields;
use serde_json::{Map, Value};

use super::{Protocol, Variant};
use crate::Result;

impl Variant {
    /// The variant that `change` makes of the `main` protocol.
    ///
    /// Only what differs is kept, so the variant follows any later change to the rest of `main`.
    ///
    /// ```
    /// use cp_study::{Protocol, Variant};
    ///
    /// let main = Protocol::new("died");
    /// let variant = Variant::of("Hold-out", &main, |it| it.validation.holdout = Some(0.3))?;
    /// assert_eq!(variant, Variant::new("Hold-out").set("validation.holdout", 0.3));
    /// # Ok::<(), cp_study::Error>(())
    /// ```
    pub fn of(name: &str, main: &Protocol, change: impl FnOnce(&mut Protocol)) -> Result<Variant> {
        let mut variant = Variant::new(name);
        let mut protocol = variant.apply(main)?;
        let before = fields(&protocol);
        change(&mut protocol);
        variant.set = differences(&before, &fields(&protocol), "", &mut variant.unset);
        Ok(variant)
    }
}

type Fields = Map<String, Value>;

/// The keys to set so that `before` becomes `after`. Those to unset are added to `unset`.
fn differences(before: &Fields, after: &Fields, path: &str, unset: &mut Vec<String>) -> Fields {
    let gone = before.keys().filter(|key| !after.contains_key(*key));
    unset.extend(gone.map(|key| format!("{path}{key}")));
    let mut set = Fields::new();
    for (key, new) in after.iter().filter(|(key, new)| before.get(*key) != Some(new)) {
        let Some((old, new)) = before.get(key).and_then(|old| comparable(old, new)) else {
            set.insert(key.clone(), new.clone());
            continue;
        };
        let inner = differences(&old, &new, &format!("{path}{key}."), unset);
        set.extend((!inner.is_empty()).then(|| (key.clone(), inner.into())));
    }
    set
}

/// Both values as tables, if a variant merges the one into the other: tables of one kind, or lists
/// of the same entries.
fn comparable(old: &Value, new: &Value) -> Option<(Fields, Fields)> {
    let pair = match (old, new) {
        (Value::Object(old), Value::Object(new)) => (old.clone(), new.clone()),
        (Value::Array(old), Value::Array(new)) => {
            Some((by_name(old)?, by_name(new)?)).filter(|(old, new)| old.keys().eq(new.keys()))?
        }
        _ => return None,
    };
    ["kind", "method"].iter().all(|tag| old.get(tag) == new.get(tag)).then_some(pair)
}

/// A list's entries, if each has a name or kind of its own that can be part of a dotted key.
fn by_name(entries: &[Value]) -> Option<Fields> {
    let named = entries.iter().map(|entry| {
        let name = super::variant::entry_name(entry).filter(|name| !name.contains('.'))?;
        Some((name.to_string(), entry.clone()))
    });
    named.collect::<Option<Fields>>().filter(|named| named.len() == entries.len())
}

#[cfg(test)]
mod tests {
    use cp_boost::Boost;
    use cp_data::DropColumns;
    use cp_metrics::Threshold;
    use cp_models::Logistic;
    use cp_resample::{Oversample, Smote};
    use cp_select::{Boruta, Lasso, Selector};
    use cp_tune::Search;

    use crate::{Candidate, Choice, Part, Protocol, Variant};

    fn dropping(missing_above: f64) -> Part {
        Part::step(DropColumns { missing_above, constant: true })
    }

    #[test]
    fn applying_a_variant_gives_the_protocol_that_it_was_made_from() {
        let main = Protocol {
            steps: vec![dropping(0.5), Part::step(Selector::Lasso(Lasso::default()))],
            sampler: Some(Part::sampler(Smote::default())),
            models: vec![
                Candidate::new::<Logistic>("Logistic"),
                Candidate::new::<Boost>("Boost").set("l2", 3),
            ],
            choice: Choice::Model("Boost".into()),
            ..Protocol::new("died")
        };
        let changes: [fn(&mut Protocol); 12] = [
            |it| it.steps[0] = dropping(0.3),
            |it| it.steps[1] = Part::step(Selector::Boruta(Boruta::default())),
            |it| it.steps.clear(),
            |it| it.sampler = None,
            |it| it.sampler = Some(Part::sampler(Oversample::default())),
            |it| it.models.reverse(),
            |it| it.models[1].settings.clear(),
            |it| it.models[1].name = "v1.2".into(),
            |it| it.choice = Choice::RankSum(vec![cp_metrics::Metric::Auc]),
            |it| it.threshold = Threshold::Fixed(0.2),
            |it| it.tuning.search = Some(Search::Tpe { trials: 3 }),
            |it| it.cohort.predictors = Some(vec!["age".into()]),
        ];
        // Every pair, so that changes meet.
        for (a, b) in changes.iter().flat_map(|a| changes[3..].iter().map(move |b| (a, b))) {
            let both = |it: &mut Protocol| [a, b].iter().for_each(|change| change(it));
            let mut expected = main.clone();
            both(&mut expected);
            assert_eq!(Variant::of("", &main, both).unwrap().apply(&main).unwrap(), expected);
        }
        let fewer = Variant::of("", &main, changes[0]).unwrap();
        assert_eq!(fewer, Variant::new("").set("steps.drop.missing_above", 0.3));
    }
}
