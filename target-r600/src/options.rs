//! What the user can choose, and the chip that follows.

use isel_ir::{Error, ErrorKind, Module, Result};

use crate::description::{CHIPS, Settings};

/// The chip for a module that names none. Its code runs on every chip but Cedar and Cayman.
const DEFAULT_CHIP: &str = "redwood";
/// Other names that LLVM and Mesa have for chips.
const ALIASES: [(&str, &str); 4] = [("palm", "cedar"), ("hemlock", "cypress"), ("sumo2", "sumo"), ("aruba", "cayman")];

/// The kind of output.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Format {
    /// A listing for people to read.
    #[default]
    Assembly,
    /// The ELF object that Mesa loads.
    Object,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Such as `cypress`. By default, the `target-cpu` of the module's first function that has one, or `redwood`.
    pub chip: Option<String>,
    pub format: Format,
}

#[derive(Clone, Copy)]
pub(crate) struct Chip {
    pub name: &'static str,
    pub settings: Settings,
}

impl Chip {
    pub fn choose(options: &Options, module: &Module) -> Result<Chip> {
        let mut functions = (0..module.globals.len()).filter_map(|index| module.function(index));
        let stated = || functions.find_map(|function| str::from_utf8(module.attribute(function, "target-cpu")?).ok());
        let given = options.chip.as_deref().or_else(stated).unwrap_or(DEFAULT_CHIP);
        let wanted = ALIASES.iter().find(|alias| alias.0 == given).map_or(given, |alias| alias.1);
        if let Some(&(name, settings)) = CHIPS.iter().find(|chip| chip.0 == wanted) {
            return Ok(Chip { name, settings });
        }
        let known = CHIPS.iter().map(|chip| chip.0).collect::<Vec<_>>().join(", ");
        let is_older = ["r6", "rv6", "rs7", "rs8", "r7", "rv7"].iter().any(|family| given.starts_with(family));
        let (kind, cause) = match is_older {
            true => (ErrorKind::Unsupported, "is older than Evergreen, and is not supported"),
            false => (ErrorKind::Invalid, "is not known"),
        };
        Err(Error::new(kind, None, format!("the chip `{}` {cause}; use one of {known}", given.escape_debug())))
    }

    pub fn is_cayman(&self) -> bool {
        self.settings.cayman != 0
    }

    /// The elements of the branch stack that so many open pushes take.
    pub fn stack_elements(&self, pushes: u32) -> u32 {
        match pushes {
            0 => 0,
            _ if self.is_cayman() => pushes + 2,
            _ => pushes + 1,
        }
    }

    /// Whether an ALU clause that pushes or breaks would meet an erratum, inside so many pushes and loops.
    pub fn has_stack_erratum(&self, pushes: u32, loops: u32) -> bool {
        let (elements, row) = (u64::from(self.stack_elements(pushes)), self.settings.faulty_stack_row);
        self.is_cayman() && loops > 1 || row != 0 && elements >= row && (elements + 1) % row < 2
    }
}
