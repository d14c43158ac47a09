//! The open files, the description that each is part of, and what is known about those.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use isel_dsl::{Diagnostics, File, Index, Options, Records, Sources, Span};
use isel_gen::Model;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::places;

/// How many folders above a file's own may hold the file that includes it.
const LEVELS: usize = 3;
const PRELUDE: &str = "prelude.td";

pub struct Workspace {
    /// With the text of each open file.
    pub options: Options,
    documents: BTreeMap<PathBuf, Document>,
    /// By their main files.
    analyses: BTreeMap<PathBuf, Analysis>,
    /// A copy of the built-in files, so that an editor can open them.
    prelude: TempDir,
}

struct Document {
    uri: String,
    text: String,
    main: Option<PathBuf>,
}

pub struct Analysis {
    pub sources: Sources,
    pub records: Records,
    pub index: Index,
    pub mistakes: Diagnostics,
    /// For each of the sources.
    paths: Vec<PathBuf>,
    pub uris: Vec<String>,
    /// Whether the generator's checks are still to come. They take longest, and no question needs them.
    is_unchecked: bool,
}

impl Analysis {
    pub fn location(&self, span: Span) -> Value {
        json!({ "uri": self.uris[span.file as usize], "range": places::range(&self.sources, span) })
    }
}

/// One file of an analysis.
pub struct View<'a> {
    pub analysis: &'a Analysis,
    pub file: u32,
}

impl View<'_> {
    pub fn text(&self) -> &str {
        &self.analysis.sources.files[self.file as usize].text
    }
}

/// Where a built-in file is in the generator's source, and in the copy.
fn in_prelude(name: &Path) -> PathBuf {
    Path::new("prelude").join(name.file_name().unwrap_or_default())
}

impl Workspace {
    pub fn new(options: Options) -> io::Result<Workspace> {
        let prelude = tempfile::Builder::new().prefix("isel-").tempdir()?;
        fs::create_dir(prelude.path().join("prelude"))?;
        for (name, text) in &options.builtins {
            fs::write(prelude.path().join(in_prelude(name.as_ref())), text)?;
        }
        Ok(Workspace { options, documents: BTreeMap::new(), analyses: BTreeMap::new(), prelude })
    }

    pub fn edit(&mut self, uri: &str, text: &str) {
        let path = places::path(uri);
        let main = self.documents.get(&path).and_then(|document| document.main.clone());
        self.analyses.retain(|_, analysis| main.is_some() && !analysis.paths.contains(&path));
        self.documents.insert(path, Document { uri: uri.into(), text: text.into(), main });
        self.gather();
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(&places::path(uri));
        self.gather();
        self.forget();
    }

    /// For when the disk has changed, and with it perhaps what includes what.
    pub fn forget(&mut self) {
        self.analyses.clear();
        self.documents.values_mut().for_each(|document| document.main = None);
    }

    pub fn open_uris(&self) -> impl Iterator<Item = &str> {
        self.documents.values().map(|document| document.uri.as_str())
    }

    fn gather(&mut self) {
        self.options.unsaved = self.documents.iter().map(|(path, open)| (path.clone(), open.text.clone())).collect();
    }

    /// The open file that is the source of a built-in one, if there is any.
    fn open_builtin(&self, name: &Path) -> Option<(&PathBuf, &Document)> {
        self.documents.iter().find(|open| open.0.ends_with(in_prelude(name)))
    }

    fn is_builtin(&self, path: &Path) -> bool {
        self.options.builtins.iter().any(|builtin| path.ends_with(in_prelude(builtin.0.as_ref())))
    }

    /// Of the files nearby that include this one, that which includes most; or else the file itself.
    /// The prelude is seen as part of a description that is open.
    fn main_file(&self, path: &Path) -> PathBuf {
        if self.is_builtin(path) {
            let own = self.documents.keys().find(|other| !self.is_builtin(other));
            return own.map_or(PRELUDE.into(), |own| self.main_file(own));
        }
        let (mut best, mut seen) = ((0, path.to_owned()), vec![path.to_owned()]);
        for folder in path.ancestors().skip(1).take(1 + LEVELS) {
            let mut near: Vec<PathBuf> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            near.retain(|other| other.extension().is_some_and(|extension| extension == "td") && other.is_file());
            near.sort();
            for other in near.iter().map(|other| places::canonical(other)) {
                let Some(file) = (!seen.contains(&other)).then(|| self.options.read(&other).ok()).flatten() else {
                    continue;
                };
                let files = isel_dsl::included(file, &self.options);
                let paths: Vec<PathBuf> = files.iter().map(|file| places::canonical(&file.path)).collect();
                if paths.len() > best.0 && paths.iter().any(|included| included == path) {
                    best = (paths.len(), other);
                }
                seen.extend(paths);
            }
            if folder.join("Cargo.toml").exists() || folder.join(".git").exists() {
                break;
            }
        }
        best.1
    }

    fn analyse(&self, main: &Path) -> Option<Analysis> {
        let mut options = self.options.clone();
        for (name, text) in &mut options.builtins {
            self.open_builtin(name.as_ref()).into_iter().for_each(|open| text.clone_from(&open.1.text));
        }
        let builtin = options.builtins.iter().find(|builtin| main == Path::new(&builtin.0));
        let builtin = builtin.map(|builtin| File { path: main.into(), text: builtin.1.clone(), is_builtin: true });
        let (file, mut sources, mut index) =
            (builtin.or_else(|| options.read(main).ok())?, Sources::default(), Index::default());
        let (records, mistakes) = isel_dsl::load_partly(file, &options, &mut sources, Some(&mut index));
        let path = |file: &File| match file.is_builtin.then(|| self.open_builtin(&file.path)) {
            Some(Some(open)) => open.0.clone(),
            Some(None) => places::canonical(&self.prelude.path().join(in_prelude(&file.path))),
            None => places::canonical(&file.path),
        };
        let paths: Vec<PathBuf> = sources.files.iter().map(path).collect();
        let uri = |path: &PathBuf| self.documents.get(path).map_or_else(|| places::uri(path), |open| open.uri.clone());
        let uris = paths.iter().map(uri).collect();
        // The prelude alone, and TableGen that does not include it, describe no target.
        let is_target = sources.files.iter().position(|file| file.is_builtin).is_some_and(|first| first > 0);
        Some(Analysis {
            is_unchecked: is_target && mistakes.is_empty(),
            sources,
            records,
            index,
            mistakes,
            paths,
            uris,
        })
    }

    /// Analyses the description that an open file is part of, and gives its main file.
    fn prepare(&mut self, path: &Path) -> Option<PathBuf> {
        let known = self.documents.get(path)?.main.clone().unwrap_or_else(|| self.main_file(path));
        // A description may have stopped including the file.
        for main in [known, if self.is_builtin(path) { PRELUDE.into() } else { path.to_owned() }] {
            if !self.analyses.contains_key(&main) {
                let analysis = self.analyse(&main);
                self.analyses.extend(analysis.map(|analysis| (main.clone(), analysis)));
            }
            self.documents.get_mut(path)?.main.get_or_insert(main.clone());
            if self.analyses.get(&main).is_some_and(|analysis| analysis.paths.iter().any(|own| own == path)) {
                return Some(main);
            }
        }
        None
    }

    pub fn view(&mut self, path: &Path) -> Option<View<'_>> {
        let main = self.prepare(path)?;
        let analysis = self.analyses.get(&main)?;
        Some(View { analysis, file: analysis.paths.iter().position(|own| own == path)? as u32 })
    }

    /// The descriptions of all open files, with the mistakes that `isel check` finds.
    pub fn checked(&mut self) -> impl Iterator<Item = &Analysis> {
        let open: Vec<PathBuf> = self.documents.keys().cloned().collect();
        let mains: Vec<PathBuf> = open.iter().filter_map(|path| self.prepare(path)).collect();
        let analyses = self.analyses.iter_mut().filter(move |analysis| mains.contains(analysis.0));
        analyses.map(|(_, analysis)| {
            if std::mem::take(&mut analysis.is_unchecked) {
                let checked =
                    Model::read(&analysis.records, &analysis.sources).and_then(|model| model.audit(&analysis.sources));
                analysis.mistakes = checked.err().unwrap_or_default();
            }
            &*analysis
        })
    }
}
