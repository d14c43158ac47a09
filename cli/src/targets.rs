//! Chooses the target by the triple.

use isel_ir::{Error, ErrorKind, Module, Result};

use crate::{Options, Output, Sink};

pub(crate) fn compile(module: &mut Module, options: &Options, sink: &mut dyn Sink) -> Result<Output> {
    let stated = module.triple.as_deref().map(|triple| String::from_utf8_lossy(triple).into_owned());
    let triple = options.triple.as_deref().or(stated.as_deref()).filter(|triple| !triple.is_empty());
    let triple = triple.unwrap_or("nvptx64-nvidia-cuda");
    let message = match triple.split('-').next() {
        #[cfg(all(feature = "nvptx", feature = "r600"))]
        Some("nvptx64") if let Some(chip) = one_of(&options.nvptx.chip, crate::r600::description::CHIPS) => {
            format!("`{chip}` is an R600 chip, and the target is `nvptx64`; use the triple `r600--` or another chip")
        }
        #[cfg(all(feature = "nvptx", feature = "r600"))]
        Some("r600") if let Some(chip) = one_of(&options.r600.chip, crate::nvptx::description::CHIPS) => {
            format!(
                "`{chip}` is an NVIDIA chip, and the target is `r600`; use the triple `nvptx64-nvidia-cuda` or another chip"
            )
        }
        #[cfg(feature = "r600")]
        Some("r600") => {
            let (mut output, mut stream) =
                (crate::r600::compile(module, &options.r600, &options.execution)?, isel_backend::Stream::new(sink)?);
            stream.pending = std::mem::take(&mut output.code);
            return stream.flush().map(|()| output);
        }
        #[cfg(all(feature = "nvptx", feature = "r600"))]
        Some("nvptx64") if options.r600.format == crate::r600::Format::Object => {
            "PTX has no object form; use `-filetype=asm`, and give the result to ptxas".into()
        }
        #[cfg(feature = "nvptx")]
        Some("nvptx64") => {
            let is_opencl = options.nvptx.is_opencl || triple.ends_with("-nvcl");
            return crate::nvptx::compile(
                module,
                &crate::nvptx::Options { is_opencl, ..options.nvptx.clone() },
                options.execution.clone(),
                sink,
            );
        }
        #[cfg(not(feature = "nvptx"))]
        Some("nvptx64") => "this program was built without isel's `nvptx` feature".into(),
        #[cfg(not(feature = "r600"))]
        Some("r600") => "this program was built without isel's `r600` feature".into(),
        Some("nvptx") => "32-bit `nvptx` is not supported, as today's ptxas refuses it; use `nvptx64`".into(),
        _ => format!("the target `{}` is not supported; use `nvptx64-nvidia-cuda` or `r600--`", triple.escape_debug()),
    };
    Err(Error::new(ErrorKind::Unsupported, None, message))
}

#[cfg(all(feature = "nvptx", feature = "r600"))]
fn one_of<'a, T>(chip: &'a Option<String>, chips: &[(&str, T)]) -> Option<&'a str> {
    chip.as_deref().filter(|&chip| chips.iter().any(|known| known.0 == chip))
}
