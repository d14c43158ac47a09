//! Calling conventions, as both readers meet them.

use crate::{Error, Result};

/// The names and the numbers of the conventions of kernels, of plain functions, and of graphics shaders.
const KERNELS: [(&str, u64); 3] = [("ptx_kernel", 71), ("spir_kernel", 76), ("amdgpu_kernel", 91)];
const PLAIN: [(&str, u64); 6] =
    [("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("tailcc", 18), ("ptx_device", 72), ("spir_func", 75)];
const SHADERS: [(&str, u64); 7] = [
    ("amdgpu_vs", 87),
    ("amdgpu_gs", 88),
    ("amdgpu_ps", 89),
    ("amdgpu_cs", 90),
    ("amdgpu_hs", 93),
    ("amdgpu_ls", 95),
    ("amdgpu_es", 96),
];

#[derive(Clone, Copy)]
pub(crate) enum Convention<'a> {
    Named(&'a [u8]),
    Numbered(u64),
}

impl Convention<'_> {
    fn name_in(self, table: &[(&'static str, u64)]) -> Option<&'static str> {
        let found = table.iter().find(|(name, number)| match self {
            Convention::Named(word) => word == name.as_bytes(),
            Convention::Numbered(given) => given == *number,
        });
        found.map(|entry| entry.0)
    }

    /// Refuses one that is not supported. `function` is the name of what has it, if that is known.
    pub fn is_kernel(self, function: &[u8], place: u32) -> Result<bool> {
        let is_kernel = self.name_in(&KERNELS).is_some();
        if is_kernel || self.name_in(&PLAIN).is_some() {
            return Ok(is_kernel);
        }
        let subject =
            if function.is_empty() { "this".into() } else { format!("`@{}`", String::from_utf8_lossy(function)) };
        let cause = match (self.name_in(&SHADERS), self) {
            (Some(name), _) => format!("is a graphics shader (`{name}`)"),
            (_, Convention::Named(word)) => format!("has the calling convention `{}`", word.escape_ascii()),
            (_, Convention::Numbered(number)) => format!("has the calling convention {number}"),
        };
        Err(Error::unsupported(place, format!("{subject} {cause}, which is not supported")))
    }
}
