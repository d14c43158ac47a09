//! Our own faults, as errors that a caller can recover from.

use std::panic::{AssertUnwindSafe, catch_unwind};

use isel_ir::{Error, ErrorKind, Global, Result};

/// Turns a panic in `work` into an internal error that names `function`. Whatever `work` changed must then be dropped.
pub fn contain<T>(function: Option<&Global>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let error =
            Error::new(ErrorKind::Internal, function.map(|function| function.place), message.unwrap_or("a panic"));
        Err(function
            .iter()
            .fold(error, |error, function| error.with_note(format_args!("while compiling `@{}`", function.shown()))))
    })
}

#[cfg(test)]
mod tests {
    use isel_ir::{ErrorKind, Module};

    use super::contain;

    #[test]
    fn a_panic_is_an_error_that_names_the_function_once() {
        let module = Module::read(b"define void @f() { ret void }").unwrap();
        let function = module.globals.first();
        let error = contain::<()>(function, || contain(function, || panic!("{} is out of range", 3))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        assert_eq!(error.to_string(), "3 is out of range\nwhile compiling `@f`");
    }
}
