//! From files to a folder of results.

mod access;
mod folder;
mod manifest;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use cp_data::{Note, Schema, Table};
use cp_io::{Gaps, Reading, Source};
use cp_study::{Finished, Progress, Protocol, Registry, Study, Subject, Validation};
use folder::Folder;
use manifest::{Manifest, hash_file};

use crate::files::{read_cohort, read_patients};
use crate::{Error, Result};

/// One or more studies on their way into a folder, with one report.
///
/// Nothing appears there until [`finish`](Run::finish), so a run that fails or is interrupted
/// leaves earlier results whole.
pub struct Run {
    folder: Folder,
    registry: Registry,
    listener: Box<dyn Fn(Progress) + Sync>,
    cancelled: Arc<AtomicBool>,
    frames: BTreeMap<PathBuf, Table>,
    started: Instant,
    /// Each stage's name and when it began, in seconds.
    stages: Mutex<Vec<(String, f64)>>,
    inputs: Vec<PathBuf>,
    studies: Vec<Finished>,
}

impl Run {
    /// Prepares to write `folder`. It must be new, empty, or hold only unchanged results of ours.
    pub fn new(folder: &Path) -> Result<Run> {
        Ok(Run {
            folder: Folder::new(folder)?,
            registry: Registry::default(),
            listener: Box::new(|_| {}),
            cancelled: Arc::default(),
            frames: BTreeMap::new(),
            started: Instant::now(),
            stages: Mutex::default(),
            inputs: Vec::new(),
            studies: Vec::new(),
        })
    }

    /// Looks learners, steps and samplers up in this registry.
    pub fn with_registry(self, registry: Registry) -> Run {
        Run { registry, ..self }
    }

    /// Reports progress to `listener`, from any thread.
    pub fn with_progress(self, listener: impl Fn(Progress) + Sync + 'static) -> Run {
        Run { listener: Box::new(listener), ..self }
    }

    /// Ends a study early once `flag` is set, as [`Study::with_cancellation`] does.
    pub fn with_cancellation(self, flag: Arc<AtomicBool>) -> Run {
        Run { cancelled: flag, ..self }
    }

    /// Reads this [frame](Source::Frame) wherever a protocol has the path `name`. It is never written.
    pub fn with_frame(mut self, name: &str, frame: Table) -> Run {
        self.frames.insert(name.into(), frame);
        self
    }

    /// Adds a table to the folder as a CSV file, and gives the path by which this run reads it.
    pub fn attach(&mut self, name: &str, table: &Table) -> Result<PathBuf> {
        Ok(self.folder.add(name, csv(table)?))
    }

    /// Notes a file that the run is made from, and refuses it if the results would replace it.
    pub fn input(&mut self, path: &Path) -> Result<PathBuf> {
        let mut path = path.to_owned();
        if self.frames.contains_key(&path) {
            return Ok(path);
        }
        if self.folder.get(&path).is_none() {
            path = path.canonicalize().map_err(Error::about(&path))?;
            self.folder.spare(&path)?;
        }
        if !self.inputs.contains(&path) {
            self.inputs.push(path.clone());
        }
        Ok(path)
    }

    /// Reads a file, which may be an [attached](Run::attach) one, as [`read_cohort`] does.
    pub fn read(&self, path: &Path, protocol: &Protocol) -> Result<Reading> {
        self.open(path, |source| read_cohort(source, protocol))
    }

    /// Reads the protocol's files and runs it.
    pub fn study(&mut self, protocol: &Protocol) -> Result<&Finished> {
        let (protocol, data) = self.locate(protocol)?;
        let reading = self.read(&data, &protocol)?;
        let listener = |progress: Progress| self.report(progress);
        let mut study = Study::new(&protocol)
            .with_registry(self.registry.clone())
            .with_notes(reading.notes.clone())
            .with_progress(&listener)
            .with_cancellation(&self.cancelled);
        if !protocol.validation.external.is_empty() {
            let schema = external_schema(&protocol, &reading.table)
                .map_err(Error::about_data(&data, &reading.notes))?;
            for cohort in &protocol.validation.external {
                let options = cohort.read.clone().inheriting(&protocol.read);
                let read =
                    |source: Source| Ok(cp_io::read_as(source, &options, &schema, Gaps::Drop)?);
                let Reading { table, notes } = self.open(&cohort.data, read)?;
                study = study.with_external(&cohort.name, table, notes);
            }
        }
        let finished =
            study.run(&reading.table).map_err(Error::about_data(&data, &reading.notes))?;
        Ok(self.studies.push_mut(finished))
    }

    /// Reads the protocol's file and judges a finished model, or a column of risks, on it.
    pub fn validate(&mut self, protocol: &Protocol, subject: Subject) -> Result<&Finished> {
        let (mut protocol, data) = self.locate(protocol)?;
        let reading = match subject {
            Subject::Model(model, _) => {
                self.open(&data, |source| read_patients(source, &protocol.read, model, Gaps::Drop))?
            }
            Subject::Risks(column) | Subject::UpdatedRisks(column, _) => {
                protocol.cohort.predictors = Some(vec![column.into()]);
                self.read(&data, &protocol)?
            }
        };
        let listener = |progress: Progress| self.report(progress);
        let study =
            Study::new(&protocol).with_notes(reading.notes.clone()).with_progress(&listener);
        let finished = study
            .validate(&reading.table, subject)
            .map_err(Error::about_data(&data, &reading.notes))?;
        Ok(self.studies.push_mut(finished))
    }

    /// Writes the report and the results, and puts the folder in place. Of several studies, each
    /// has a numbered folder named after its outcome.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.report(Progress { stage: "Report", done: 0, total: 1 });
        let results: Vec<_> = self.studies.iter().map(|finished| &finished.results).collect();
        for file in cp_report::render(&results)? {
            self.folder.add(&file.path, file.bytes);
        }
        let several = self.studies.len() > 1;
        for (number, Finished { results, model, predictions, mut protocol }) in
            (1..).zip(std::mem::take(&mut self.studies))
        {
            let name = cp_report::file_stem(&protocol.cohort.outcome);
            let (prefix, up) =
                if several { (format!("{number}-{name}/"), "..") } else { (String::new(), "") };
            let mut files = vec![
                ("results.json", serde_json::to_vec_pretty(&results)?),
                ("predictions.csv", csv(&predictions)?),
            ];
            if let Some(model) = model {
                files.push(("model.json", model.to_json()?.into_bytes()));
            }
            if results.development.is_some() {
                protocol
                    .files_mut()
                    .for_each(|file| *file = Path::new(up).join(self.folder.spell(file)));
                files.push(("study.toml", protocol.to_toml()?.into_bytes()));
            }
            for (name, bytes) in files {
                self.folder.add(&format!("{prefix}{name}"), bytes);
            }
        }
        self.report(Progress { stage: "Report", done: 1, total: 1 });
        let stages = self.stages.into_inner().unwrap_or_default();
        let (folder, seconds) = (&self.folder, self.started.elapsed().as_secs_f64());
        let hashed = |path: &PathBuf| {
            Ok((folder.shorten(path).display().to_string(), folder.open(path, hash_file)?))
        };
        let inputs = self.inputs.iter().map(hashed).collect::<Result<_>>()?;
        let manifest = Manifest::new(&folder.files, inputs, stages, seconds);
        self.folder.add(Manifest::NAME, serde_json::to_vec_pretty(&manifest)?);
        self.folder.commit()
    }

    /// The protocol with the full paths of its files, and that of its cohort.
    fn locate(&mut self, protocol: &Protocol) -> Result<(Protocol, PathBuf)> {
        cp_report::check_formats(&protocol.report.figures)?;
        let mut protocol = protocol.clone();
        for file in protocol.files_mut() {
            *file = self.input(file)?;
        }
        let missing = || {
            Error::Usage("the study names no file; add a line such as data = \"cohort.csv\"".into())
        };
        let data = protocol.data.clone().ok_or_else(missing)?;
        Ok((protocol, data))
    }

    fn open(&self, path: &Path, read: impl FnOnce(Source) -> Result<Reading>) -> Result<Reading> {
        match self.frames.get(path) {
            Some(frame) => read(Source::Frame(path, frame)),
            None => self.folder.open(path, |path| read(Source::File(path))),
        }
    }

    fn report(&self, progress: Progress) {
        if let (0, Ok(mut stages)) = (progress.done, self.stages.lock()) {
            stages.push((progress.stage.into(), self.started.elapsed().as_secs_f64()));
        }
        (self.listener)(progress);
    }
}

impl Error {
    /// Like [`about`](Error::about), for a fault in using a data file that was read with these
    /// `notes`. If its encoding was guessed, which may be why a name is not found, that is said.
    pub fn about_data<E: Into<Error>>(path: &Path, notes: &[Note]) -> impl Fn(E) -> Error {
        move |fault| Error::about(path)(cp_io::Error::naming_encoding(notes, fault.into()))
    }
}

/// The columns that an external cohort needs, typed as those of the development `table` are,
/// whatever few values they hold there.
fn external_schema(protocol: &Protocol, table: &Table) -> Result<Schema> {
    let protocol = protocol.screened(table)?;
    let built = protocol.cohort.build(table)?;
    let mut predictors: Vec<String> = built.cohort.predictors().names().map(Into::into).collect();
    let Validation { scores, markers, .. } = &protocol.validation;
    predictors.retain(|name| !scores.contains(name) && !markers.contains(name));
    Ok(Schema::of(&built.raw.select(protocol.cohort.recipe(predictors).inputs)?))
}

fn csv(table: &Table) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    cp_io::write_csv(table, &mut bytes)?;
    Ok(bytes)
}
