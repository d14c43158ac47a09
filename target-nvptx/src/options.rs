//! What the user can choose, and the settings that follow.

use isel_backend::{Features, Target};
use isel_ir::{Error, ErrorKind, Module, Result};

use crate::Nvptx;
use crate::description::{CHIPS, DESCRIPTION, Settings};

/// The chip for a module that names none.
const DEFAULT_CHIP: &str = "sm_75";

/// Every version of PTX from 3.2, as ten times its number.
const VERSIONS: [std::ops::RangeInclusive<u64>; 7] = [32..=32, 40..=43, 50..=50, 60..=65, 70..=78, 80..=88, 90..=95];

/// When a multiply and an add may become one operation that rounds once.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Contraction {
    Off,
    /// Where the input allows it.
    #[default]
    On,
    Fast,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Such as `sm_80`. By default, the `target-cpu` of the module's first function that has one.
    pub chip: Option<String>,
    /// Ten times the PTX version. By default, the lowest that has the chip and every operation with no fallback.
    pub ptx_version: Option<u64>,
    /// For OpenCL, a kernel's generic pointers may point outside global memory.
    pub is_opencl: bool,
    /// Gives shared, constant and local pointers 32 bits.
    pub short_pointers: bool,
    /// Computes halves through `float` on every chip.
    pub no_f16_math: bool,
    /// Lets `llvm.log2` be `lg2.approx`.
    pub approximate_log2: bool,
    pub contraction: Contraction,
    /// Skips the passes that only improve the code, as `-O0` does.
    pub is_unoptimised: bool,
}

pub(crate) fn show_version(version: u64) -> String {
    format!("{}.{}", version / 10, version % 10)
}

impl Nvptx<'_, '_> {
    pub(crate) fn has(&self, feature: Features) -> bool {
        self.settings.features() & feature != 0
    }

    /// Refuses `what` unless the target has one feature.
    pub(crate) fn require(&self, feature: Features, place: u32, what: &str) -> Result<()> {
        if self.has(feature) {
            return Ok(());
        }
        let needed = DESCRIPTION.features[feature.trailing_zeros() as usize];
        Err(Error::unsupported(place, format!("{what} needs {needed}; compiling for {}", self.chip()))
            .for_want_of(feature))
    }
}

/// The first function's value of an attribute.
fn stated<'m>(module: &'m Module, key: &str) -> Option<&'m str> {
    let mut functions = (0..module.globals.len()).filter_map(|index| module.function(index));
    functions.find_map(|function| str::from_utf8(module.attribute(function, key)?).ok())
}

impl Options {
    /// The settings with the first PTX version that mends `error`, if the user has left the version open.
    pub(crate) fn raised(&self, settings: Settings, error: &Error) -> Option<Settings> {
        let missing = Some(error.missing_features()).filter(|&missing| missing != 0 && self.ptx_version.is_none())?;
        let later = VERSIONS.into_iter().flatten().filter(|&version| version > settings.ptx_version);
        later
            .map(|ptx_version| Settings { ptx_version, ..settings })
            .find(|raised| raised.features() & missing == missing)
    }

    pub(crate) fn settings(&self, module: &Module) -> Result<(&'static str, Settings)> {
        let invalid = |message: String| Err(Error::new(ErrorKind::Invalid, None, message));
        let name = self.chip.as_deref().or_else(|| stated(module, "target-cpu")).unwrap_or(DEFAULT_CHIP);
        let Some(&(chip, mut settings)) = CHIPS.iter().find(|chip| chip.0 == name) else {
            let mut known: Vec<&str> = CHIPS.iter().map(|chip| chip.0).collect();
            known.sort_by_key(|known| strsim::levenshtein(known, name));
            return invalid(format!(
                "unknown chip `{}`; the nearest are {}",
                name.escape_debug(),
                known[..4].join(", ")
            ));
        };
        // A module that chooses the chip also chooses the version, which its inline assembly may rely on.
        let features = self.chip.is_none().then(|| stated(module, "target-features")).flatten().unwrap_or_default();
        let own = features.split(',').filter_map(|feature| feature.strip_prefix("+ptx")?.parse().ok());
        let lowest = settings.ptx_version;
        let version = self.ptx_version.unwrap_or_else(|| own.fold(lowest, u64::max));
        if !VERSIONS.iter().any(|range| range.contains(&version)) {
            return invalid(format!("there is no PTX version {}", show_version(version)));
        } else if version < lowest {
            return invalid(format!(
                "{chip} needs PTX {} or later, not {}",
                show_version(lowest),
                show_version(version)
            ));
        }
        settings.ptx_version = version;
        settings.short_pointers = self.short_pointers.into();
        settings.no_f16_math = self.no_f16_math.into();
        settings.approximate_log2 = self.approximate_log2.into();
        settings.contraction = self.contraction as u64;
        Ok((chip, settings))
    }
}
