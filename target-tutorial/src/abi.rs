//! How a function gets its arguments and gives its result.

use isel_backend::ir::{Error, ErrorKind, Function, Module, Parameter, Result, Value};
use isel_backend::nodes::Type;
use isel_backend::{Builder, Call, Description, Features, Target, Usage};

use crate::Wren;
use crate::generated::{DESCRIPTION, node};

/// The first function with a body, if all that it takes and gives are words.
pub(crate) fn first_function(module: &Module) -> Result<usize> {
    let is_word =
        |each: &Parameter| matches!(each.ty, Type::I32 | Type::PTR | Type::VOID) && each.pointee == Type::VOID;
    let suits =
        |function: &Function| !function.variadic && function.parameters.iter().chain([&function.result]).all(is_word);
    let first = module.definitions().next().filter(|&index| module.function(index).is_some_and(suits));
    first.ok_or_else(|| Error::new(ErrorKind::Unsupported, None, "expected a function of only `i32` and pointers"))
}

impl Target for Wren {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn chip(&self) -> String {
        "wren".into()
    }

    fn features(&self, _: &Function) -> Features {
        0
    }

    fn stack_space(&self) -> u32 {
        0
    }

    fn global_address(&self, builder: &mut Builder, _: usize) -> Result<Value> {
        builder.refuse("Wren has no global variables")
    }

    fn argument(&self, builder: &mut Builder, _: usize, index: usize, _: Usage) -> Result<Value> {
        let index = builder.int(Type::I32, index as i64)?;
        builder.intrinsic(node::ARGUMENT, Type::I32, &[index])
    }

    fn give_result(&self, builder: &mut Builder, _: usize, value: Value) -> Result<()> {
        builder.intrinsic(node::RESULT, Type::VOID, &[value]).map(drop)
    }

    fn call(&self, builder: &mut Builder, _: &Call) -> Result<Value> {
        builder.refuse("Wren has no calls")
    }
}
