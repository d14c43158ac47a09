//! The descriptions of the targets in this program, which are read again when a tool needs them.

use std::cell::OnceCell;

use isel::{nvptx, r600};
use isel_backend::Description;
use isel_backend::ir::Texts;
use isel_backend::trace::Trace;
use isel_workbench::Described;

use crate::report::Failure;

pub struct Builtin {
    pub triple: &'static str,
    generated: &'static Description,
    sources: Texts,
    described: OnceCell<Described>,
}

pub fn all() -> [Builtin; 2] {
    [
        ("nvptx64-nvidia-cuda", &nvptx::description::DESCRIPTION, nvptx::description::SOURCES),
        ("r600--", &r600::description::DESCRIPTION, r600::description::SOURCES),
    ]
    .map(|(triple, generated, sources)| Builtin { triple, generated, sources, described: OnceCell::new() })
}

impl Builtin {
    pub fn has_made(&self, trace: &Trace) -> bool {
        trace.description.is_some_and(|description| std::ptr::eq(description, self.generated))
    }

    pub fn described(&self) -> Result<&Described, Failure> {
        if let Some(described) = self.described.get() {
            return Ok(described);
        }
        let described = Described::embedded(self.sources)?;
        Ok(self.described.get_or_init(|| described))
    }
}
