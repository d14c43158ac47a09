//! A description with its meaning, and the names by which people know its rules.

use std::path::Path;

use isel_backend::ir::Texts;
use isel_backend::trace::Selection;
use isel_dsl::{Def, Diagnostic, Diagnostics, Options, RecordId, Records, Sources, Span, Value};
use isel_gen::Model;
use isel_gen::model::{Action, Stage};
use rustc_hash::FxHashMap;

pub struct Described {
    pub(crate) sources: Sources,
    pub(crate) records: Records,
    pub(crate) model: Model,
    /// In the order of their records.
    pub(crate) rules: Vec<Written>,
    /// Positions in `rules`, for each of the model's rules and for each intrinsic that is one instruction.
    by_row: Vec<usize>,
    by_intrinsic: FxHashMap<usize, usize>,
    /// Each anonymous feature as a value is spelt, and its own text in quotes.
    features: Vec<(String, String)>,
}

/// A rule as it is written. The model has a row for each order of its operands and each form of its addresses.
pub(crate) struct Written {
    pub record: RecordId,
    pub stage: Stage,
    pub rows: Vec<usize>,
    /// For an intrinsic that is one instruction, which needs no rows.
    pub intrinsic: Option<usize>,
}

impl Described {
    /// Gives the sources back with the mistakes.
    pub fn new(records: Records, sources: Sources) -> Result<Described, (Diagnostics, Sources)> {
        let model = match Model::read(&records, &sources) {
            Ok(model) => model,
            Err(mistakes) => return Err((mistakes, sources)),
        };
        let (target, mut written) = (&model.target, FxHashMap::<RecordId, Written>::default());
        for (row, rule) in model.rules.iter().enumerate() {
            let mode =
                if let Action::Mode(mode, _) = rule.action { records.find(&target.modes[mode].name) } else { None };
            let record = mode.map_or(rule.record, |mode| mode.id);
            written
                .entry(record)
                .or_insert(Written { record, stage: rule.stage, rows: vec![], intrinsic: None })
                .rows
                .push(row);
        }
        for (index, intrinsic) in target.intrinsics.iter().enumerate() {
            let Some(record) = intrinsic.direct.map(|direct| target.instructions[direct].record) else { continue };
            written
                .entry(record)
                .or_insert(Written { record, stage: Stage::Select, rows: vec![], intrinsic: None })
                .intrinsic = Some(index);
        }
        let mut rules: Vec<Written> = written.into_values().collect();
        rules.sort_by_key(|rule| rule.record);
        let (mut by_row, mut by_intrinsic) = (vec![0; model.rules.len()], FxHashMap::default());
        for (position, rule) in rules.iter().enumerate() {
            rule.rows.iter().for_each(|&row| by_row[row] = position);
            by_intrinsic.extend(rule.intrinsic.map(|intrinsic| (intrinsic, position)));
        }
        let features = target.features.iter().filter_map(|feature| {
            let def = records.find(&feature.name).filter(|def| def.is_anonymous())?;
            Some((records.readable(&Value::Record(def.id)), format!("{:?}", feature.text)))
        });
        Ok(Described { features: features.collect(), sources, records, model, rules, by_row, by_intrinsic })
    }

    /// The description that a target was generated from, given its `SOURCES`.
    pub fn embedded(files: Texts) -> Result<Described, (Diagnostics, Sources)> {
        let path = |index| Path::new("/<built in>").join(files.at(index));
        let unsaved = (0..files.count()).step_by(2).map(|index| (path(index), files.at(index + 1).into())).collect();
        let (options, mut sources) =
            (Options { builtins: isel_gen::prelude(), unsaved, ..Options::default() }, Sources::default());
        match isel_dsl::load(&path(0), &options, &mut sources) {
            Ok(records) => Described::new(records, sources),
            Err(mistakes) => Err((mistakes, sources)),
        }
    }

    /// The stem of its main file.
    pub fn name(&self) -> String {
        self.sources.files[0].path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn chips(&self) -> impl Iterator<Item = &str> {
        self.model.target.chips.iter().map(|chip| chip.name.as_str())
    }

    /// A file's path from the folder of the main one.
    pub(crate) fn path(&self, file: u32) -> String {
        let (path, folder) = (&self.sources.files[file as usize].path, self.sources.files[0].path.parent());
        folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).to_string_lossy().into_owned()
    }

    pub(crate) fn place(&self, span: Span) -> String {
        format!("{}:{}", self.path(span.file), self.sources.line(span))
    }

    pub(crate) fn readable(&self, value: &Value) -> String {
        let shorten = |text: String, (long, short): &(String, String)| {
            if text.contains('<') { text.replace(long, short) } else { text }
        };
        self.features.iter().fold(self.records.readable(value), shorten)
    }

    pub(crate) fn def(&self, rule: usize) -> Def<'_> {
        self.records.get(self.rules[rule].record)
    }

    /// The rule's own line, and that of the outermost `defm` that made it.
    pub(crate) fn origin(&self, rule: usize) -> String {
        let (def, own) = (self.def(rule), self.place(self.def(rule).span()));
        def.trail()[1..].last().map_or(own.clone(), |&defm| format!("{own} via {}", self.place(defm)))
    }

    /// The name of its record or of its intrinsic, if it has either.
    pub(crate) fn label(&self, rule: usize) -> Option<String> {
        let def = self.def(rule);
        if def.has_no_name() { intrinsic_name(def) } else { Some(def.name().into()) }
    }

    pub(crate) fn mention(&self, rule: usize) -> String {
        self.label(rule)
            .map_or(format!("the rule at {}", self.origin(rule)), |label| format!("{label} ({})", self.origin(rule)))
    }

    pub(crate) fn rule_at(&self, row: u32) -> usize {
        self.by_row[row as usize]
    }

    pub(crate) fn rule_of(&self, selection: &Selection) -> Option<usize> {
        let direct = || self.by_intrinsic.get(&(selection.node.data as usize)).copied();
        selection.rule.map(|row| self.rule_at(row)).or_else(direct)
    }

    pub(crate) fn feature_name(&self, index: usize) -> &str {
        let feature = &self.model.target.features[index];
        if feature.is_anonymous { &feature.text } else { &feature.name }
    }
}

pub(crate) fn intrinsic_name(def: Def) -> Option<String> {
    match def.field("Name").filter(|_| def.is("Intrinsic")) {
        Some((Value::String(name), _)) if !name.is_empty() => Some(format!("llvm.{name}")),
        _ => None,
    }
}

/// Adds a line with the known name that is nearest to `wrong`, if any is near.
pub fn with_suggestion<'a>(message: String, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let near = Diagnostic::without_place("").suggest(wrong, known);
    near.advice().iter().fold(message, |message, advice| format!("{message}\n{advice}"))
}

/// The positions of the bits that are set.
pub(crate) fn members(features: u128) -> impl Iterator<Item = usize> {
    (0..u128::BITS as usize).filter(move |index| features >> index & 1 == 1)
}

pub(crate) fn verb(stage: Stage) -> &'static str {
    match stage {
        Stage::Select => "select",
        Stage::Address(_) => "address",
        Stage::Rewrite => "rewrite",
        Stage::Expand | Stage::ExpandAny => "expand",
        Stage::Promote => "promote",
        Stage::Split => "split",
    }
}
