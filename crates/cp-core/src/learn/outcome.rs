//! What happened to each patient.

use std::borrow::Cow;

use crate::internal::pick;
use crate::{Error, Result};

/// Each row's outcome: yes or no, or a time with its cause. Cohorts and samples hold this one type,
/// so every split, sampler and encoder carries either kind.
#[derive(Clone, Debug)]
pub struct Outcome<'a> {
    events: Cow<'a, [bool]>,
    follow_up: Option<FollowUp>,
}

/// How long each row was followed, and why that ended.
#[derive(Clone, Debug, PartialEq)]
pub struct FollowUp {
    /// Each row's time from the moment of prediction, and its cause.
    pub ends: Vec<(f64, Cause)>,
    /// The time by which a model predicts the risk of the event.
    pub horizon: f64,
}

/// Why a follow-up ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The patient was last seen without the event.
    Censored,
    /// The event.
    Event,
    /// Something that rules the event out, such as death from another cause.
    Competing,
}

impl<'a, T: Into<Cow<'a, [bool]>>> From<T> for Outcome<'a> {
    fn from(events: T) -> Self {
        Outcome { events: events.into(), follow_up: None }
    }
}

impl Outcome<'_> {
    /// Times to an event. They must be finite and not negative.
    pub fn timed(follow_up: FollowUp) -> Result<Self> {
        let FollowUp { ends, horizon } = &follow_up;
        Error::check_positive("horizon", *horizon)?;
        ends.iter().try_for_each(|&(time, _)| Error::check_not_negative("time", time))?;
        let events = ends.iter().map(|&(time, cause)| cause == Cause::Event && time <= *horizon);
        Ok(Outcome { events: events.collect(), follow_up: Some(follow_up) })
    }

    /// Whether each row was seen to have the event, by the horizon if there is one.
    pub fn events(&self) -> &[bool] {
        &self.events
    }

    /// The times, unless it is yes or no.
    pub fn follow_up(&self) -> Option<&FollowUp> {
        self.follow_up.as_ref()
    }

    /// The [`events`](Outcome::events), for a method that takes the other rows to have had none. It
    /// is an error if any was censored before the horizon.
    pub fn known(&self) -> Result<&[bool]> {
        let Some(FollowUp { ends, horizon }) = &self.follow_up else { return Ok(&self.events) };
        match ends.iter().filter(|end| end.1 == Cause::Censored && end.0 < *horizon).count() {
            0 => Ok(&self.events),
            rows => Err(Error::Censored { rows }),
        }
    }

    /// A copy of the rows at these indices.
    pub fn take(&self, rows: &[usize]) -> Result<Outcome<'static>> {
        if let Some(&row) = rows.iter().find(|&&row| row >= self.events.len()) {
            return Err(Error::RowIndex { row, rows: self.events.len() });
        }
        let follow_up =
            self.follow_up().map(|all| FollowUp { ends: pick(&all.ends, rows), ..*all });
        Ok(Outcome { events: pick(&self.events, rows).into(), follow_up })
    }
}
