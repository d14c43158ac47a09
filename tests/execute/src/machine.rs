//! A chip with its options.

use std::str::FromStr;

use isel::r600::Format;
use isel_ir::DataLayout;

use crate::{Launch, ptx, r600};

/// Written as a chip and then any of `ptxNN`, `O0`, `short-ptr`, `no-f16-math` and `ftz`.
#[derive(Clone, Debug)]
pub struct Machine {
    pub name: String,
    pub options: isel::Options,
}

impl FromStr for Machine {
    type Err = String;

    fn from_str(name: &str) -> Result<Machine, String> {
        let (mut words, mut options) = (name.split(' '), isel::Options::default());
        let chip = words.next().map(String::from);
        if name.starts_with("sm_") {
            (options.nvptx.chip, options.nvptx.approximate_log2) = (chip, true);
        } else {
            (options.r600.chip, options.triple) = (chip, Some("r600--".into()));
        }
        for word in words {
            match word {
                "O0" => options.nvptx.is_unoptimised = true,
                "short-ptr" => options.nvptx.short_pointers = true,
                "no-f16-math" => options.nvptx.no_f16_math = true,
                "ftz" => {}
                _ => {
                    let version = word.strip_prefix("ptx").and_then(|digits| digits.parse().ok());
                    options.nvptx.ptx_version = Some(version.ok_or(format!("`{word}` is not an option"))?);
                }
            }
        }
        Ok(Machine { name: name.into(), options })
    }
}

impl Machine {
    /// One chip on each side of every feature that changes the code of plain IR, and every option.
    pub fn all_nvptx() -> Vec<Machine> {
        Machine::list(
            "sm_100 ptx88, sm_90 ptx84, sm_80, sm_70 ptx63, sm_60 ptx62, sm_52 ptx73, sm_30, sm_75 O0, \
             sm_90 ptx86 short-ptr, sm_86 ftz, sm_89 no-f16-math O0 short-ptr",
        )
    }

    pub fn all_r600() -> Vec<Machine> {
        Machine::list("cypress, cayman, redwood, cedar")
    }

    fn list(names: &str) -> Vec<Machine> {
        names.split(", ").map(|name| name.parse().expect("a machine's name")).collect()
    }

    pub fn is_r600(&self) -> bool {
        self.options.r600.chip.is_some()
    }

    /// The number of an NVIDIA chip.
    pub fn sm(&self) -> u32 {
        let chip = self.options.nvptx.chip.as_deref().unwrap_or_default();
        chip.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap_or(0)
    }

    /// The version of PTX that was asked for, or zero.
    pub fn ptx(&self) -> u64 {
        self.options.nvptx.ptx_version.unwrap_or(0)
    }

    /// Whether denormal `float`s may become zero. For PTX, a program says so in each function.
    pub fn flushes(&self) -> bool {
        self.is_r600() || self.name.contains("ftz")
    }

    pub(crate) fn data_layout(&self) -> DataLayout {
        match self.is_r600() {
            true => DataLayout { narrow_spaces: u64::MAX, max_int_align: 8 },
            false => DataLayout {
                narrow_spaces: u64::from(self.options.nvptx.short_pointers) * 0b11_1000,
                max_int_align: 32,
            },
        }
    }

    /// The code, which for R600 is in `format`.
    pub fn compile(&self, ir: &str, format: Format) -> Result<Vec<u8>, isel::Error> {
        let mut options = self.options.clone();
        if self.is_r600() {
            options.r600.format = format;
        }
        isel::compile(ir.as_bytes(), &options)
    }

    /// The code as text, or why there is none.
    pub fn listing(&self, ir: &str) -> String {
        let code = self.compile(ir, Format::Assembly);
        code.map_or_else(|error| error.to_string(), |code| String::from_utf8_lossy(&code).into())
    }

    /// Executes PTX or an R600 object, and gives the buffer.
    pub fn run(&self, code: &[u8], launch: &Launch) -> Result<Vec<u8>, String> {
        if self.is_r600() { r600::run(code, launch) } else { ptx::run(&String::from_utf8_lossy(code), launch) }
    }
}
