//! A folder that is written whole or not at all, and never over someone's work.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::access;
use super::manifest::{Manifest, hash_file};
use crate::{Error, Result};

/// What file managers leave behind on merely opening a folder.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// Files gather in memory, so that a run killed before its end leaves nothing behind.
pub(super) struct Folder {
    target: PathBuf,
    /// The contents by name.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Folder> {
        let prepare = || {
            let absolute =
                if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
            let parts = absolute.parent().zip(absolute.file_name());
            let (parent, name) = parts.ok_or(std::io::ErrorKind::InvalidInput)?;
            fs::create_dir_all(parent)?;
            let target = parent.canonicalize()?.join(name);
            std::io::Result::Ok(Folder { target, files: BTreeMap::new() })
        };
        let folder = prepare().map_err(Error::about(path))?;
        if std::env::current_dir()?.canonicalize()?.starts_with(&folder.target) {
            return Err(folder.refuse("you are working in it".into()));
        }
        folder.check()?;
        // A place that cannot be written must show before the work is done.
        drop(folder.scratch()?);
        Ok(folder)
    }

    /// Refuses an input that the results would replace.
    pub fn spare(&self, input: &Path) -> Result<()> {
        match input.strip_prefix(&self.target) {
            Ok(name) => {
                Err(self.refuse(format!("it holds {}, which this run reads", name.display())))
            }
            Err(_) => Ok(()),
        }
    }

    /// Adds a file, and gives the path that it will have.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> PathBuf {
        self.files.insert(name.into(), bytes);
        self.target.join(name)
    }

    /// A file's name within the folder if it lies there, and else its path.
    pub fn shorten<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.target).unwrap_or(path)
    }

    /// A path from the folder to a file that a study file can hold, which is only UTF-8. If the
    /// full path is not, it is relative, and may so pass by the name at fault.
    pub fn spell(&self, path: &Path) -> PathBuf {
        let mut path = self.shorten(path).to_owned();
        if path.to_str().is_none() {
            let from =
                |(up, base)| Some(Path::new(&"../".repeat(up)).join(path.strip_prefix(base).ok()?));
            path = self.target.ancestors().enumerate().find_map(from).unwrap_or(path);
        }
        path.to_string_lossy().into_owned().into()
    }

    /// The contents of a file that was added.
    pub fn get(&self, path: &Path) -> Option<&Vec<u8>> {
        self.files.get(path.strip_prefix(&self.target).ok()?.to_str()?)
    }

    /// Reads any file. One that was added is on disk only while it is read.
    pub fn open<T>(&self, path: &Path, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let Some(bytes) = self.get(path) else { return read(path) };
        let copy = NamedTempFile::new()?;
        fs::write(&copy, bytes)?;
        read(copy.path())
    }

    /// Writes the files into a hidden folder beside the target, and renames that into its place.
    pub fn commit(self) -> Result<PathBuf> {
        let (mut scratch, in_target) = (self.scratch()?, Error::about(&self.target));
        let [new, old] = ["new", "old"].map(|name| scratch.path().join(name));
        for (name, bytes) in &self.files {
            let path = new.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&new)).map_err(&in_target)?;
            fs::write(path, bytes).map_err(&in_target)?;
        }
        // Someone may have saved a file there while the study ran.
        self.check()?;
        if self.target.exists() {
            access::inherit(&self.target, &new).map_err(&in_target)?;
            fs::rename(&self.target, &old).map_err(&in_target)?;
        }
        if let Err(error) = fs::rename(new, &self.target) {
            scratch.disable_cleanup(old.exists() && fs::rename(&old, &self.target).is_err());
            return Err(in_target(error));
        }
        Ok(self.target.clone())
    }

    /// A hidden folder beside the target, which only the user can enter, and is deleted on drop.
    fn scratch(&self) -> Result<TempDir> {
        let parent = self.target.parent().unwrap_or(&self.target);
        let scratch = access::private().prefix(".clinpred-").tempdir_in(parent);
        scratch.map_err(Error::about(&self.target))
    }

    /// Passes if replacing the target would lose nothing but an earlier run's untouched files.
    fn check(&self) -> Result<()> {
        if !self.target.exists() {
            return Ok(());
        }
        if !self.target.is_dir() {
            return Err(self.refuse("it is a file".into()));
        }
        let manifest = fs::read(self.target.join(Manifest::NAME)).ok();
        let ours = manifest
            .and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok())
            .map(|manifest| manifest.files);
        for entry in walkdir::WalkDir::new(&self.target).sort_by_file_name() {
            let entry =
                entry.map_err(|error| Error::about(&self.target)(std::io::Error::from(error)))?;
            if entry.file_type().is_dir()
                || LITTER.iter().any(|litter| entry.file_name() == *litter)
            {
                continue;
            }
            let name = entry.path().strip_prefix(&self.target).unwrap_or(entry.path());
            let name = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            match ours.as_ref().map(|files| files.get(&name)) {
                Some(None) if name == Manifest::NAME => {}
                Some(Some(written)) if *written == hash_file(entry.path())? => {}
                Some(Some(_)) => {
                    return Err(self.refuse(format!("{name} has been edited since it was written")));
                }
                _ => {
                    return Err(
                        self.refuse(format!("it holds {name}, which clinpred did not write"))
                    );
                }
            }
        }
        Ok(())
    }

    fn refuse(&self, reason: String) -> Error {
        Error::Folder { path: self.target.clone(), reason }
    }
}
