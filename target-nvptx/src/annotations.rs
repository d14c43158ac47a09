//! What `!nvvm.annotations`, or the attributes that replaced it, say about a global.

use isel_ir::{Error, Metadata, Module, Parameter, Passing, Result};
use rustc_hash::FxHashMap;

use crate::Nvptx;

#[derive(Default)]
pub(crate) struct Annotations(FxHashMap<usize, Vec<(Vec<u8>, u64)>>);

impl Annotations {
    pub fn new(module: &Module) -> Annotations {
        let mut annotations = Annotations::default();
        for tuple in module.named_metadata("nvvm.annotations") {
            let [Metadata::Constant(subject), pairs @ ..] = tuple else { continue };
            let Some(global) = module.constants.global_behind(*subject) else { continue };
            for [key, value] in pairs.as_chunks().0 {
                let Metadata::Text(key) = key else { continue };
                let values = module.tuple(value).unwrap_or(std::slice::from_ref(value)).iter();
                let pairs = values.filter_map(|value| Some((key.to_vec(), module.metadata_int(value)?)));
                annotations.0.entry(global).or_default().extend(pairs);
            }
        }
        annotations
    }

    pub fn values(&self, global: usize, key: &str) -> impl Iterator<Item = u64> {
        self.0.get(&global).into_iter().flatten().filter(move |pair| pair.0 == key.as_bytes()).map(|pair| pair.1)
    }
}

impl Nvptx<'_, '_> {
    pub(crate) fn is_kernel(&self, global: usize) -> bool {
        let is_marked = || self.annotations.values(global, "kernel").any(|value| value != 0);
        self.module.function(global).is_some_and(|function| function.is_kernel || is_marked())
    }

    pub(crate) fn is_grid_constant(&self, global: usize, index: usize, parameter: &Parameter) -> bool {
        parameter.passing.contains(Passing::GRID_CONSTANT)
            || self.annotations.values(global, "grid_constant").any(|position| position == index as u64 + 1)
    }

    /// The numbers of the attribute `nvvm.NAME`, or else those of the annotations with the `old` keys.
    pub(crate) fn bounds(&self, global: usize, name: &str, old: &[&str]) -> Result<Vec<u64>> {
        let function = self.module.function(global);
        if let Some(text) = function.and_then(|function| self.module.attribute(function, &format!("nvvm.{name}"))) {
            let numbers: Option<Vec<u64>> =
                String::from_utf8_lossy(text).split(',').map(|number| number.trim().parse().ok()).collect();
            let wrong = || {
                Error::invalid(
                    self.module.globals[global].place,
                    format!("`nvvm.{name}` takes at most {} numbers", old.len()),
                )
            };
            return numbers.filter(|numbers| numbers.len() <= old.len()).ok_or_else(wrong);
        }
        let given: Vec<Option<u64>> = old.iter().map(|key| self.annotations.values(global, key).next()).collect();
        let length = given.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        Ok(given[..length].iter().map(|number| number.unwrap_or(1)).collect())
    }
}
